"""Runs the network on one window at a time, from any number of threads."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import onnxruntime

from ml.arrays import Floats
from ml.speech.spectrum import power_spectrum

if TYPE_CHECKING:
    import torch

WindowModel = Callable[[Floats], Floats]  # (samples,) -> (frames, values)


def from_graph(graph: Path) -> WindowModel:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # a window to each core scales better than sharing one
    session = onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])

    def run(window: Floats) -> Floats:
        return np.asarray(session.run(None, {"power": power_spectrum(window)[None]})[0][0])

    return run


def from_module(module: torch.nn.Module, device: str) -> WindowModel:
    """In full precision: for a GPU, and as the reference that the 8-bit graph is tested against."""
    import torch

    module.to(device).eval()

    def run(window: Floats) -> Floats:
        with torch.inference_mode():
            power = torch.from_numpy(power_spectrum(window)[None]).to(device)
            return np.asarray(module(power)[0].cpu().numpy())

    return run
