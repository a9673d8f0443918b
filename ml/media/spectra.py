"""Short-time spectra, one for each frame, and the way back to samples."""

import numpy as np

from ml.arrays import Floats
from ml.clock import SAMPLES_PER_FRAME

HOP = SAMPLES_PER_FRAME
_WINDOW = np.sqrt(np.hanning(2 * HOP + 1)[:-1]).astype(np.float32)


def to_spectra(samples: Floats) -> Floats:
    """From (rows, a whole number of frames' samples) to (rows, frames, bins), complex."""
    padded = np.pad(samples, ((0, 0), (0, HOP)))
    windows = np.lib.stride_tricks.sliding_window_view(padded, 2 * HOP, axis=1)[:, ::HOP]
    return np.asarray(np.fft.rfft(windows * _WINDOW))


def from_spectra(spectra: Floats) -> Floats:
    """From (..., frames, bins) to (..., samples). The first frame fades in."""
    windows = np.fft.irfft(spectra) * _WINDOW
    frames = windows[..., :HOP] + np.roll(windows[..., HOP:], 1, axis=-2)
    return np.asarray(frames.reshape(*frames.shape[:-2], -1))
