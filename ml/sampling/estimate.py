"""A stratified ratio estimate, with an interval that holds when errors are rare.

The usual normal interval shrinks to nothing in a sample with no errors. Here each stratum's
proportions are redrawn from their counts (the Bayesian bootstrap), and each limit allows for half
an answer more of the most damaging kind. For one proportion that is Jeffreys' interval.
"""

from collections.abc import Callable
from enum import IntEnum

import numpy as np

from ml.arrays import Floats
from ml.statistics import Estimate

_DRAWS = 2000


class Heard(IntEnum):
    """The columns of a table of counts, which has a row for each stratum."""

    FEMALE = 0
    MALE = 1
    OTHER_SPEECH = 2  # both at once, or a child
    NONE = 3
    UNKNOWN = 4


def corrected_share(seconds: Floats, counts: Floats) -> Estimate | None:
    """`seconds` is each stratum's length. None if no woman or man was heard."""

    def share(totals: Floats) -> Floats:
        female, male = totals[..., Heard.FEMALE], totals[..., Heard.MALE]
        return female / np.maximum(female + male, 1e-12)

    if not counts[:, [Heard.FEMALE, Heard.MALE]].any():
        return None
    return _estimate(share, seconds, counts, lowers=Heard.MALE, raises=Heard.FEMALE)


def corrected_speaking_time(seconds: Floats, counts: Floats) -> Estimate:
    """Women's and men's together."""

    def spoken(totals: Floats) -> Floats:
        return totals[..., Heard.FEMALE] + totals[..., Heard.MALE]

    return _estimate(spoken, seconds, counts, lowers=Heard.NONE, raises=Heard.FEMALE)


def _estimate(
    statistic: Callable[[Floats], Floats],
    seconds: Floats,
    counts: Floats,
    lowers: Heard,
    raises: Heard,
) -> Estimate:
    seconds, counts = seconds[seconds > 0], counts[seconds > 0].astype(float)
    # A stratum with no answers at all, as a part of a sample may have, could hold anything.
    counts[:, Heard.UNKNOWN] += counts.sum(axis=1) == 0
    known = counts[:, : Heard.UNKNOWN]

    def of(table: Floats) -> Floats:
        proportions = table / np.maximum(table.sum(axis=-1, keepdims=True), 1e-300)
        return statistic(np.einsum("s,...sk->...k", seconds, proportions))

    def limit(answer: Heard, quantile: float) -> float:
        # "Can't tell" answers are taken to be whatever moves this limit outwards.
        table = known.copy()
        table[:, answer] += counts[:, Heard.UNKNOWN]
        one_more = np.repeat(table[None], len(table), axis=0)
        one_more[:, :, answer] += np.eye(len(table)) / 2
        worst = one_more[np.abs(of(one_more) - of(table)).argmax()]
        redrawn = np.random.default_rng(0).standard_gamma(worst, (_DRAWS, *worst.shape))
        return float(np.quantile(of(redrawn), quantile))

    value = float(of(known))  # here they are taken to be like their stratum's other answers
    return Estimate(value, min(value, limit(lowers, 0.025)), max(value, limit(raises, 0.975)))
