"""The speaker model, ready to run: a compiled graph from the cache."""

import subprocess
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path

import numpy as np
from filelock import FileLock

from ml.arrays import Floats
from ml.hashes import digest, source_digest
from ml.speech.graphs import cache_folder
from ml.translation import gettext
from ml.voices.weights import CAMPLUSPLUS, UnavailableError, find_weights

SpeakerModel = Callable[[Floats], Floats]  # (clips, samples) -> (clips, 192)


def load_model(progress: Callable[[float], None] = lambda fraction: None) -> SpeakerModel:
    """The first call fetches the weights, with `progress`, and compiles the graph."""
    weights = find_weights(progress=progress)
    name = digest(CAMPLUSPLUS.sha256, source_digest("voices/network.py", "voices/compile.py"))
    graph = cache_folder() / f"voices-{name[:16]}.onnx"
    with FileLock(graph.with_suffix(".lock")):
        # In a process of its own, so that the caller never carries torch's memory.
        command = [sys.executable, "-m", "ml.voices.compile", str(weights), str(graph)]
        if not graph.exists() and subprocess.call(command, cwd=Path(__file__).parents[2]):
            raise UnavailableError(
                gettext("The speaker model could not be set up; the log says why.")
            )
    return _from_graph(graph)


@cache
def _from_graph(graph: Path) -> SpeakerModel:
    # Imported here, so that the web process loads neither the runtime nor SciPy's FFT.
    import onnxruntime

    from ml.voices.filter_banks import filter_banks

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # a batch to each core scales better than sharing one
    session = onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])
    return lambda clips: np.asarray(session.run(None, {"banks": filter_banks(clips)})[0])
