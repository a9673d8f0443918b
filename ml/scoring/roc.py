"""Scores that need a system's probabilities. Frames are counted by score, so films pool."""

from dataclasses import dataclass, field

import numpy as np

from ml.arrays import Floats, Integers, Mask
from ml.scoring.confusion import mean_of_all, ratio

_BINS_PER_UNIT = 6
_HALF = 64


@dataclass(frozen=True)
class Roc:
    """Row 0 counts the negative frames and row 1 the positive, in bins of rising log-odds."""

    counts: Integers = field(default_factory=lambda: np.zeros((2, 2 * _HALF), int))

    @classmethod
    def of(cls, log_odds: Floats, negative: Mask, positive: Mask) -> Roc:
        bins = (
            np.clip(np.ceil(log_odds * _BINS_PER_UNIT) - 1, -_HALF, _HALF - 1).astype(int) + _HALF
        )
        return cls(
            np.stack([np.bincount(bins[m], minlength=2 * _HALF) for m in (negative, positive)])
        )

    def __add__(self, other: Roc) -> Roc:
        return Roc(self.counts + other.counts)

    @property
    def curve(self) -> Floats | None:
        """False and true positive rates, from (0, 0) to (1, 1). It needs frames of both kinds."""
        totals = self.counts.sum(axis=1, keepdims=True)
        if not totals.all():
            return None
        return np.pad(self.counts[:, ::-1].cumsum(axis=1), ((0, 0), (1, 0))) / totals

    @property
    def area(self) -> float | None:
        curve = self.curve
        return None if curve is None else float(np.trapezoid(curve[1], curve[0]))

    @property
    def equal_error_rate(self) -> float | None:
        curve = self.curve
        return None if curve is None else float(np.interp(1, curve.sum(axis=0), curve[0]))

    @property
    def uwa(self) -> float | None:
        """Deciding at even odds."""
        negative, positive = self.counts.tolist()
        right = (sum(negative[:_HALF]), sum(negative)), (sum(positive[_HALF:]), sum(positive))
        return mean_of_all([ratio(*pair) for pair in right])
