"""CAM++ (Wang et al. 2023, arXiv 2303.00332), for inference only.

It is laid out for an 8-bit graph: batch norms are folded into the weights before them, and the
time-delay layers are matrix products over (clips, frames, channels).
"""

from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn.functional import pad, relu

BLOCKS = ((12, 1), (24, 2), (16, 2))  # each dense block's layers, and their dilation
SECTION = 100  # frames of 20 ms that share a mask


class Weights:
    """The makers' tensors whose names start with `prefix`."""

    def __init__(self, tensors: dict[str, Tensor], prefix: str = "") -> None:
        self._tensors = tensors
        self._prefix = prefix

    def __truediv__(self, name: str) -> Weights:
        return Weights(self._tensors, f"{self._prefix}{name}.")

    def __getitem__(self, name: str) -> Tensor:
        return self._tensors[self._prefix + name]

    def get(self, name: str, default: float) -> Tensor:
        return self._tensors.get(self._prefix + name, torch.tensor(default))

    def scale_and_shift(self) -> tuple[Tensor, Tensor]:
        """What a batch norm comes down to."""
        scale = self.get("weight", 1.0) / (self["running_var"] + 1e-5).sqrt()
        return scale, self.get("bias", 0.0) - self["running_mean"] * scale


def linear(weights: Weights, norm: Weights | None = None) -> nn.Linear:
    """A convolution over time, as a product with its taps side by side."""
    matrix = weights["weight"].transpose(1, 2).flatten(1)
    scale, shift = norm.scale_and_shift() if norm else (torch.ones(1), weights.get("bias", 0.0))
    outputs, inputs = matrix.shape
    layer = nn.Linear(inputs, outputs, bias=bool(shift.any()))
    layer.weight.data = matrix * scale[:, None]
    if layer.bias is not None:
        layer.bias.data = shift
    return layer


def convolution(weights: Weights, norm: Weights, stride: int = 1) -> nn.Conv2d:
    """Over (clips, channels, bands, frames). The stride thins the bands only."""
    outputs, inputs, size, _ = weights["weight"].shape
    scale, shift = norm.scale_and_shift()
    layer = nn.Conv2d(inputs, outputs, size, (stride, 1), padding=size // 2)
    layer.load_state_dict({"weight": weights["weight"] * scale.view(-1, 1, 1, 1), "bias": shift})
    return layer


class Activation(nn.Module):
    """A batch norm that follows no product of its own, and a ReLU."""

    def __init__(self, weights: Weights) -> None:
        super().__init__()
        self.scale, self.shift = map(nn.Buffer, (weights / "batchnorm").scale_and_shift())

    def forward(self, x: Tensor) -> Tensor:
        return relu(x * self.scale + self.shift)


class Residual(nn.Module):
    def __init__(self, weights: Weights, stride: int) -> None:
        super().__init__()
        self.first = convolution(weights / "conv1", weights / "bn1", stride)
        self.second = convolution(weights / "conv2", weights / "bn2")
        self.shortcut: nn.Module = nn.Identity()
        if stride > 1:
            self.shortcut = convolution(weights / "shortcut.0", weights / "shortcut.1", stride)

    def forward(self, x: Tensor) -> Tensor:
        return relu(self.second(relu(self.first(x))) + self.shortcut(x))


class DenseLayer(nn.Module):
    """Adds 32 channels, masked by what the whole clip and the frame's section sound like."""

    def __init__(self, weights: Weights, dilation: int) -> None:
        super().__init__()
        self.dilation = dilation
        self.activation = Activation(weights / "nonlinear1")
        self.bottleneck = linear(weights / "linear1", weights / "nonlinear2.batchnorm")
        self.delay = linear(weights / "cam_layer.linear_local")
        self.mask = nn.Sequential(
            linear(weights / "cam_layer.linear1"),
            nn.ReLU(),
            linear(weights / "cam_layer.linear2"),
            nn.Sigmoid(),
        )

    def forward(self, x: Tensor, pooling: Tensor, section: Tensor) -> Tensor:
        narrow = relu(self.bottleneck(self.activation(x)))
        padded = pad(narrow, (0, 0, self.dilation, self.dilation))
        reach = 2 * self.dilation
        taps = torch.cat([padded[:, :-reach], narrow, padded[:, reach:]], dim=2)
        mask = self.mask(pooling @ narrow).index_select(1, section)
        return torch.cat([x, self.delay(taps) * mask], dim=2)


class DenseBlock(nn.Module):
    def __init__(self, weights: Weights, number: int, layers: int, dilation: int) -> None:
        super().__init__()
        self.layers = nn.ModuleList(
            DenseLayer(weights / f"block{number}.tdnnd{n + 1}", dilation) for n in range(layers)
        )
        transit = weights / f"transit{number}"
        self.halve = nn.Sequential(Activation(transit / "nonlinear"), linear(transit / "linear"))

    def forward(self, x: Tensor, pooling: Tensor, section: Tensor) -> Tensor:
        for layer in self.layers:
            x = layer(x, pooling, section)
        return self.halve(x)


class SpeakerNetwork(nn.Module):
    def __init__(self, path: Path) -> None:
        super().__init__()
        # With weights_only, the file can hold nothing that runs.
        weights = Weights(torch.load(path, map_location="cpu", weights_only=True))
        front, body = weights / "head", weights / "xvector"
        self.front = nn.Sequential(
            convolution(front / "conv1", front / "bn1"),
            nn.ReLU(),
            Residual(front / "layer1.0", stride=2),
            Residual(front / "layer1.1", stride=1),
            Residual(front / "layer2.0", stride=2),
            Residual(front / "layer2.1", stride=1),
            convolution(front / "conv2", front / "bn2", stride=2),
            nn.ReLU(),
        )
        self.delay = linear(body / "tdnn.linear", body / "tdnn.nonlinear.batchnorm")
        self.blocks = nn.ModuleList(DenseBlock(body, n + 1, *b) for n, b in enumerate(BLOCKS))
        self.activation = Activation(body / "out_nonlinear")
        self.embed = linear(body / "dense.linear", body / "dense.nonlinear.batchnorm")

    def forward(self, banks: Tensor) -> Tensor:
        """(clips, frames of 10 ms, 80) -> (clips, 192)"""
        x = self.front(banks.transpose(1, 2)[:, None]).flatten(1, 2).transpose(1, 2)
        x = pad(x, (0, 0, 2, 2))
        taps = [x[:, tap : tap - 4 or None : 2] for tap in range(5)]
        x = relu(self.delay(torch.cat(taps, dim=2)))
        section = torch.arange(x.shape[1]) // SECTION
        inside = (section[::SECTION, None] == section).float()  # (sections, frames)
        pooling = inside / inside.sum(dim=1, keepdim=True) + 1 / inside.sum()
        for block in self.blocks:
            x = block(x, pooling, section)
        x = self.activation(x)
        return self.embed(torch.cat([x.mean(dim=1), x.std(dim=1)], dim=1))
