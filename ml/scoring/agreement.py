"""How far two people's labels agree over time. Neither of them is the reference."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ml.scoring.confusion import collars_of, ratio
from ml.scoring.labelled import LabelledTime
from ml.segments import SPEECH_LABELS, Label
from ml.timeline import CODES, Span, covered, label_codes, pieces, spans_of

_VOICES = set(SPEECH_LABELS) - {Label.SPEECH}
_LABELS = list(CODES)


def cohens_kappa[T](pairs: Iterable[tuple[T, T]] | Mapping[tuple[T, T], float]) -> float | None:
    """Of pairs of answers, or of each pair's weight.

    Undefined when chance alone explains full agreement, as when both use one label only.
    """
    weights = pairs if isinstance(pairs, Mapping) else Counter(pairs)
    by_chance = sum(
        weight * other_weight
        for (first, _), weight in weights.items()
        for (_, second), other_weight in weights.items()
        if first == second
    )
    total, agreed = sum(weights.values()), sum(w for (a, b), w in weights.items() if a == b)
    return ratio(agreed * total - by_chance, total**2 - by_chance)


class Agreement(NamedTuple):
    seconds: float  # that were compared
    same: float | None  # the share of them with the same answer
    kappa: float | None

    @classmethod
    def of[T](cls, answers: Iterable[tuple[T, T, float]]) -> Agreement:
        weights: dict[tuple[T, T], float] = {}
        for first, second, seconds in answers:
            weights[first, second] = weights.get((first, second), 0) + seconds
        total = sum(weights.values())
        same = sum(seconds for (first, second), seconds in weights.items() if first == second)
        shares = {pair: seconds / total for pair, seconds in weights.items()}
        return cls(total, ratio(same, total), cohens_kappa(shares))


class Stretch(NamedTuple):
    start: float
    end: float
    first: Label
    second: Label

    @property
    def settled(self) -> Label | None:
        """The label that follows from both answers. None if a person has to choose."""
        labels = {self.first, self.second}
        if Label.SPEECH in labels and labels & _VOICES:
            labels.remove(Label.SPEECH)
        if labels == {Label.IGNORE, Label.NONE}:
            return Label.IGNORE
        return labels.pop() if len(labels) == 1 else None


@dataclass(frozen=True)
class Comparison:
    speech: Agreement  # on whether someone speaks
    gender: Agreement  # where both hear speech and say whose it is
    stretches: list[Stretch]  # all the time that either labelled, in order

    @classmethod
    def of(cls, first: LabelledTime, second: LabelledTime, collar: float) -> Comparison:
        """`collar` is the whole width left out around each edge of either's speech."""
        collars = collars_of(first.segments, collar) + collars_of(second.segments, collar)
        middles, lengths = pieces([*collars, *_spans(first), *_spans(second)])
        answers = [
            (one, other, seconds)
            for one, other, seconds, is_near_an_edge in zip(
                _labels_at(first, middles),
                _labels_at(second, middles),
                lengths.tolist(),
                covered(collars, middles),
                strict=True,
            )
            if not is_near_an_edge and Label.IGNORE not in (one, other) and seconds > 1e-6
        ]
        return cls(
            Agreement.of((a in SPEECH_LABELS, b in SPEECH_LABELS, s) for a, b, s in answers),
            Agreement.of((a, b, s) for a, b, s in answers if {a, b} <= _VOICES),
            _meeting_halfway(_stretches(first, second), collar),
        )

    @property
    def disputes(self) -> list[Stretch]:
        """Touching stretches with the same two answers are one."""
        joined = _joined(self.stretches, keep=set())
        return [stretch for stretch in joined if not stretch.settled]


def _spans(labels: LabelledTime) -> list[Span]:
    return [labels.span, *spans_of(labels.segments)]


def _labels_at(labels: LabelledTime, times: np.ndarray) -> list[Label]:
    codes = label_codes(labels.segments, times)
    codes[~covered([labels.span], times)] = CODES[Label.IGNORE]
    return [_LABELS[code] for code in codes.tolist()]


def _stretches(first: LabelledTime, second: LabelledTime) -> list[Stretch]:
    """Cut where an answer changes, and where both begin a new row, so that cues stay cues."""
    ours, theirs = ({edge for span in _spans(each) for edge in span} for each in (first, second))
    edges = np.array(sorted(ours | theirs))
    middles = (edges[:-1] + edges[1:]) / 2
    cut = map(
        Stretch,
        edges[:-1].tolist(),
        edges[1:].tolist(),
        _labels_at(first, middles),
        _labels_at(second, middles),
        strict=True,
    )
    return _joined(cut, keep=ours & theirs)


def _joined(stretches: Iterable[Stretch], keep: set[float]) -> list[Stretch]:
    joined: list[Stretch] = []
    for stretch in stretches:
        if joined and joined[-1][2:] == stretch[2:] and stretch.start not in keep:
            stretch = stretch._replace(start=joined.pop().start)
        joined.append(stretch)
    return joined


def _meeting_halfway(stretches: list[Stretch], collar: float) -> list[Stretch]:
    """Two people who put the same edge within a collar of each other do not disagree."""
    if not stretches:
        return []
    first, last = stretches[0].start, stretches[-1].end
    kept = [Stretch(first, first, Label.IGNORE, Label.IGNORE)]
    coming = [Stretch(last, last, Label.IGNORE, Label.IGNORE), *reversed(stretches)]
    while len(coming) > 1:
        before, stretch, after = kept[-1], coming.pop(), coming[-1]
        # One answer runs on from before, and the other has changed already.
        is_edge = stretch[2:] in ((before.first, after.second), (after.first, before.second))
        is_agreed = before.settled and after.settled
        if (
            is_edge
            and is_agreed
            and not stretch.settled
            and stretch.end - stretch.start <= collar + 1e-6
        ):
            middle = (stretch.start + stretch.end) / 2
            kept[-1], coming[-1] = before._replace(end=middle), after._replace(start=middle)
        else:
            kept.append(stretch)
    return [stretch for stretch in kept + coming if stretch.start < stretch.end]
