"""Turns the torch network into an 8-bit ONNX graph: `python -m ml.speech.compile [HEAD] GRAPH`.

On a CPU that graph is several times as fast as torch, and starts without importing it.
"""

import logging
import sys
import tempfile
import warnings
from pathlib import Path

import onnx
import torch
from onnxruntime.quantization import quantize_dynamic

from ml.errors import InputError
from ml.speech.network import pretrained
from ml.speech.spectrum import FFT_SIZE, HOP, WINDOW_SAMPLES


def compile_graph(module: torch.nn.Module, destination: Path) -> None:
    example = torch.ones(1, WINDOW_SAMPLES // HOP, FFT_SIZE // 2 + 1)
    with tempfile.TemporaryDirectory(dir=destination.parent) as folder:
        exact, quantised = Path(folder, "exact.onnx"), Path(folder, "quantised.onnx")
        with warnings.catch_warnings(action="ignore"):
            # The tracing exporter is deprecated, but ten times as quick as its successor.
            torch.onnx.export(
                module.eval(),
                (example,),
                exact,
                input_names=["power"],
                opset_version=20,
                dynamo=False,
            )
        products = [node.name for node in onnx.load(exact).graph.node if node.op_type == "MatMul"]
        logging.getLogger().addFilter(_is_not_advice)
        quantize_dynamic(
            exact,
            quantised,
            op_types_to_quantize=["MatMul"],
            # The mel filters see too wide a range for 8 bits, and the last product is tiny.
            nodes_to_exclude=[products[0], *(name for name in products if "classify" in name)],
            per_channel=True,
            reduce_range=True,  # 7-bit weights cannot overflow on processors without VNNI
        )
        quantised.replace(destination)  # whole or not at all: several workers may race here


def _is_not_advice(record: logging.LogRecord) -> bool:
    return "pre-processing before quantization" not in record.getMessage()


if __name__ == "__main__":
    *heads, graph = map(Path, sys.argv[1:])
    try:
        compile_graph(pretrained(*heads), graph)
    except InputError as error:
        sys.exit(str(error))
