"""Scores over several films, and differences between two systems on the same films."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate

import numpy as np

from ml.scoring.scorecard import GENDER, PROTOCOLS, SPEECH, Measure, Scorecard
from ml.segments import GENDERS, Label
from ml.statistics import Estimate, jackknife


@dataclass(frozen=True)
class FilmScore:
    card: Scorecard
    has_model_times: bool = False  # its reference took them from a system, so it tests only gender

    @cached_property
    def lacks_gender(self) -> bool:
        """Pooled with others, it would add errors and none of the speech to set them against."""
        whole = self.card.whole
        return bool(whole.spoken_seconds) and not whole.seconds([*GENDERS, Label.BOTH])

    def is_withheld(self, protocol: str) -> bool:
        return self.has_model_times and protocol != GENDER

    def can_test(self, protocol: str) -> bool:
        return not self.is_withheld(protocol) and (protocol == SPEECH or not self.lacks_gender)


@dataclass(frozen=True)
class Pool:
    """Each protocol pools the films whose references can test it."""

    films: Sequence[FilmScore]

    def cards(self, protocol: str) -> list[Scorecard]:
        return [film.card for film in self.films if film.can_test(protocol)]

    def is_withheld(self, protocol: str) -> bool:
        return not self.cards(protocol) and any(film.is_withheld(protocol) for film in self.films)

    @cached_property
    def totals(self) -> dict[str, Scorecard]:
        return {protocol: sum(self.cards(protocol), Scorecard()) for protocol in PROTOCOLS}

    def read(self, measure: Measure) -> float | None:
        return measure.read(self.totals[measure.protocol])


def paired_differences(
    first: Pool, second: Pool, measures: Sequence[Measure]
) -> list[Estimate | None]:
    """The first system's pooled scores less the second's. Both have the same films, in order."""
    differences: list[Estimate | None] = []
    for measure in measures:
        one, other = first.read(measure), second.read(measure)
        if one is None or other is None:
            differences.append(None)
            continue
        sums = (_without_each(pool.cards(measure.protocol)) for pool in (first, second))
        ones, others = (np.array(list(map(measure.read, own)), float) for own in sums)
        if np.isnan(ones - others).any():  # it rests on a single film
            differences.append(Estimate(one - other))
        else:
            differences.append(jackknife(one - other, ones - others))
    return differences


def _without_each(cards: Sequence[Scorecard]) -> list[Scorecard]:
    """The sums that leave out each card in turn."""
    before = list(accumulate(cards, initial=Scorecard()))
    after = list(accumulate(reversed(cards), initial=Scorecard()))[::-1]
    return [before[i] + after[i + 1] for i in range(len(cards))]
