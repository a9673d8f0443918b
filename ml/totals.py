"""The figures that a timeline comes down to."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ml.segments import GENDERS, Label, Segment
from ml.timeline import CODES, Span, label_codes, pieces, seconds_by_bin, spans_of, without

LONGEST_PAUSE_IN_TURN = 2.0  # s
DOUBTFUL = 0.75  # a confidence under this


def share(female_seconds: float, male_seconds: float) -> float | None:
    """The women's share. With no speech it has no value: never 0."""
    total = female_seconds + male_seconds
    return female_seconds / total if total > 0 else None


def seconds_by_label(segments: Sequence[Segment]) -> dict[Label, float]:
    middles, lengths = pieces(spans_of(segments))
    seconds = np.bincount(label_codes(segments, middles), lengths, minlength=len(CODES))
    return {label: round(float(seconds[code]), 3) for label, code in CODES.items()}


@dataclass(frozen=True)
class Totals:
    female_seconds: float
    male_seconds: float
    singing_seconds: float
    doubtful_seconds: float
    female_turns: int
    male_turns: int
    longest_without_female: float
    first_voice: str  # a label, or empty
    excluded_seconds: float = 0
    child_seconds: float = 0  # beside the share, and left out of it

    @property
    def female_share(self) -> float | None:
        return share(self.female_seconds, self.male_seconds)

    @classmethod
    def of(
        cls, segments: Sequence[Segment], duration: float, excluded: Sequence[Span] = ()
    ) -> Totals:
        """A turn lasts until the other gender speaks or nobody does for a while."""
        segments = without(segments, excluded)
        seconds = seconds_by_label(segments)
        spoken = sorted(segment for segment in segments if segment.label in GENDERS)
        turns = [
            segment.label
            for before, segment in zip([None, *spoken], spoken, strict=False)
            if not before
            or before.label != segment.label
            or segment.start - before.end > LONGEST_PAUSE_IN_TURN
        ]
        edges = [
            0.0,
            *(t for s in spoken if s.label == Label.FEMALE for t in (s.start, s.end)),
            duration,
        ]
        left_out = seconds_by_bin(
            [Segment(*span, Label.IGNORE) for span in excluded], Label.IGNORE, np.array(edges)
        )
        return cls(
            excluded_seconds=round(float(left_out.sum()), 3),
            female_seconds=seconds[Label.FEMALE],
            male_seconds=seconds[Label.MALE],
            child_seconds=seconds[Label.CHILD],
            singing_seconds=seconds[Label.SINGING],
            doubtful_seconds=round(sum(s.duration for s in spoken if s.confidence < DOUBTFUL), 3),
            female_turns=turns.count(Label.FEMALE),
            male_turns=turns.count(Label.MALE),
            longest_without_female=round(float((np.diff(edges) - left_out)[::2].max()), 3),
            first_voice=str(turns[0]) if turns else "",
        )
