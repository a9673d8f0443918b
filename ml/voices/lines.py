"""Cuts fused speech into lines at changes of voice."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

import numpy as np

from ml.arrays import Integers
from ml.clock import FRAME_RATE, to_frames
from ml.segments import GENDERS, Segment
from ml.voices.grouping import NO_VOICE

SHORTEST_LINE = to_frames(0.16)  # a change of voice nearer than this to an edge is not a cut


def cut_into_lines(
    segments: Sequence[Segment], pieces: Integers, voices: Integers
) -> list[Segment]:
    """The same time and labels, with voices. Voice 1 is the one that speaks most."""
    lines = [line for segment in segments for line in _lines(segment, pieces, voices)]
    seconds = Counter[int | None]()
    for line in lines:
        seconds[line.voice] += to_frames(line.duration)
    del seconds[None]
    ranks = {voice: rank for rank, (voice, _) in enumerate(seconds.most_common(), 1)}
    return [replace(line, voice=ranks.get(line.voice)) for line in lines]


def _lines(segment: Segment, pieces: Integers, voices: Integers) -> Iterator[Segment]:
    start, stop = to_frames(segment.start), to_frames(segment.end)
    first, last = pieces[:, 1].searchsorted(start, "right"), pieces[:, 0].searchsorted(stop)
    inside = np.clip(pieces[first:last], start, stop)
    kept = np.diff(inside).ravel() >= min(SHORTEST_LINE, stop - start)
    if segment.label not in GENDERS or not kept.any():
        yield segment
        return
    starts = zip(inside[kept, 0].tolist(), voices[first:last][kept].tolist(), strict=True)
    changes = [next(run) for _, run in groupby(starts, key=lambda piece: piece[1])]
    edges = [segment.start, *(frame / FRAME_RATE for frame, _ in changes[1:]), segment.end]
    for place, (_, voice) in enumerate(changes):
        own = None if voice == NO_VOICE else voice
        yield replace(segment, start=edges[place], end=edges[place + 1], voice=own)
