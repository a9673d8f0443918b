"""How two tracks' speech compares: whether it lines up, and with what offset."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ml.arrays import Floats, Mask, correlations, drop_runs, moving_sum, sigmoid
from ml.clock import FRAME_RATE, to_frames
from ml.speech.frames import Frames

LARGEST_OFFSET = 60  # s
SLACK = 1.0  # s that a dubbed line may start before or end after the original
ENOUGH_SPEECH = 5.0  # s; less proves nothing
LONGEST_COMPARISON = 120  # s of speech; more would prove no more
LONGEST_PAUSE = 10.0  # s; a longer digital silence is a hole in the track


def offset(original: Frames, other: Frames) -> int:
    """By how many frames `other` runs late. Both have the same length."""
    reach = min(to_frames(LARGEST_OFFSET), len(original) // 4)
    theirs, ours = _voices(other), _voices(original)
    # Of two tracks that were heard in part, only that part can fit.
    correlation = correlations(theirs, ours, reach) / np.sqrt(_overlap(original, other))
    best = int(correlation.argmax())
    # Unrelated tracks have a best offset too, so it must be both good and clearly better.
    convincing = correlation[best] > max(0.45, correlation[reach] + 0.02)
    return best - reach if convincing else 0


def same_recording(one: Frames, other: Frames) -> bool:
    """Dubs agree on when lines fall, but only copies rise and fall with the same syllables."""
    both_speak = (one.speech > 0) & (other.speech > 0)
    within_lines = np.flatnonzero(moving_sum(both_speak, 2) == 5)[: to_frames(LONGEST_COMPARISON)]
    if len(within_lines) < 2 * FRAME_RATE:
        return False
    # The lines lie end to end, with gaps just wide enough that no mean spans two of them.
    places = np.cumsum(np.minimum(np.diff(within_lines, prepend=within_lines[0]), 7))
    filled = np.bincount(places) > 0

    def syllables(values: Floats) -> Floats:
        packed = np.bincount(places, values[within_lines]).astype(np.float32)

        def mean(reach: int) -> Floats:
            return np.asarray(moving_sum(packed, reach)[places] / moving_sum(filled, reach)[places])

        return mean(1) - mean(6)

    likeness = [
        correlations(syllables(one.column(name)), syllables(other.column(name)), 0)[0]
        for name in ("speech", "female")
    ]
    return bool(np.mean(likeness) > 0.42)


class Narration(NamedTuple):
    """Speech that a track has on top of another's."""

    share: float  # of all its speech
    one_gender: float  # the share of it that the commoner gender has

    @property
    def is_plain(self) -> bool:
        """Otherwise the other track may merely lack some of the dialogue."""
        return self.one_gender > 0.85 and self.share < 0.6


def narration(track: Frames, film: Frames) -> Narration | None:
    """None unless `track` is the very recording of `film`, with speech added in its pauses."""
    if not same_recording(track, film):
        return None
    heard = track.heard & film.heard
    ours, theirs = (track.speech > 0) & heard, (film.speech > 0) & heard
    added = ours & (track.speech > 2) & (moving_sum(film.speech > -2, FRAME_RATE // 4) == 0)
    # A track that starts late, breaks off or has a hole lacks lines too.
    added &= ~drop_runs(film.is_silent(), LONGEST_PAUSE * FRAME_RATE)
    if _seconds(added) < max(1.5, 0.02 * _seconds(ours)) or _seconds(ours & theirs) < max(
        0.9 * _seconds(theirs), 0.2 * _seconds(ours)
    ):
        return None
    female = float((track.female[added] > 0).mean())
    return Narration(_seconds(added) / _seconds(ours), max(female, 1 - female))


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
        heard = original.heard & other.heard
        ours, theirs = (original.speech > 0) & heard, (other.speech > 0) & heard
        near_ours = moving_sum(original.speech > 0, to_frames(SLACK)) > 0
        shared = ours & theirs
        genders = (
            (original.female > 1, other.female > 0),
            (original.female < -1, other.female < 0),
        )
        return cls(
            original_speech=_seconds(ours),
            speech=_seconds(theirs),
            stray=_seconds(theirs & ~near_ours & ~original.is_silent()),
            correlation=_correlation(ours[heard], theirs[heard]),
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
    def dwarfs_original(self) -> bool:
        return self.speech > max(ENOUGH_SPEECH, 5 * self.original_speech)

    @property
    def lacks_dialogue(self) -> bool:
        return self.speech < 0.4 * self.original_speech or self.speech == 0


def _voices(frames: Frames) -> Floats:
    """(2, frames): women's and men's speech, each about its mean."""
    speech, female = sigmoid(frames.speech), sigmoid(frames.female)
    voices = np.stack([speech * female, speech * (1 - female)])
    means = voices.sum(axis=1, keepdims=True) / max(1, int(frames.heard.sum()))
    return np.asarray((voices - means) * frames.heard)


def _overlap(one: Frames, other: Frames) -> float:
    counts = [max(1, int(frames.heard.sum())) for frames in (one, other)]
    return min(counts) / max(counts)


def _seconds(mask: Mask) -> float:
    return np.count_nonzero(mask) / FRAME_RATE


def _correlation(one: Mask, other: Mask) -> float:
    if not len(one):
        return 0.0
    ours, theirs = (moving_sum(mask, FRAME_RATE // 2) for mask in (one, other))
    ours, theirs = ours - ours.mean(), theirs - theirs.mean()
    scale = np.sqrt((ours**2).sum() * (theirs**2).sum())
    return float((ours * theirs).sum() / scale) if scale else 0.0
