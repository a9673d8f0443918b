"""Kumar et al.'s gender model: two Gaussian mixtures over the MFCCs of one speaker's chunk."""

from itertools import pairwise

import librosa
import numpy as np
import torch
from torch import Tensor, nn

from ml.arrays import Floats, Mask, runs
from ml.baselines.bic import changes
from ml.baselines.detector import STEPS_PER_FRAME
from ml.clock import SAMPLE_RATE
from ml.speech.spectrum import FFT_SIZE, power_spectrum

COEFFICIENTS = 13
COMPONENTS = 100

# Kaldi's bands, for the 8 kHz audio of Hebbar et al.'s baseline B1.
_MEL_FILTERS = librosa.filters.mel(sr=SAMPLE_RATE, n_fft=FFT_SIZE, n_mels=23, fmax=4000, htk=True)


class MixtureGender(nn.Module):
    """Diagonal mixtures, the women's first. (steps, COEFFICIENTS) -> (steps, 2) log-likelihoods"""

    weights: Tensor
    means: Tensor
    variances: Tensor

    def __init__(self) -> None:
        super().__init__()
        self.register_buffer("weights", torch.ones(2, COMPONENTS))
        self.register_buffer("means", torch.zeros(2, COMPONENTS, COEFFICIENTS))
        self.register_buffer("variances", torch.ones(2, COMPONENTS, COEFFICIENTS))

    def forward(self, mfccs: Tensor) -> Tensor:
        distances = (mfccs[:, None, None] - self.means).square() / self.variances
        densities = -0.5 * (distances + (2 * torch.pi * self.variances).log()).sum(dim=-1)
        return (densities + self.weights.log()).logsumexp(dim=-1)

    def female(self, window: Floats, speech: Mask) -> Floats:
        """Each frame gets its chunk's mean log-likelihood ratio: equation 1.

        What lies between the speech is labelled too, for scoring on a reference's speech.
        """
        mfccs = mfccs_of(window)
        ratios = np.zeros(len(mfccs), np.float32)
        stepwise = speech.repeat(STEPS_PER_FRAME)
        for start, stop in runs(stepwise) + runs(~stepwise):
            cuts = [start + cut for cut in changes(mfccs[start:stop], STEPS_PER_FRAME)]
            for first, last in pairwise([start, *cuts, stop]):
                women, men = self(torch.from_numpy(centred(mfccs[first:last]))).mean(dim=0)
                ratios[first:last] = float(women - men)
        return ratios[::STEPS_PER_FRAME]


def mfccs_of(window: Floats) -> Floats:
    """(steps, COEFFICIENTS), a step every 10 ms"""
    mel = _MEL_FILTERS @ power_spectrum(window).T
    decibels = librosa.power_to_db(mel, ref=np.max, amin=1e-20)
    return np.asarray(librosa.feature.mfcc(S=decibels, n_mfcc=COEFFICIENTS).T)


def centred(chunk: Floats) -> Floats:
    """Cepstral mean normalisation, which takes out loudness and the microphone."""
    return np.asarray(chunk - chunk.mean(axis=0))
