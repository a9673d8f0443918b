"""Estimates over films, with the film as the unit and 95% intervals.

The intervals cover variation between films. They say nothing of measurement error.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import ndtri, stdtrit

from ml.arrays import Floats, Mask

type Number = float | np.floating


class Estimate(NamedTuple):
    value: float
    low: float | None = None  # too few films, or no variation among them, give no interval
    high: float | None = None

    def within(self, lowest: float, highest: float) -> Estimate:
        if self.low is None or self.high is None:
            return self
        return Estimate(self.value, max(self.low, lowest), min(self.high, highest))


def mean(values: Floats) -> Estimate:
    count = len(values)
    return _student(values.mean(), values.var(ddof=1) / count if count > 1 else 0, count - 1)


def pooled_ratio(parts: Floats, wholes: Floats) -> Estimate:
    """The sum of the parts over the sum of the wholes, with a jackknife interval."""
    value = parts.sum() / wholes.sum()
    if np.count_nonzero(wholes) < 2:
        return Estimate(float(value))
    return jackknife(value, (parts.sum() - parts) / (wholes.sum() - wholes))


def jackknife(value: Number, without_each: Floats) -> Estimate:
    """From the value over all films, and the values that leave out one film at a time."""
    freedom = len(without_each) - 1
    return _student(value, freedom * without_each.var(), freedom)


def proportion(hits: Mask) -> Estimate:
    """With Wilson's interval, which holds near 0 and 1."""
    count, value, z = len(hits), float(hits.mean()), float(ndtri(0.975))
    middle = value + z**2 / (2 * count)
    half = z * float(np.sqrt(value * (1 - value) / count + z**2 / (4 * count**2)))
    return Estimate(
        value, *((middle + side * half) / (1 + z**2 / count) for side in (-1, 1))
    ).within(0, 1)


def difference(first: Floats, second: Floats) -> Estimate:
    """Of two independent groups' means, with Welch's interval."""
    value = first.mean() - second.mean()
    if min(len(first), len(second)) < 2:
        return Estimate(float(value))
    variances = np.array([group.var(ddof=1) / len(group) for group in (first, second)])
    spread = (variances**2 / np.array([len(first) - 1, len(second) - 1])).sum()
    return _student(value, variances.sum(), variances.sum() ** 2 / spread if spread else 0)


def slope(x: Floats, y: Floats, controls: Floats | None = None) -> Estimate | None:
    """Least squares with an HC3 interval, which allows unequal spread.

    `controls` is (films, columns). None where x does not vary once they are held constant.
    """
    others = np.column_stack([np.ones(len(x)), *([] if controls is None else controls.T)])
    gram = others.T @ others
    solver = others @ np.linalg.pinv(gram, rcond=1e-10, hermitian=True)
    x_left, y_left = (values - solver @ (others.T @ values) for values in (x - x.mean(), y))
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
