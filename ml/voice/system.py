"""A system: a named way from a channel to frames, and from frames to segments."""

import hashlib
import importlib.metadata
import json
import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import platformdirs
from safetensors import safe_open

from ml.errors import InputError
from ml.voice.segmenter import Segmenter

if TYPE_CHECKING:
    from ml.voice.runtime import WindowModel

HERE = Path(__file__).parent


@dataclass(frozen=True)
class System:
    name: str
    head: Path

    @cached_property
    def model_hash(self) -> str:
        return hashlib.sha256(self.head.read_bytes()).hexdigest()

    @cached_property
    def segmenter(self) -> Segmenter:
        with safe_open(self.head, "np") as file:
            return Segmenter(**json.loads(file.metadata()["segmenter"]))

    @cached_property
    def model(self) -> "WindowModel":
        # Imported here, so that the web process can name systems without loading a runtime.
        from ml.voice import runtime

        if has_gpu():
            from ml.voice.network import Encoder, Head, Network

            return runtime.from_module(Network(Encoder.pretrained(), Head.load(self.head)), "cuda")
        return runtime.from_graph(self.prepare())

    def prepare(self) -> Path:
        """The compiled graph. The first call fetches the encoder and compiles it."""
        definition = b"".join((HERE / name).read_bytes() for name in ("network.py", "compile.py"))
        key = hashlib.sha256(definition + self.model_hash.encode()).hexdigest()[:16]
        cache = os.environ.get("MEDIAGENDER_CACHE") or platformdirs.user_cache_dir("mediagender")
        graph = Path(cache, f"{key}.onnx").absolute()
        if not graph.exists():
            # In a process of its own, so that the caller never carries torch's memory.
            command = [
                sys.executable,
                "-m",
                "ml.voice.compile",
                str(self.head.absolute()),
                str(graph),
            ]
            if subprocess.run(command, cwd=HERE.parents[1], check=False).returncode:
                raise InputError("The voice model could not be set up; the log says why.")
        return graph


DEFAULT = System("default", HERE / "weights" / "head.safetensors")
SYSTEMS = {system.name: system for system in (DEFAULT,)}


def has_gpu() -> bool:
    # Importing torch takes a second, so ask it only where the answer may be yes.
    if not shutil.which("nvidia-smi") or importlib.metadata.version("torch").endswith("+cpu"):
        return False
    import torch

    return torch.cuda.is_available()
