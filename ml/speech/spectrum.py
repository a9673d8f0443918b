"""The model's input: power spectra of fixed windows."""

import numpy as np
import scipy.fft

from ml.arrays import Floats
from ml.clock import SAMPLES_PER_FRAME

WINDOW_FRAMES = 256  # 10.24 s
WINDOW_SAMPLES = WINDOW_FRAMES * SAMPLES_PER_FRAME
FFT_SIZE = 400  # Whisper's 25 ms
HOP = 160  # and its 10 ms

_HANN = np.hanning(FFT_SIZE + 1)[:-1].astype(np.float32)


def power_spectrum(samples: Floats) -> Floats:
    """(samples,) -> (samples / HOP, FFT_SIZE / 2 + 1)"""
    padded = np.pad(samples, (FFT_SIZE - HOP) // 2, mode="reflect")
    slices = np.lib.stride_tricks.sliding_window_view(padded, FFT_SIZE)[::HOP]
    spectrum = scipy.fft.rfft(slices * _HANN)
    return np.asarray(spectrum.real**2 + spectrum.imag**2)
