"""Hebbar et al. label blocks of 0.96 s, not frames."""

import numpy as np

from ml.speech.spectrum import WINDOW_FRAMES

BLOCK_FRAMES = 24
BLOCKS = WINDOW_FRAMES // BLOCK_FRAMES  # in a window


def in_blocks(frames: np.ndarray) -> np.ndarray:
    return frames[: BLOCKS * BLOCK_FRAMES].reshape(BLOCKS, BLOCK_FRAMES, *frames.shape[1:])
