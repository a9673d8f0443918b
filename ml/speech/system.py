"""A system: a named way from a channel to frames, and from frames to segments."""

from concurrent.futures import Executor
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

from ml.arrays import Floats
from ml.hashes import digest, sha256_of, source_digest
from ml.speech.frames import Frames
from ml.speech.graphs import compiled, load_network
from ml.speech.segmenter import Segmenter
from ml.speech.system_file import SystemFile
from ml.translation import gettext

if TYPE_CHECKING:
    from ml.speech.runtime import WindowModel
    from ml.speech.windows import WindowRunner

# The code between a file and its frames.
_FRAME_SOURCES = ("media/*.py", "speech/*.py", "baselines/*.py", "arrays.py", "clock.py")


@dataclass(frozen=True)
class System:
    """The frozen encoder under a head. The papers' systems override `model` and `runner`."""

    name: str
    weights: Path
    description: str = ""
    groups_voices: ClassVar[bool] = True

    @cached_property
    def model_hash(self) -> str:
        return sha256_of(self.weights)

    @cached_property
    def file(self) -> SystemFile:
        return SystemFile.read(self.weights)

    @property
    def segmenter(self) -> Segmenter:
        return self.file.segmenter

    @cached_property
    def frames_identity(self) -> str:
        """Covers the weights, the encoder, and the code that decodes, windows and runs them."""
        return digest(self.model_hash, self.file.encoder, source_digest(*_FRAME_SOURCES))

    @cached_property
    def model(self) -> WindowModel:
        return load_network(self.weights)

    def runner(self, pool: Executor, backlog: int) -> WindowRunner:
        from ml.speech.windows import WindowRunner  # which loads SciPy's FFT

        return WindowRunner(self.window_model(), pool, backlog)

    def window_model(self) -> WindowModel:
        """`model`, with its outputs put in the columns of `Frames`."""
        columns, model = self.file.columns, self.model

        def run(window: Floats) -> Floats:
            return Frames.named(model(window), columns).log_odds

        return run


DEFAULT = System(
    "default",
    Path(__file__).parent / "weights" / "head.safetensors",
    gettext("MediaGender's own model: the most accurate and the fastest"),
)


def prepare_default() -> None:
    """Fetches and compiles what is missing, so that the first analysis need not."""
    compiled(DEFAULT.weights)
