"""Turns the speaker model into an 8-bit ONNX graph: `python -m ml.voices.compile WEIGHTS GRAPH`."""

import logging
import sys
import tempfile
import warnings
from pathlib import Path

import numpy as np
import onnx
import torch
from onnxruntime.quantization import (
    CalibrationDataReader,
    QuantFormat,
    QuantType,
    quantize_dynamic,
    quantize_static,
)
from scipy.ndimage import gaussian_filter

from ml.arrays import Floats
from ml.voices.filter_banks import BANDS
from ml.voices.network import SpeakerNetwork

_SMOOTHING = ((4, 40), (4, 5), (4, 0.5), (0.5, 0.5))  # over frames and over bands
EIGHT_BITS = {
    "per_channel": True,
    "reduce_range": True,  # 7-bit weights cannot overflow on processors without VNNI
}


class MadeUpBanks(CalibrationDataReader):
    """Smooth noise that swings as widely as speech: it sets the convolutions' ranges."""

    def __init__(self) -> None:
        noise = np.random.default_rng(0).normal(size=(4, 4, 200, BANDS))
        shapes = [gaussian_filter(n, (0, *w)) for n, w in zip(noise, _SMOOTHING, strict=True)]
        banks = 2 * np.sum([shape / shape.std() for shape in shapes], axis=0).astype(np.float32)
        self._batches = iter([{"banks": banks}])

    def get_next(self) -> dict[str, Floats] | None:
        return next(self._batches, None)


def compile_graph(weights: Path, destination: Path) -> None:
    with tempfile.TemporaryDirectory(dir=destination.parent) as folder:
        graph = Path(folder, "graph.onnx")
        with warnings.catch_warnings(action="ignore"):
            torch.onnx.export(
                SpeakerNetwork(weights).eval(),
                (torch.ones(2, 250, BANDS),),
                graph,
                input_names=["banks"],
                dynamic_axes={"banks": {0: "clips", 1: "frames"}},
                opset_version=20,
                dynamo=False,
            )
        names = [node.name for node in onnx.load(graph).graph.node]
        quantize_static(
            graph,
            graph,
            MadeUpBanks(),
            quant_format=QuantFormat.QOperator,
            activation_type=QuantType.QUInt8,
            op_types_to_quantize=["Conv", "Add", "Relu"],
            nodes_to_quantize=[name for name in names if name.startswith("/front/")],
            **EIGHT_BITS,
        )
        quantize_dynamic(
            graph,
            graph,
            op_types_to_quantize=["MatMul"],
            nodes_to_exclude=[name for name in names if "/mask/" in name],  # too small to gain
            **EIGHT_BITS,
        )
        graph.replace(destination)  # whole or not at all: several workers may race here


if __name__ == "__main__":
    logging.disable(logging.WARNING)  # the quantiser's advice
    compile_graph(*map(Path, sys.argv[1:]))
