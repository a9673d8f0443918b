"""Hebbar et al.'s BLSTM speech detector (their section 3.1)."""

import librosa
import numpy as np
import scipy.ndimage
import soxr
import torch
from torch import Tensor, nn

from ml.arrays import Floats
from ml.clock import FRAME_RATE, SAMPLE_RATE

RATE = 8000
BANDS = 23
CONTEXT = 16  # steps of 10 ms
MEDIAN_STEPS = 55
STEPS_PER_FRAME = 100 // FRAME_RATE


class Detector(nn.Module):
    """(..., CONTEXT, BANDS) patches -> (..., 2) scores for no speech and speech"""

    def __init__(self) -> None:
        super().__init__()
        self.blstm = nn.LSTM(BANDS, 150, batch_first=True, bidirectional=True)
        self.layers = nn.Sequential(
            *(nn.Linear(300, 256), nn.ReLU()),
            *(nn.Linear(256, 128), nn.ReLU()),
            *(nn.Linear(128, 64), nn.ReLU()),
            nn.Linear(64, 2),
        )

    def forward(self, patches: Tensor) -> Tensor:
        _, (last_states, _) = self.blstm(patches.flatten(0, -3))
        scores = self.layers(torch.cat(last_states.unbind(), dim=-1))
        return scores.unflatten(0, patches.shape[:-2]).float()

    def speech(self, window: Floats) -> Floats:
        """Log-odds for each frame, after the median filter."""
        none, speech = self(torch.from_numpy(patches_of(window).copy())).numpy().T
        filtered = scipy.ndimage.median_filter(speech - none, MEDIAN_STEPS)
        return np.asarray(filtered[STEPS_PER_FRAME // 2 :: STEPS_PER_FRAME])


def patches_of(window: Floats) -> Floats:
    """(steps, CONTEXT, BANDS) log-mel patches. Each band is normalised over the window."""
    mel = librosa.feature.melspectrogram(
        y=soxr.resample(window, SAMPLE_RATE, RATE),
        sr=RATE,
        n_fft=256,
        win_length=RATE // 40,
        hop_length=RATE // 100,
        n_mels=BANDS,
    ).T[:-1]
    log_mel = np.log(mel / (mel.mean() + 1e-20) + 1e-6)
    normalised = (log_mel - log_mel.mean(axis=0)) / (log_mel.std(axis=0) + 1e-3)
    padded = np.pad(normalised, ((CONTEXT // 2, CONTEXT // 2 - 1), (0, 0)), mode="edge")
    return np.lib.stride_tricks.sliding_window_view(padded, CONTEXT, axis=0).transpose(0, 2, 1)
