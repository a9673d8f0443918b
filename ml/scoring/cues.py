"""Scores per subtitle cue, as in Kumar et al. 2016."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import accumulate

from ml.scoring.confusion import mean_of_all, ratio
from ml.segments import GENDERS, Label, Segment
from ml.timeline import Span, spans_of


def predict_cues(cues: Sequence[Span], output: Sequence[Segment]) -> list[Label]:
    """Each cue's gender, or `none` where no speech was found in it.

    Segments weigh by the paper's confidence, 2 |p - 0.5|, and by how much of the cue they cover.
    """
    spoken = sorted(segment for segment in output if segment.label in GENDERS)
    starts = [segment.start for segment in spoken]
    latest_ends = list(accumulate((segment.end for segment in spoken), max))
    predictions = []
    for start, end in cues:
        weights: dict[Label, float] = {}
        for segment in spoken[bisect_right(latest_ends, start) : bisect_left(starts, end)]:
            if (overlap := min(end, segment.end) - max(start, segment.start)) > 0:
                weight = overlap * max(2 * segment.confidence - 1, 0.01)
                weights[segment.label] = weights.get(segment.label, 0) + weight
        predictions.append(max(weights, key=weights.__getitem__, default=Label.NONE))
    return predictions


@dataclass(frozen=True)
class CueScores:
    """Cues by true and predicted label. Only cues of one gender count; a missed cue is wrong."""

    counts: Counter[tuple[Label, Label]] = field(default_factory=Counter)

    @classmethod
    def of(cls, reference: Sequence[Segment], output: Sequence[Segment]) -> CueScores:
        cues = [cue for cue in reference if cue.label in GENDERS]
        predictions = predict_cues(spans_of(cues), output)
        return cls(Counter(zip((cue.label for cue in cues), predictions, strict=True)))

    def __add__(self, other: CueScores) -> CueScores:
        return CueScores(self.counts + other.counts)

    @property
    def total(self) -> int:
        return self.counts.total()

    @property
    def right(self) -> int:
        return sum(self.counts[gender, gender] for gender in GENDERS)

    @property
    def missed(self) -> float | None:
        return ratio(sum(self.counts[gender, Label.NONE] for gender in GENDERS), self.total)

    @property
    def uwa(self) -> float | None:
        return mean_of_all([self._recall(gender) for gender in GENDERS])

    def _recall(self, gender: Label) -> float | None:
        return ratio(
            self.counts[gender, gender], sum(self.counts[gender, label] for label in Label)
        )
