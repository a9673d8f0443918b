"""How two tracks' speech compares: whether it lines up, and with what offset."""

from dataclasses import dataclass

import numpy as np

from ml.arrays import Floats, Mask, correlations, moving_sum, sigmoid
from ml.clock import FRAME_RATE, to_frames
from ml.speech.frames import Frames

LARGEST_OFFSET = 60  # s
SLACK = 1.0  # s that a dubbed line may start before or end after the original
ENOUGH_SPEECH = 5.0  # s; less proves nothing


def offset(original: Frames, other: Frames) -> int:
    """By how many frames `other` runs late. Both have the same length."""
    reach = min(to_frames(LARGEST_OFFSET), len(original) // 4)
    correlation = correlations(_voices(other), _voices(original), reach)
    best = int(correlation.argmax())
    # Unrelated tracks have a best offset too, so it must be both good and clearly better.
    convincing = correlation[best] > max(0.45, correlation[reach] + 0.02)
    return best - reach if convincing else 0


def same_recording(one: Frames, other: Frames) -> bool:
    """Dubs agree on when lines fall, but only copies agree on every flicker within them."""
    spoken = (one.speech[1:] > 0) & (other.speech[1:] > 0)
    if spoken.sum() < FRAME_RATE:
        return False
    ours, theirs = (np.diff(frames.female)[spoken] for frames in (one, other))
    return bool((ours * theirs).sum() > 0.8 * np.sqrt((ours**2).sum() * (theirs**2).sum()))


@dataclass(frozen=True)
class Likeness:
    """Another track's speech held against the original's, in seconds."""

    original_speech: float
    speech: float
    stray: float  # far from any of the original's
    correlation: float  # of speech and silence, second by second
    kept: tuple[float | None, ...]  # of the women's and the men's speech, the share of like gender

    @classmethod
    def of(cls, original: Frames, other: Frames) -> Likeness:
        ours, theirs = original.speech > 0, other.speech > 0
        near_ours = moving_sum(ours, to_frames(SLACK)) > 0
        shared = ours & theirs
        genders = (
            (original.female > 1, other.female > 0),
            (original.female < -1, other.female < 0),
        )
        return cls(
            original_speech=_seconds(ours),
            speech=_seconds(theirs),
            stray=_seconds(theirs & ~near_ours & ~original.is_silent()),
            correlation=_correlation(ours, theirs),
            kept=tuple(
                _seconds(shared & was & is_) / _seconds(shared & was)
                if _seconds(shared & was) > ENOUGH_SPEECH
                else None
                for was, is_ in genders
            ),
        )

    @property
    def lines_up(self) -> bool:
        return self.stray <= 0.2 * self.speech and self.correlation >= 0.3

    @property
    def is_one_voice(self) -> bool:
        """One gender's lines are kept and the other's are spoken over."""
        known = [share for share in self.kept if share is not None]
        return len(known) == 2 and min(known) < 0.5 and max(known) > 0.8

    @property
    def lacks_dialogue(self) -> bool:
        return self.speech < 0.4 * self.original_speech or self.speech == 0


def _voices(frames: Frames) -> Floats:
    """(2, frames): women's and men's speech, each about its mean."""
    speech, female = sigmoid(frames.speech), sigmoid(frames.female)
    voices = np.stack([speech * female, speech * (1 - female)])
    return np.asarray(voices - voices.mean(axis=1, keepdims=True))


def _seconds(mask: Mask) -> float:
    return np.count_nonzero(mask) / FRAME_RATE


def _correlation(one: Mask, other: Mask) -> float:
    ours, theirs = (moving_sum(mask, FRAME_RATE // 2) for mask in (one, other))
    ours, theirs = ours - ours.mean(), theirs - theirs.mean()
    scale = np.sqrt((ours**2).sum() * (theirs**2).sum())
    return float((ours * theirs).sum() / scale) if scale else 0.0
