"""The speaker model's input: Kaldi's log-mel filter banks, less their mean over the clip."""

import numpy as np
import scipy.fft

from ml.arrays import Floats
from ml.clock import SAMPLE_RATE

BANDS = 80
_LENGTH = 400  # 25 ms
_HOP = 160  # 10 ms
_FFT_SIZE = 512
_LOWEST = 20  # Hz
_PRE_EMPHASIS = 0.97
_POVEY_WINDOW = (np.hanning(_LENGTH) ** 0.85).astype(np.float32)


def _mel(hertz: Floats) -> Floats:
    return 1127 * np.log1p(hertz / 700)


def _triangles() -> Floats:
    """(FFT bins, BANDS)"""
    lowest, highest = _mel(np.array([_LOWEST, SAMPLE_RATE / 2]))
    edges, step = np.linspace(lowest, highest, BANDS + 2, retstep=True)
    bins = _mel(scipy.fft.rfftfreq(_FFT_SIZE, 1 / SAMPLE_RATE))
    return np.maximum(0, 1 - np.abs(bins[:, None] - edges[1:-1]) / step).astype(np.float32)


_TRIANGLES = _triangles()


def filter_banks(clips: Floats) -> Floats:
    """(clips, samples) -> (clips, frames, BANDS). A clip's loudness makes no difference."""
    clips = clips / np.maximum(np.abs(clips).max(axis=1, keepdims=True), 1e-9)
    frames = np.lib.stride_tricks.sliding_window_view(clips, _LENGTH, axis=1)[:, ::_HOP]
    frames = frames - frames.mean(axis=2, keepdims=True)
    frames[..., 1:] -= _PRE_EMPHASIS * frames[..., :-1]  # the window is 0 at the first sample
    spectrum = scipy.fft.rfft(frames * _POVEY_WINDOW, _FFT_SIZE)
    power = spectrum.real**2 + spectrum.imag**2
    banks = np.log(np.maximum(power @ _TRIANGLES, np.finfo(np.float32).eps))
    return banks - banks.mean(axis=1, keepdims=True)
