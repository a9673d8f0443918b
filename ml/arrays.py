"""Array types, and the few operations on runs of frames that many modules need."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Integers = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]


def runs(mask: Mask) -> list[tuple[int, int]]:
    """The [start, stop) of each unbroken run of True."""
    edges = np.flatnonzero(np.diff(mask, prepend=False, append=False)).tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))


def close_gaps(mask: Mask, shorter_than: float) -> Mask:
    """Fill the short gaps between runs; the two ends are not gaps."""
    closed = mask.copy()
    for start, stop in runs(~mask):
        if stop - start < shorter_than and start > 0 and stop < len(mask):
            closed[start:stop] = True
    return closed


def drop_runs(mask: Mask, shorter_than: float) -> Mask:
    kept = mask.copy()
    for start, stop in runs(mask):
        if stop - start < shorter_than:
            kept[start:stop] = False
    return kept


def fitted(mask: Mask, length: int, later_by: int = 0, fill: bool = False) -> Mask:
    """Moved, and then cut or padded to `length`."""
    moved = np.full(length, fill)
    kept = mask[max(0, -later_by) : max(0, length - later_by)]
    moved[max(0, later_by) :][: len(kept)] = kept
    return moved


def moving_sum(values: Floats | Mask, reach: int) -> Floats:
    """For each position, the sum of the values at most `reach` positions away."""
    total = np.cumsum(np.pad(values, (reach + 1, reach)), dtype=np.float64)
    return total[2 * reach + 1 :] - total[: len(values)]


def correlations(signal: Floats, reference: Floats, reach: int) -> Floats:
    """How well `signal` fits `reference` if it runs late by each of -reach to reach positions.

    Both are (..., positions), about their means. A perfect fit gives 1.
    """
    size = _fft_size(signal.shape[-1] + reach + 1)
    spectra = np.fft.rfft(signal, size) * np.fft.rfft(reference, size).conj()
    products = np.fft.irfft(np.atleast_2d(spectra).sum(axis=0), size)
    scale = np.sqrt(np.square(signal).sum() * np.square(reference).sum()) + 1e-9
    return np.asarray(np.roll(products, reach)[: 2 * reach + 1] / scale)


def lagged_products(signal: Floats, references: Floats, reach: int) -> Floats:
    """(references, 2 * reach + 1): each one's dot product with `signal`, as in `correlations`."""
    size = _fft_size(len(signal) + reach + 1)
    products = np.fft.irfft(np.fft.rfft(signal, size) * np.fft.rfft(references, size).conj(), size)
    return np.hstack([products[:, size - reach :], products[:, : reach + 1]])


def _fft_size(least: int) -> int:
    step = 1 << max(0, least.bit_length() - 4)  # the FFT is quick for small multiples of this
    return -(-least // step) * step


def sigmoid(log_odds: Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(log_odds / 2)
