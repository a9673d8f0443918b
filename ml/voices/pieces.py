"""Cuts speech into pieces that are short enough to have one speaker each."""

from collections.abc import Iterator, Sequence

import numpy as np

from ml.arrays import Floats, Integers, moving_sum
from ml.clock import to_frames
from ml.segments import SPEECH_LABELS, Segment
from ml.speech.frames import Frames

LONGEST = to_frames(2.4)
SHORTEST_CUT = to_frames(0.6)
CLIP_LENGTHS = np.array([to_frames(s) for s in (0.4, 0.6, 0.8, 1, 1.2, 1.4, 1.6, 2, 2.4)])
# The more its speakers say, the less of each piece a film needs. Clips shrink to fit this much
# sound in all, but never so far that one can no longer be matched with its voice.
BUDGET = to_frames(900)
ENOUGH = to_frames(1)


def cut_into_pieces(segments: Sequence[Segment], frames: Frames) -> Integers:
    """(pieces, 2): each one's first frame, and the one after its last.

    `frames` are those of the channel that will be embedded. What it does not carry is left out.
    """
    speech = moving_sum(frames.speech, 1)
    pieces = [
        (start, stop)
        for segment in segments
        if segment.label in SPEECH_LABELS
        for start, stop in _cut(speech, to_frames(segment.start), to_frames(segment.end))
        if speech[start:stop].max() > 0
    ]
    return np.array(pieces, np.int32).reshape(-1, 2)


def clips_of(pieces: Integers) -> Integers:
    """What the model hears of each piece: its middle, in one of a few lengths that batch well."""
    nearest = np.abs(np.diff(pieces) - CLIP_LENGTHS).argmin(axis=1)
    lengths = CLIP_LENGTHS[nearest]
    fitting = [most for most in CLIP_LENGTHS if np.minimum(lengths, most).sum() <= BUDGET]
    lengths = np.minimum(lengths, max([ENOUGH, *fitting]))
    starts = np.maximum(0, (pieces.sum(axis=1) - lengths) // 2)
    return np.column_stack([starts, starts + lengths])


def _cut(speech: Floats, start: int, stop: int) -> Iterator[tuple[int, int]]:
    """Speakers change in pauses, so each cut is where there is the least speech."""
    while stop - start > LONGEST:
        first, last = start + SHORTEST_CUT, min(start + LONGEST, stop - SHORTEST_CUT)
        middle = first + int(speech[first : last + 1].argmin())
        yield start, middle
        start = middle
    yield start, stop
