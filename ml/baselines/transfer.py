"""Hebbar et al.'s gender model: a small head on a frozen embedding of each 0.96 s."""

from itertools import pairwise
from typing import Protocol

import numpy as np
import torch
from torch import Tensor, nn

from ml.arrays import Floats, Mask
from ml.baselines.blocks import BLOCK_FRAMES, BLOCKS, in_blocks
from ml.speech.graphs import load_network
from ml.speech.network import FEATURES


class Embedder(Protocol):
    size: int

    def embed(self, window: Floats) -> Floats:
        """(BLOCKS, size)"""


class EncoderEmbedder:
    """The default system's encoder, averaged over each block."""

    size = FEATURES

    def __init__(self) -> None:
        self._encoder = load_network(None)

    def embed(self, window: Floats) -> Floats:
        return np.asarray(in_blocks(self._encoder(window)).mean(axis=1))


class GenderHead(nn.Sequential):
    """(..., size) embeddings -> (..., 2) scores for a woman's voice and a man's"""

    def __init__(self, size: int) -> None:
        super().__init__()
        for inputs, outputs in pairwise((size, 256, 64, 16)):
            self.extend([nn.Linear(inputs, outputs), nn.ReLU(), nn.BatchNorm1d(outputs)])
        self.append(nn.Linear(16, 2))

    def forward(self, embeddings: Tensor) -> Tensor:
        scores = super().forward(embeddings.flatten(0, -2))
        return scores.unflatten(0, embeddings.shape[:-1]).float()


class TransferGender(nn.Module):
    """An embedder that is a torch module is stored with the head."""

    def __init__(self, embedder: Embedder) -> None:
        super().__init__()
        self.embedder = embedder
        self.head = GenderHead(embedder.size)

    def female(self, window: Floats, speech: Mask) -> Floats:
        """Each frame gets its block's log-odds. The next window replaces the last few."""
        women, men = self.head(torch.from_numpy(self.embedder.embed(window))).numpy().T
        return (women - men)[np.minimum(np.arange(len(speech)) // BLOCK_FRAMES, BLOCKS - 1)]
