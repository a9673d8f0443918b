"""What a system heard in one channel, frame by frame."""

import zlib
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ml.arrays import Floats, Mask, sigmoid
from ml.clock import FRAME_RATE

_STEPS_PER_UNIT = 12  # one byte then spans odds of 1:40,000 either way
_SILENT = (-127 / _STEPS_PER_UNIT, -127 / _STEPS_PER_UNIT, 0.0)


@dataclass(frozen=True)
class Frames:
    """Log-odds, one row a frame: of speech, of singing, and of a woman's voice over a man's."""

    log_odds: Floats

    @property
    def speech(self) -> Floats:
        return self.log_odds[:, 0]

    @property
    def singing(self) -> Floats:
        return self.log_odds[:, 1]

    @property
    def female(self) -> Floats:
        return self.log_odds[:, 2]

    @cached_property
    def gender_evidence(self) -> Floats:
        """`female`, as far as there is speech: pauses say nothing about who speaks."""
        return self.female * sigmoid(self.speech)

    @property
    def duration(self) -> float:
        return len(self) / FRAME_RATE

    def __len__(self) -> int:
        return len(self.log_odds)

    @classmethod
    def silent(cls, length: int) -> Frames:
        return cls(np.tile(np.array(_SILENT, np.float32), (length, 1)))

    def is_silent(self) -> Mask:
        """Which frames had no signal at all, so that the system did not listen."""
        speech, singing, female = Frames.silent(1).log_odds[0]
        return (self.speech == speech) & (self.singing == singing) & (self.female == female)

    def shifted(self, later_by: int, length: int) -> Frames:
        """Moved in time, and cut or padded with silence to `length`."""
        moved = Frames.silent(length)
        kept = self.log_odds[max(0, -later_by) : max(0, length - later_by)]
        moved.log_odds[max(0, later_by) :][: len(kept)] = kept
        return moved

    def to_bytes(self) -> bytes:
        steps = np.clip(np.round(self.log_odds * _STEPS_PER_UNIT), -127, 127)
        return zlib.compress(steps.astype(np.int8).tobytes(), level=1)

    @classmethod
    def from_bytes(cls, stored: bytes) -> Frames:
        steps = np.frombuffer(zlib.decompress(stored), np.int8).reshape(-1, 3)
        return cls((steps / _STEPS_PER_UNIT).astype(np.float32))
