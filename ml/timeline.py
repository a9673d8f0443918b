"""Reading a list of segments as a function of time. Overlapping segments count once."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from ml.arrays import Floats, Integers, Mask, runs
from ml.segments import SPEECH_LABELS, Label, Segment

Span = tuple[float, float]

CODES = {label: code for code, label in enumerate(Label)}
# Where segments overlap, the later label here wins. A woman's and a man's make `both`.
_PRECEDENCE = (
    Label.SINGING,
    Label.SPEECH,
    Label.CHILD,
    Label.FEMALE,
    Label.MALE,
    Label.BOTH,
    Label.IGNORE,
)


def covered(spans: Iterable[Span], times: Floats) -> Mask:
    """Searches for the spans' edges among the times, which are usually far more."""
    if (times[1:] < times[:-1]).any():
        rising, places = np.unique(times, return_inverse=True)
        return covered(spans, rising)[places]
    starts, ends = np.searchsorted(times, np.array(list(spans), float).reshape(-1, 2).T)
    edges = np.concatenate([[0], starts, ends, [len(times)]])
    steps = np.repeat([0, 1, -1, 0], [1, len(starts), len(ends), 1])
    order = edges.argsort(kind="stable")
    return np.repeat(steps[order].cumsum()[:-1] > 0, np.diff(edges[order]))


def label_codes(segments: Sequence[Segment], times: Floats) -> Integers:
    """The label at each time, as its entry in `CODES`."""
    spans: dict[Label, list[Span]] = {label: [] for label in Label}
    for segment in segments:
        spans[segment.label].append((segment.start, segment.end))
    present = {label: covered(spans[label], times) for label in _PRECEDENCE}
    present[Label.BOTH] |= present[Label.FEMALE] & present[Label.MALE]
    codes = np.full(len(times), CODES[Label.NONE])
    for label in _PRECEDENCE:
        codes[present[label]] = CODES[label]
    return codes


def pieces(spans: Iterable[Span]) -> tuple[Floats, Floats]:
    """The middles and lengths of the pieces that the spans' edges cut time into."""
    edges = np.unique(np.array(list(spans), float))
    return (edges[:-1] + edges[1:]) / 2, np.diff(edges)


def spans_of(segments: Iterable[Segment]) -> list[Span]:
    return [(segment.start, segment.end) for segment in segments]


def union(spans: Iterable[Span]) -> list[Span]:
    """The same time in order, with spans that touch or overlap joined."""
    joined: list[Span] = []
    for start, end in sorted(spans):
        if joined and start <= joined[-1][1] + 1e-6:
            joined[-1] = (joined[-1][0], max(end, joined[-1][1]))
        else:
            joined.append((start, end))
    return joined


def without(segments: Iterable[Segment], spans: Iterable[Span]) -> list[Segment]:
    """What is left of the segments outside the spans."""
    holes = np.array(union(spans), float).reshape(-1, 2)
    if not len(holes):
        return list(segments)
    left = []
    for segment in segments:
        first = np.searchsorted(holes[:, 1], segment.start, "right")
        last = np.searchsorted(holes[:, 0], segment.end, "left")
        edges = [segment.start, *holes[first:last].ravel().tolist(), segment.end]
        kept = zip(edges[::2], edges[1::2], strict=True)
        left += [replace(segment, start=start, end=end) for start, end in kept if start < end]
    return left


def one_at_a_time(segments: Iterable[Segment]) -> list[Segment]:
    """Segments in order, with time that two claim given to the earlier."""
    kept: list[Segment] = []
    for segment in sorted(segments):
        start = max(segment.start, kept[-1].end) if kept else segment.start
        if start < segment.end:
            kept.append(replace(segment, start=start))
    return kept


def seconds_before(spans: Iterable[Span], times: Floats) -> Floats:
    """For each time, how long the spans have lasted by then."""
    joined = np.array(union(spans)).reshape(-1, 2)
    if not len(joined):
        return np.zeros(times.shape)
    so_far = np.cumsum(joined[:, 1] - joined[:, 0])
    at_edges = np.column_stack([np.append(0, so_far[:-1]), so_far]).ravel()
    return np.asarray(np.interp(times, joined.ravel(), at_edges))


def seconds_by_bin(segments: Sequence[Segment], label: Label, edges: Floats) -> Floats:
    """How long the label lasts between each edge and the next."""
    return np.diff(seconds_before(spans_of(s for s in segments if s.label == label), edges))


def flattened(segments: Sequence[Segment]) -> list[Segment]:
    """Segments that do not overlap. A woman's and a man's at once become `both`."""
    ordered = sorted(segments)
    if all(a.end <= b.start for a, b in pairwise(ordered)):
        return ordered
    middles, _ = pieces(spans_of(ordered))
    return _joined(
        spans_of(ordered), label_codes(ordered, middles), covered(spans_of(ordered), middles)
    )


def with_genders(speech: Sequence[Segment], genders: Sequence[Segment]) -> list[Segment]:
    """Speech times from one set and gender from another: Hebbar et al.'s reference."""
    spans = spans_of([*speech, *genders])
    middles, _ = pieces(spans)
    when, who = label_codes(speech, middles), label_codes(genders, middles)
    spoken = [CODES[label] for label in SPEECH_LABELS]
    who = np.where(np.isin(who, spoken), who, CODES[Label.SPEECH])
    codes = np.where(np.isin(when, spoken), who, when)
    return _joined(spans, codes, codes != CODES[Label.NONE])


def _joined(spans: list[Span], codes: Integers, kept: Mask) -> list[Segment]:
    """Neighbouring pieces of one label as one segment."""
    edges = np.unique(np.array(spans, float)).tolist()
    return sorted(
        Segment(edges[first], edges[last], label)
        for label, code in CODES.items()
        for first, last in runs(kept & (codes == code))
    )
