"""Both papers' shape: one speech detector, and a gender model beside it."""

from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_file
from torch import nn

from ml.arrays import Floats
from ml.baselines.detector import Detector
from ml.baselines.mixtures import MixtureGender
from ml.baselines.transfer import EncoderEmbedder, TransferGender
from ml.baselines.vggish import VGGish

_NEVER_SINGING = -10.0  # log-odds; neither paper has that class


class PaperModel(nn.Module):
    def __init__(self, detector: Detector, gender: MixtureGender | TransferGender) -> None:
        super().__init__()
        self.detector = detector
        self.gender = gender

    @classmethod
    def load(cls, path: Path) -> PaperModel:
        """The names of the weights say which parts the file holds."""
        weights = load_file(path)
        gender: MixtureGender | TransferGender
        if "gender.means" in weights:
            gender = MixtureGender()
        else:
            own_embedder = any(name.startswith("gender.embedder.") for name in weights)
            gender = TransferGender(VGGish() if own_embedder else EncoderEmbedder())
        model = cls(Detector(), gender)
        model.load_state_dict(weights)
        torch.set_num_threads(1)  # each core has a window of its own
        return model.eval()

    @torch.inference_mode()
    def run(self, window: Floats) -> Floats:
        """The three log-odds of `Frames`."""
        speech = self.detector.speech(window)
        female = self.gender.female(window, speech > 0)
        return np.column_stack([speech, np.full_like(speech, _NEVER_SINGING), female])
