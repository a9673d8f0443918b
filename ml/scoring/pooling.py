"""Scores over several films, and differences between two systems on the same films."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from ml.scoring.scorecard import Measure, Scorecard
from ml.statistics import Estimate, jackknife


class FilmScore(NamedTuple):
    card: Scorecard
    has_model_times: bool = False  # its reference took them from a system, so it tests only gender


@dataclass(frozen=True)
class Pool:
    """Each measure pools the films whose references can test it."""

    films: Sequence[FilmScore]

    def cards(self, measure: Measure) -> list[Scorecard]:
        return [f.card for f in self.films if not (f.has_model_times and measure.tests_times)]

    @cached_property
    def total(self) -> Scorecard:
        return sum((film.card for film in self.films), Scorecard())

    @cached_property
    def timed(self) -> Scorecard:
        return sum((film.card for film in self.films if not film.has_model_times), Scorecard())

    def read(self, measure: Measure) -> float | None:
        return measure.read(self.timed if measure.tests_times else self.total)


def paired_differences(
    first: Pool, second: Pool, measures: Sequence[Measure]
) -> list[Estimate | None]:
    """The first system's pooled scores less the second's. Both have the same films, in order."""
    kinds = {measure.tests_times: measure for measure in measures}
    sums = {
        kind: [_without_each(pool.cards(measure)) for pool in (first, second)]
        for kind, measure in kinds.items()
    }
    differences: list[Estimate | None] = []
    for measure in measures:
        one, other = first.read(measure), second.read(measure)
        if one is None or other is None:
            differences.append(None)
            continue
        scores = np.array(
            [list(map(measure.read, own)) for own in sums[measure.tests_times]], float
        )
        # One that is undefined shows that the score rests on a single film.
        has_interval = not np.isnan(scores).any()
        value = one - other
        differences.append(
            jackknife(value, scores[0] - scores[1]) if has_interval else Estimate(value)
        )
    return differences


def _without_each(cards: Sequence[Scorecard]) -> list[Scorecard]:
    """The sums that leave out each card in turn."""
    before = list(accumulate(cards, initial=Scorecard()))
    after = list(accumulate(reversed(cards), initial=Scorecard()))[::-1]
    return [before[i] + after[i + 1] for i in range(len(cards))]
