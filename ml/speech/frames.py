"""What a system heard in one channel, frame by frame."""

import io
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ml.arrays import Floats, Mask, fitted, sigmoid
from ml.clock import FRAME_RATE
from ml.errors import InputError
from ml.translation import gettext

_STEPS_PER_UNIT = 12  # one byte then spans odds of 1:40,000 either way
_NEVER = -127 / _STEPS_PER_UNIT
_FORMAT = 1

# Each column's value in silence, which is also its value for a system that lacks the column.
COLUMNS = {
    "speech": _NEVER,
    "singing": _NEVER,
    "female": 0.0,
    "child": _NEVER,
    "repetition": _NEVER,
}


@dataclass(frozen=True)
class Frames:
    """Log-odds, with a row a frame and `COLUMNS`. `female` is a woman's voice over a man's."""

    log_odds: Floats
    skipped: Mask | None = None  # frames that the system was not given; they read as silence

    @classmethod
    def named(cls, log_odds: Floats, names: Sequence[str]) -> Frames:
        """From a system's own columns, in any order. Those that we do not use are passed over."""
        frames = cls.silent(len(log_odds))
        for name, values in zip(names, log_odds.T, strict=True):
            if name in COLUMNS:
                frames.column(name)[:] = values
        return frames

    def column(self, name: str) -> Floats:
        return self.log_odds[:, list(COLUMNS).index(name)]

    @property
    def speech(self) -> Floats:
        return self.column("speech")

    @property
    def singing(self) -> Floats:
        return self.column("singing")

    @property
    def female(self) -> Floats:
        return self.column("female")

    @property
    def child(self) -> Floats:
        """That whoever speaks is 12 or under. Like `female`, it means nothing in a pause."""
        return self.column("child")

    @cached_property
    def gender_evidence(self) -> Floats:
        """`female`, as far as there is speech: pauses say nothing about who speaks."""
        return self.female * sigmoid(self.speech)

    @cached_property
    def heard(self) -> Mask:
        return np.ones(len(self), bool) if self.skipped is None else ~self.skipped

    @property
    def duration(self) -> float:
        return len(self) / FRAME_RATE

    def __len__(self) -> int:
        return len(self.log_odds)

    @classmethod
    def silent(cls, length: int) -> Frames:
        return cls(np.tile(np.array(list(COLUMNS.values()), np.float32), (length, 1)))

    def is_silent(self) -> Mask:
        """Which frames had no signal at all, so that the system did not listen."""
        matches = [self.column(name) == np.float32(value) for name, value in COLUMNS.items()]
        return np.asarray(np.logical_and.reduce([*matches, self.heard]))

    def shifted(self, later_by: int, length: int) -> Frames:
        """Moved in time, and cut or padded with silence to `length`."""
        moved = Frames.silent(length)
        kept = self.log_odds[max(0, -later_by) : max(0, length - later_by)]
        moved.log_odds[max(0, later_by) :][: len(kept)] = kept
        if self.skipped is None:
            return moved
        return Frames(moved.log_odds, fitted(self.skipped, length, later_by))

    def spread(self, places: Mask, length: int) -> Frames:
        """Frames that were heard end to end, put back in their places."""
        places = fitted(places, length)
        whole = Frames.silent(length)
        whole.log_odds[places] = self.log_odds
        return Frames(whole.log_odds, ~places)

    def filled_from(self, other: Frames) -> Frames:
        """`other` where it was heard, and these frames elsewhere."""
        own = self.shifted(0, len(other))
        log_odds = np.where(other.heard[:, None], other.log_odds, own.log_odds)
        return Frames(log_odds, ~(own.heard | other.heard))

    def rounded(self) -> Frames:
        """As when stored, so that stored frames give the very same result as new ones."""
        return Frames((self._steps() / _STEPS_PER_UNIT).astype(np.float32), self.skipped)

    def to_bytes(self) -> bytes:
        """A NumPy archive of the format's number, the columns' names and their values."""
        stored = io.BytesIO()
        np.savez_compressed(
            stored,
            format=_FORMAT,
            columns=list(COLUMNS),
            steps=self._steps().T,
            skipped=~self.heard,
        )
        return stored.getvalue()

    @classmethod
    def from_bytes(cls, stored: bytes) -> Frames:
        with np.load(io.BytesIO(stored)) as archive:
            if archive["format"] != _FORMAT:
                raise InputError(
                    gettext("This analysis was stored by a newer version of MediaGender.")
                )
            frames = cls.named(archive["steps"].T / _STEPS_PER_UNIT, archive["columns"].tolist())
            return cls(frames.log_odds, archive.get("skipped"))

    def _steps(self) -> np.ndarray:
        return np.clip(np.round(self.log_odds * _STEPS_PER_UNIT), -127, 127).astype(np.int8)
