"""Scores over several films, and differences between two systems on the same films."""

from collections.abc import Sequence
from itertools import accumulate

import numpy as np

from ml.scoring.scorecard import Measure, Scorecard
from ml.statistics import Estimate, jackknife


def paired_differences(
    pairs: Sequence[tuple[Scorecard, Scorecard]], measures: Sequence[Measure]
) -> list[Estimate | None]:
    """For each measure, the first system's pooled score less the second's. A pair is one film."""
    sides = [_totals([pair[side] for pair in pairs]) for side in (0, 1)]
    differences: list[Estimate | None] = []
    for measure in measures:
        first, second = (np.array([measure.read(card) for card in side], float) for side in sides)
        value, without_each = first[0] - second[0], first[1:] - second[1:]
        if np.isnan(value):
            differences.append(None)
        elif np.isnan(without_each).any():  # the score rests on a single film
            differences.append(Estimate(float(value)))
        else:
            differences.append(jackknife(value, without_each))
    return differences


def _totals(cards: Sequence[Scorecard]) -> list[Scorecard]:
    """The sum of all the cards, and then the sums that leave out each in turn."""
    before = list(accumulate(cards, initial=Scorecard()))
    after = list(accumulate(reversed(cards), initial=Scorecard()))[::-1]
    return [before[-1], *(before[i] + after[i + 1] for i in range(len(cards)))]
