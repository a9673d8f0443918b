"""The one definition of the network: Whisper's frozen encoder, and our head on top of it.

Convolutions are written as matrix products, because those are what runs fast in 8 bits.
"""

import os
from collections.abc import Sequence
from pathlib import Path

import librosa
import torch
from safetensors import safe_open
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

from ml import hub
from ml.clock import SAMPLE_RATE
from ml.errors import InputError
from ml.hashes import sha256_of
from ml.speech.spectrum import FFT_SIZE, WINDOW_FRAMES
from ml.speech.system_file import SystemFile
from ml.translation import gettext

ENCODER_REPOSITORY = "openai/whisper-tiny"
ENCODER_REVISION = "169d4a4341b33bc18d8881c4b69c2e104e1cc0af"
ENCODER_SHA256 = "7ebd0e69e78190ffe1438491fa05cc1f5c1aa3a4c4db3bc1723adbb551ea2395"

MELS = 80
WIDTH = 384
ATTENTION_HEADS = 6
LAYERS = 4
FEATURES = LAYERS * WIDTH
NONE, FEMALE, MALE, SINGING, CHILD = range(5)  # among a head's outputs
COLUMNS = ("speech", "singing", "female", "child", "repetition")


class Encoder(nn.Module):
    """(batch, 4 * frames, bins) power spectra -> (batch, frames, FEATURES)"""

    mel_filters: Tensor
    positions: Tensor

    def __init__(self) -> None:
        super().__init__()
        filters = librosa.filters.mel(sr=SAMPLE_RATE, n_fft=FFT_SIZE, n_mels=MELS)
        self.register_buffer("mel_filters", torch.from_numpy(filters.T.copy()), persistent=False)
        self.register_buffer("positions", torch.zeros(2 * WINDOW_FRAMES, WIDTH))
        self.conv1 = nn.Linear(3 * MELS, WIDTH)
        self.conv2 = nn.Linear(3 * WIDTH, WIDTH)
        self.layers = nn.ModuleList(_Layer() for _ in range(LAYERS))

    @classmethod
    def pretrained(cls) -> Encoder:
        with safe_open(_encoder_file(), "pt") as file:
            names = [name for name in file.keys() if name.startswith("model.encoder.")]  # noqa: SIM118
            stored = {name.removeprefix("model.encoder."): file.get_tensor(name) for name in names}
        stored["positions"] = stored["embed_positions.weight"][: 2 * WINDOW_FRAMES]
        for name in ("conv1.weight", "conv2.weight"):
            stored[name] = stored[name].transpose(1, 2).flatten(1)
        for attention in (f"layers.{layer}.self_attn" for layer in range(LAYERS)):
            stored[f"{attention}.k_proj.bias"] = torch.zeros(WIDTH)
            for kind in ("weight", "bias"):
                parts = [stored[f"{attention}.{part}_proj.{kind}"] for part in "qkv"]
                stored[f"{attention}.qkv.{kind}"] = torch.cat(parts)
        encoder = cls()
        encoder.load_state_dict({name: stored[name] for name in encoder.state_dict()})
        return encoder.requires_grad_(False).eval()

    def forward(self, power: Tensor) -> Tensor:
        return self.from_log_mel(self.log_mel(power))

    def log_mel(self, power: Tensor) -> Tensor:
        mel = power @ self.mel_filters
        # Relative to the window's own level, so that loudness changes nothing.
        relative = mel / (mel.mean(dim=(1, 2), keepdim=True) + 1e-20)
        return (torch.log10(relative + 1e-6) + 2.7) / 4  # about the range that Whisper saw

    def from_log_mel(self, log_mel: Tensor) -> Tensor:
        x = functional.gelu(self.conv1(_with_neighbours(log_mel)))
        x = functional.gelu(self.conv2(_with_neighbours(x, stride=2))) + self.positions
        outputs = []
        for index, layer in enumerate(self.layers):
            x = layer(x)
            if index == 0:  # from 20 to 40 ms a step: half the work for nearly the same accuracy
                x = _halved(x)
            outputs.append(functional.layer_norm(x, (WIDTH,)))
        return torch.cat(outputs, dim=-1)


class _Layer(nn.Module):
    """Named as in Whisper's checkpoint."""

    def __init__(self) -> None:
        super().__init__()
        self.self_attn_layer_norm = nn.LayerNorm(WIDTH)
        self.self_attn = nn.ModuleDict(
            {"qkv": nn.Linear(WIDTH, 3 * WIDTH), "out_proj": nn.Linear(WIDTH, WIDTH)}
        )
        self.final_layer_norm = nn.LayerNorm(WIDTH)
        self.fc1 = nn.Linear(WIDTH, 4 * WIDTH)
        self.fc2 = nn.Linear(4 * WIDTH, WIDTH)

    def forward(self, x: Tensor) -> Tensor:
        projected = self.self_attn["qkv"](self.self_attn_layer_norm(x))
        by_head = projected.reshape(x.shape[0], x.shape[1], 3, ATTENTION_HEADS, -1)
        attended = functional.scaled_dot_product_attention(*by_head.permute(2, 0, 3, 1, 4).unbind())
        x = x + self.self_attn["out_proj"](attended.transpose(1, 2).flatten(2))
        return x + self.fc2(functional.gelu(self.fc1(self.final_layer_norm(x))))


class _Convolutions(nn.Module):
    """(batch, frames, FEATURES) -> (batch, frames, outputs)"""

    def __init__(self, width: int, dilations: Sequence[int], outputs: int) -> None:
        super().__init__()
        self.dilations = dilations
        self.project = nn.Linear(FEATURES, width)
        self.norms = nn.ModuleList(nn.LayerNorm(width) for _ in dilations)
        self.convs = nn.ModuleList(nn.Linear(3 * width, width) for _ in dilations)
        self.classify = nn.Linear(width, outputs)

    def forward(self, features: Tensor) -> Tensor:
        x = functional.gelu(self.project(features))
        for dilation, norm, conv in zip(self.dilations, self.norms, self.convs, strict=True):
            x = x + functional.gelu(conv(_with_neighbours(norm(x), dilation)))
        return self.classify(x).float()


class Head(_Convolutions):
    """Features -> scores for NONE, FEMALE, MALE and SINGING, then the log-odds of a CHILD.

    Age has a branch of its own, which the heads of version 0.1.0 lack.
    """

    mean: Tensor
    scale: Tensor

    def __init__(self, hears_age: bool = True) -> None:
        super().__init__(128, (1, 2, 4, 8, 16, 32), outputs=4)
        self.register_buffer("mean", torch.zeros(FEATURES))
        self.register_buffer("scale", torch.ones(FEATURES))
        self.age = _Convolutions(32, (1, 3, 9, 18), outputs=1) if hears_age else None

    @classmethod
    def load(cls, path: Path) -> Head:
        head = cls(hears_age="child" in SystemFile.read(path).columns)
        head.load_state_dict(load_file(path))
        return head.eval()

    def forward(self, features: Tensor) -> Tensor:
        # Training drops features for a whole scene, so that no few of them come to decide.
        scale = functional.dropout(self.scale.expand(features.shape[0], 1, -1), 0.2, self.training)
        x = (features - self.mean.to(features.dtype)) * scale.to(features.dtype)
        scores = super().forward(x)
        return torch.cat([scores, self.age(x)], dim=-1) if self.age else scores


class Network(nn.Module):
    """Power spectra -> the log-odds of these columns of `Frames`"""

    def __init__(self, encoder: Encoder, head: Head, columns: Sequence[str]) -> None:
        super().__init__()
        self.encoder = encoder
        self.head = head
        self.columns = columns

    def forward(self, power: Tensor) -> Tensor:
        log_mel = self.encoder.log_mel(power)
        found = log_odds(self.head(self.encoder.from_log_mel(log_mel)))
        found["repetition"] = repetition(log_mel).expand_as(found["speech"])
        return torch.stack([found[name] for name in self.columns], dim=-1)


def pretrained(head: Path | None = None) -> nn.Module:
    """The whole network or, without a head, the encoder alone."""
    if head is None:
        return Encoder.pretrained()
    return Network(Encoder.pretrained(), Head.load(head), SystemFile.read(head).columns)


def log_odds(scores: Tensor) -> dict[str, Tensor]:
    none, female, male, singing, *child = scores.unbind(dim=-1)
    speech = _either(female, male)
    columns = speech - _either(none, singing), singing - _either(none, speech), female - male
    return dict(zip(COLUMNS, (*columns, *child), strict=False))


def repetition(log_mel: Tensor) -> Tensor:
    """(batch, 1) log-odds that a loud loop plays: the window's onsets match their own echo."""
    steps = 2 * WINDOW_FRAMES
    coarse = _halved(_halved(log_mel).transpose(1, 2))  # (batch, bands, steps of 20 ms)
    onsets = (coarse - coarse.roll(1, dims=2)).relu()
    onsets = onsets - onsets.mean(dim=2, keepdim=True)
    products = onsets.transpose(1, 2) @ onsets
    # With one more to a row, each diagonal of the products becomes a column.
    by_lag = products.flatten(1)[:, :-1].reshape(-1, steps - 1, steps + 1).sum(dim=1)
    peak = by_lag[:, 40 : steps // 2].amax(dim=1, keepdim=True)  # 0.8 to 5.1 s
    return 40 * (peak / (by_lag[:, :1] + 1e-6) - 0.22)


def _halved(x: Tensor) -> Tensor:
    return (x[:, ::2] + x[:, 1::2]) / 2


def _either(one: Tensor, other: Tensor) -> Tensor:
    return torch.stack([one, other]).logsumexp(dim=0)


def _with_neighbours(x: Tensor, distance: int = 1, stride: int = 1) -> Tensor:
    """Each step joined with the steps `distance` before and after it."""
    padded = functional.pad(x, (0, 0, distance, distance))
    before, after = padded[:, : -2 * distance : stride], padded[:, 2 * distance :: stride]
    return torch.cat([before, x[:, ::stride], after], dim=-1)


def _encoder_file() -> Path:
    try:
        name, own = "model.safetensors", os.environ.get("MEDIAGENDER_ENCODER")
        path = Path(own or hub.fetch(ENCODER_REPOSITORY, ENCODER_REVISION, name), name)
        digest = sha256_of(path)
    except OSError as error:
        text = gettext(
            "The speech encoder ({name}) could not be fetched: {error}\nConnect to the internet, "
            "or set MEDIAGENDER_ENCODER to a folder with its model.safetensors."
        )
        raise InputError(text.format(name=ENCODER_REPOSITORY, error=error)) from error
    if digest != ENCODER_SHA256:
        text = gettext("{path} is not {name} at revision {revision}.")
        raise InputError(text.format(path=path, name=ENCODER_REPOSITORY, revision=ENCODER_REVISION))
    return path
