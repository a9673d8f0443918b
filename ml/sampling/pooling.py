"""The answers of any number of draws, added up for any group of films.

An answer says who speaks at a moment, so it holds whatever a model later makes of the film. A
film keeps the strata that it was first drawn with, and each clip counts for the inverse of the
chance that its moment had, in all draws together.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ml.arrays import Floats, Integers
from ml.sampling.estimate import Heard


class FilmSample(NamedTuple):
    seconds: Sequence[float]  # of each stratum
    rates: Sequence[float]  # clips expected in each of its seconds
    clips: Sequence[tuple[int, Heard]]  # each with its stratum
    unsampled: float = 0  # s that count now, but had no chance of being drawn


def rates_of(seconds: Floats, weights: Floats, drawn: Integers) -> Floats:
    """(films, strata) clips a second, from a draw that took `drawn` clips in each stratum."""
    return weights[:, None] * drawn / np.maximum(weights @ seconds, 1e-12)


class Pool:
    def __init__(self, films: Sequence[FilmSample]) -> None:
        self._seconds = np.array([film.seconds for film in films])
        self._rates = np.array([film.rates for film in films])
        self._unsampled = np.array([film.unsampled for film in films])
        clips = [(place, *clip) for place, film in enumerate(films) for clip in film.clips]
        self._film, self._stratum, self._heard = np.array(clips, int).reshape(-1, 3).T

    def tally(self, weights: Floats) -> tuple[Floats, Floats]:
        """Seconds and counts for `corrected_share`. A film of weight 0 is not in the group.

        Clips of unequal chances say less than as many equal ones, so each stratum's counts are
        scaled down to its effective size (Kish 1965).
        """
        strata = self._seconds.shape[1]
        weighed = weights[:, None] * self._seconds
        worth = weights[:, None] / np.maximum(self._rates, 1e-12)  # s that a clip stands for
        own = worth[self._film, self._stratum]
        counts = np.zeros((strata + 1, len(Heard)))
        np.add.at(counts, (self._stratum, self._heard), own)
        total, squares, drawn = (
            np.bincount(self._stratum, values, strata) for values in (own, own**2, own > 0)
        )
        seconds = weighed.sum(axis=0)
        # Also by the design, or a thinly drawn film that happened to get no clip would go unseen.
        expected = ((weighed > 0) * self._seconds * self._rates).sum(axis=0)
        efficiency = _ratio(seconds**2, (weighed * worth).sum(axis=0) * expected)
        size = np.minimum(_ratio(total**2, squares), efficiency * drawn)
        counts[:strata] *= _ratio(size, total)[:, None]
        return np.append(seconds, weights @ self._unsampled), counts.round(9)


def _ratio(part: Floats, whole: Floats) -> Floats:
    return np.divide(part, whole, out=np.zeros(len(part)), where=whole > 0)
