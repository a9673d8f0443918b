"""VGGish (Hershey et al. 2017) and its front end, for the public PyTorch weights."""

from pathlib import Path

import librosa
import numpy as np
import torch
from torch import Tensor, nn

from ml.arrays import Floats
from ml.clock import SAMPLE_RATE
from ml.errors import InputError
from ml.hashes import sha256_of

PUBLIC_FILE = "vggish-10086976.pth"
PUBLIC_SHA256 = "10086976245803799d9194e9a73d9b6c1549c71d1b80106f5cade5608a561f4b"
STEPS = 96
BANDS = 64
_FFT_SIZE = 512
_SLICE = 400
_HOP = 160


class VGGish(nn.Module):
    """(blocks, STEPS, BANDS) log-mel -> (blocks, 128). Named as in the public weights."""

    size = 128

    def __init__(self) -> None:
        super().__init__()
        self.features = nn.Sequential()
        channels = 1
        for stage in ((64,), (128,), (256, 256), (512, 512)):
            for width in stage:
                self.features.extend([nn.Conv2d(channels, width, 3, padding=1), nn.ReLU()])
                channels = width
            self.features.append(nn.MaxPool2d(2))
        self.embeddings = nn.Sequential(
            *(nn.Linear(channels * STEPS // 16 * BANDS // 16, 4096), nn.ReLU()),
            *(nn.Linear(4096, 4096), nn.ReLU()),
            *(nn.Linear(4096, self.size), nn.ReLU()),
        )

    @classmethod
    def load(cls, path: Path) -> VGGish:
        network = cls()
        network.load_state_dict(torch.load(path, map_location="cpu", weights_only=True))
        return network.requires_grad_(False).eval()

    @classmethod
    def pretrained(cls, path: Path) -> VGGish:
        """Refuses any other weights: a system on an untrained VGGish would not be the paper's."""
        try:
            digest = sha256_of(path)
        except OSError as error:
            raise InputError(f"{path} cannot be read: {error.strerror}.") from error
        if digest != PUBLIC_SHA256:
            raise InputError(f"{path} is not torchvggish's {PUBLIC_FILE}: its SHA-256 differs.")
        return cls.load(path)

    def forward(self, log_mel: Tensor) -> Tensor:
        # The weights come from TensorFlow, where channels are last.
        return self.embeddings(self.features(log_mel[:, None]).permute(0, 2, 3, 1).flatten(1))

    @torch.inference_mode()
    def embed(self, window: Floats) -> Floats:
        return np.asarray(self(torch.from_numpy(log_mel_blocks(window))).numpy())


def log_mel_blocks(samples: Floats) -> Floats:
    slices = librosa.util.frame(samples, frame_length=_SLICE, hop_length=_HOP, axis=0)
    magnitudes = np.abs(np.fft.rfft(slices * np.hanning(_SLICE + 1)[:-1], _FFT_SIZE))
    log_mel = np.log(magnitudes @ _mel_filters() + 0.01).astype(np.float32)
    return log_mel[: len(log_mel) // STEPS * STEPS].reshape(-1, STEPS, BANDS)


def _mel_filters() -> Floats:
    """Triangles on the mel scale itself, where librosa's are triangles in hertz."""
    bins = librosa.hz_to_mel(np.fft.rfftfreq(_FFT_SIZE, 1 / SAMPLE_RATE), htk=True)
    lowest, highest = librosa.hz_to_mel(np.array([125, 7500]), htk=True)
    edges = np.linspace(lowest, highest, BANDS + 2)
    return np.maximum(0, 1 - np.abs(bins[:, None] - edges[1:-1]) / (edges[1] - edges[0]))
