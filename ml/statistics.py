"""Estimates over films, with the film as the unit and 95% intervals.

The intervals cover variation between films. They say nothing of measurement error.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import ndtri, stdtrit

from ml.arrays import Floats, Integers

type Number = float | np.floating


class Estimate(NamedTuple):
    value: float
    low: float | None = None  # too few films, or no variation among them, give no interval
    high: float | None = None

    @property
    def excludes_zero(self) -> bool:
        return self.low is not None and self.high is not None and self.low * self.high > 0

    def within(self, lowest: float, highest: float) -> Estimate:
        if self.low is None or self.high is None:
            return self
        return Estimate(self.value, max(self.low, lowest), min(self.high, highest))


class Sample(NamedTuple):
    """Each unit's value and weight, with a number by which it is known in other samples."""

    values: Floats
    weights: Floats
    units: Integers

    @property
    def mean(self) -> float:
        return float(self.values @ self.weights / self.weights.sum())

    @property
    def freedom(self) -> float:
        """A few heavy units tell less than their number suggests (Kish's effective size)."""
        effective = self.weights.sum() ** 2 / (self.weights**2).sum()
        return min(len(self.values) - 1, max(float(effective) - 1, 1))

    def influences(self) -> Floats:
        """Their squares add up to the jackknife variance of the mean."""
        count = len(self.values)
        if count < 2:
            return np.zeros(count)
        without_each = (
            self.weights * (self.mean - self.values) / (self.weights.sum() - self.weights)
        )
        return np.sqrt((count - 1) / count) * (without_each.mean() - without_each)


def mean(sample: Sample) -> Estimate:
    """With a jackknife interval, which is Student's where the weights are equal."""
    return _student(sample.mean, (sample.influences() ** 2).sum(), sample.freedom)


def jackknife(value: Number, without_each: Floats) -> Estimate:
    """From the value over all films, and the values that leave out one film at a time."""
    freedom = len(without_each) - 1
    return _student(value, freedom * without_each.var(), freedom)


def proportion(hits: Sample) -> Estimate:
    """With Wilson's interval, which holds near 0 and 1."""
    count, value, z = hits.freedom + 1, hits.mean, float(ndtri(0.975))
    middle = value + z**2 / (2 * count)
    half = z * float(np.sqrt(value * (1 - value) / count + z**2 / (4 * count**2)))
    return Estimate(
        value, *((middle + side * half) / (1 + z**2 / count) for side in (-1, 1))
    ).within(0, 1)


def difference(first: Sample, second: Sample) -> Estimate:
    """Of two means. The interval is Welch's, and allows for units that are in both samples."""
    value = first.mean - second.mean
    if min(first.freedom, second.freedom) < 1:
        return Estimate(value)
    one, other = first.influences(), second.influences()
    _, unit = np.unique(np.concatenate([first.units, second.units]), return_inverse=True)
    variance = (np.bincount(unit, np.concatenate([one, -other])) ** 2).sum()
    apart = np.array([one @ one, other @ other])
    spread = (apart**2 / (first.freedom, second.freedom)).sum()
    return _student(value, variance, apart.sum() ** 2 / spread if spread else 0)


def slope(
    x: Floats, y: Floats, controls: Floats | None = None, weights: Floats | None = None
) -> Estimate | None:
    """Least squares with an HC3 interval, which allows unequal spread.

    `controls` is (films, columns). None where x does not vary once they are held constant.
    """
    scale = np.ones(len(x)) if weights is None else np.sqrt(weights / weights.mean())
    others = np.column_stack([np.ones(len(x)), *([] if controls is None else controls.T)])
    others, x, y = others * scale[:, None], (x - x.mean()) * scale, y * scale
    gram = others.T @ others
    solver = others @ np.linalg.pinv(gram, rcond=1e-10, hermitian=True)
    x_left, y_left = (values - solver @ (others.T @ values) for values in (x, y))
    spread = x_left @ x_left
    if spread < 1e-9:
        return None
    value = x_left @ y_left / spread
    leverage = np.minimum((solver * others).sum(axis=1) + x_left**2 / spread, 1 - 1e-9)
    variance = ((x_left * (y_left - value * x_left) / (1 - leverage)) ** 2).sum() / spread**2
    return _student(value, variance, len(x) - np.linalg.matrix_rank(gram, hermitian=True) - 1)


def _student(value: Number, variance: Number, freedom: Number) -> Estimate:
    if freedom < 1 or variance < 1e-18:
        return Estimate(float(value))
    half = stdtrit(freedom, 0.975) * np.sqrt(variance)
    return Estimate(float(value), float(value - half), float(value + half))
