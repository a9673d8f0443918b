"""The network, ready to run: in torch on a GPU, or else as a compiled graph from the cache."""

import hashlib
import importlib.metadata
import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import TYPE_CHECKING

import platformdirs

from ml.errors import InputError
from ml.translation import gettext

if TYPE_CHECKING:
    from ml.speech.runtime import WindowModel

HERE = Path(__file__).parent


def load_network(head: Path | None, device: str = "") -> WindowModel:
    """Without a head, the encoder alone."""
    # Imported here, so that the web process can name systems without loading a runtime.
    from ml.speech import runtime

    device = device or best_device()
    if device == "cpu":
        return runtime.from_graph(compiled(head))
    from ml.speech.network import pretrained

    return runtime.from_module(pretrained(head), device)


def compiled(head: Path | None) -> Path:
    """The first call fetches the encoder and compiles the graph."""
    heads = [head.absolute()] if head else []
    sources = b"".join(p.read_bytes() for p in (HERE / "network.py", HERE / "compile.py", *heads))
    graph = cache_folder() / f"{hashlib.sha256(sources).hexdigest()[:16]}.onnx"
    if not graph.exists():
        # In a process of its own, so that the caller never carries torch's memory.
        command = [sys.executable, "-m", "ml.speech.compile", *map(str, heads), str(graph)]
        if subprocess.run(command, cwd=HERE.parents[1], check=False).returncode:
            raise InputError(gettext("The speech model could not be set up; the log says why."))
    return graph


def cache_folder() -> Path:
    folder = Path(os.environ.get("MEDIAGENDER_CACHE") or platformdirs.user_cache_dir("mediagender"))
    folder.mkdir(parents=True, exist_ok=True)
    return folder.absolute()


def best_device() -> str:
    # Importing torch takes a second, so ask it only where the answer may be yes.
    if not shutil.which("nvidia-smi") or importlib.metadata.version("torch").endswith("+cpu"):
        return "cpu"
    import torch

    return "cuda" if torch.cuda.is_available() else "cpu"
