"""Forced alignment of known tokens to a CTC model's output."""

from collections.abc import Sequence

import numpy as np

from ml.arrays import Floats, Integers

BLANK = 0
ANYTHING = -1  # a token that matches any sound


def best_path(regret: Floats, tokens: Sequence[int]) -> tuple[Integers, Floats] | None:
    """For each step, its token's position (-1 for a blank) and cost. None if they cannot fit.

    `regret` is (steps, vocabulary): how far each token's log-probability is below the best.
    """
    states = np.full(2 * len(tokens) - 1, BLANK)
    states[::2] = tokens
    costs = np.where(states == ANYTHING, 0, regret[:, states])
    # A blank may be skipped, except between two tokens that are the same.
    skip = np.full(len(states), np.inf)
    skip[2::2] = np.where(states[2::2] != states[:-2:2], 0, np.inf)

    total = np.full(len(states), np.inf)
    total[0] = costs[0, 0]
    moves = np.zeros(costs.shape, np.int8)
    for step in range(1, len(costs)):
        padded = np.concatenate([[np.inf, np.inf], total])
        options = np.stack([total, padded[1:-1], padded[:-2] + skip])
        moves[step] = options.argmin(axis=0)
        total = options.min(axis=0) + costs[step]
    if np.isinf(total[-1]):
        return None
    path = np.full(len(costs), len(states) - 1)
    for step in range(len(costs) - 1, 0, -1):
        path[step - 1] = path[step] - moves[step, path[step]]
    return np.where(path % 2, -1, path // 2), costs[np.arange(len(costs)), path]
