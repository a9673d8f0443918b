"""A system: a named way from a channel to frames, and from frames to segments."""

import hashlib
import json
from concurrent.futures import Executor
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from safetensors import safe_open

from ml.speech.graphs import compiled, load_network
from ml.speech.segmenter import Segmenter

if TYPE_CHECKING:
    from ml.speech.runtime import WindowModel
    from ml.speech.windows import WindowRunner


@dataclass(frozen=True)
class System:
    """The frozen encoder under a head. The papers' systems override `model` and `runner`."""

    name: str
    weights: Path
    description: str = ""

    @cached_property
    def model_hash(self) -> str:
        with self.weights.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()

    @cached_property
    def segmenter(self) -> Segmenter:
        with safe_open(self.weights, "np") as file:
            return Segmenter(**json.loads(file.metadata()["segmenter"]))

    @cached_property
    def model(self) -> WindowModel:
        return load_network(self.weights)

    def runner(self, pool: Executor, backlog: int) -> WindowRunner:
        from ml.speech.windows import WindowRunner

        return WindowRunner(self.model, pool, backlog)


DEFAULT = System(
    "default",
    Path(__file__).parent / "weights" / "head.safetensors",
    "MediaGender's own model: the most accurate and the fastest",
)


def prepare_default() -> None:
    """Fetches and compiles what is missing, so that the first analysis need not."""
    compiled(DEFAULT.weights)
