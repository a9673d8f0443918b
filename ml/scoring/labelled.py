"""Labels together with the time that they speak for."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from ml.scoring.confusion import speech_edges
from ml.segments import Label, Segment
from ml.timeline import Span, covered, spans_of, union, without

SAME_EDGE = 0.005  # s; what writing a time to two decimals may cost
# People who mark edges by ear hit a system's very frame a quarter of the time at most.
_MOST_SHARED_EDGES = 0.5
_FEWEST_SHARED_EDGES = 4


@dataclass(frozen=True)
class LabelledTime:
    """Within the span, time with no segment is no speech. Time marked `ignore` is unknown."""

    segments: list[Segment]
    span: Span

    @classmethod
    def so_far(cls, done: Sequence[Segment], waiting: Sequence[Span], span: Span) -> LabelledTime:
        """Nobody has heard the rows that wait for a label, nor the gaps on either side of them."""
        whole = Segment(*span, Label.NONE)
        gaps = np.array(spans_of(without([whole], [*spans_of(done), *waiting]))).reshape(-1, 2)
        reach = [(start - SAME_EDGE, end + SAME_EDGE) for start, end in waiting]
        unheard = gaps[covered(reach, gaps[:, 0]) | covered(reach, gaps[:, 1])]
        return cls(list(done), span).leaving_out([*waiting, *map(tuple, unheard.tolist())])

    def leaving_out(self, spans: Iterable[Span]) -> LabelledTime:
        unknown = [Segment(*span, Label.IGNORE) for span in union(spans) if span[0] < span[1]]
        return LabelledTime(sorted(self.segments + unknown), self.span)

    def within(self, span: Span) -> LabelledTime:
        start = max(self.span[0], span[0])
        return LabelledTime(self.segments, (start, max(start, min(self.span[1], span[1]))))

    def shared_with(self, other: LabelledTime) -> LabelledTime:
        """These labels, on the time that the other's speak for too."""
        return self.within(other.span).leaving_out(other.unknown)

    @property
    def unknown(self) -> list[Span]:
        return union(spans_of(s for s in self.segments if s.label == Label.IGNORE))

    @property
    def known(self) -> list[Span]:
        return spans_of(without([Segment(*self.span, Label.NONE)], self.unknown))

    @property
    def seconds(self) -> float:
        return sum(end - start for start, end in self.known)

    @property
    def inside(self) -> list[Segment]:
        return without(self.segments, [(-1, self.span[0]), (self.span[1], math.inf)])

    def padded(self) -> list[Segment]:
        """Rows of no speech at the two ends carry the span into formats that have none."""
        spans = union(spans_of(self.segments))
        inner = [(spans[0][0], spans[-1][1])] if spans else []
        return sorted(self.segments + without([Segment(*self.span, Label.NONE)], inner))


def has_edges_of(labels: Sequence[Segment], output: Sequence[Segment]) -> bool:
    """Whether the labels began as this output, however many of them were then corrected."""
    edges = np.unique(speech_edges(labels))
    theirs = ((edge - SAME_EDGE, edge + SAME_EDGE) for span in spans_of(output) for edge in span)
    shared = int(covered(theirs, edges).sum())
    return shared >= max(_FEWEST_SHARED_EDGES, _MOST_SHARED_EDGES * len(edges))
