"""Speaker changes by the Bayesian information criterion (Chen and Gopalakrishnan 1998)."""

import numpy as np

from ml.arrays import Floats

SHORTEST = 48  # vectors on each side of a change; fewer give no usable covariance
PENALTY = 2.0  # the textbook's 1 cuts turns into pieces too short to label


def changes(vectors: Floats, every: int = 1) -> list[int]:
    """Where two Gaussians explain the vectors better than one. Only multiples of `every`."""
    count, size = vectors.shape
    cuts = np.arange(0, count - SHORTEST + 1, every)
    cuts = cuts[cuts >= SHORTEST]
    if not len(cuts):
        return []
    centred = (vectors - vectors.mean(axis=0)).astype(float)
    sums, squares = centred.cumsum(axis=0), (centred[:, :, None] * centred[:, None]).cumsum(axis=0)
    gain = (
        _cost(np.array([count]), sums[-1:], squares[-1:])
        - _cost(cuts, sums[cuts - 1], squares[cuts - 1])
        - _cost(count - cuts, sums[-1] - sums[cuts - 1], squares[-1] - squares[cuts - 1])
    )
    parameters = size + size * (size + 1) / 2
    if gain.max() <= PENALTY * parameters / 2 * np.log(count):
        return []
    cut = int(cuts[gain.argmax()])
    return [*changes(vectors[:cut], every), cut, *(cut + c for c in changes(vectors[cut:], every))]


def _cost(counts: Floats, sums: Floats, squares: Floats) -> Floats:
    """The negative log-likelihood under the best Gaussian, less what cancels out."""
    means = sums / counts[:, None]
    covariances = squares / counts[:, None, None] - means[:, :, None] * means[:, None]
    return counts / 2 * np.linalg.slogdet(covariances + 1e-6 * np.eye(means.shape[1]))[1]
