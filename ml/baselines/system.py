"""The papers' systems behind the common interface."""

from concurrent.futures import Executor
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from ml.baselines.blocks import BLOCK_FRAMES
from ml.speech.segmenter import Segmenter
from ml.speech.system import System

if TYPE_CHECKING:
    from ml.speech.runtime import WindowModel
    from ml.speech.windows import WindowRunner

# Windows advance by nine whole blocks, and each takes over from the last at a block's edge.
_HANDOVER = (np.arange(40) >= BLOCK_FRAMES).astype(np.float32)

# The models have decided already: gender is only masked by the speech frames.
MASKING = Segmenter(
    speech_threshold=0,
    shortest_speech=0,
    weakest_speech=0,
    song_penalty=0,
    change_cost=0,
    equation_2=True,
)


class PaperSystem(System):
    groups_voices = False  # the papers do not

    @cached_property
    def model(self) -> WindowModel:
        from ml.baselines.model import PaperModel  # which loads torch

        return PaperModel.load(self.weights).run

    def runner(self, pool: Executor, backlog: int) -> WindowRunner:
        from ml.speech.windows import WindowRunner  # which loads SciPy's FFT

        return WindowRunner(self.window_model(), pool, backlog, _HANDOVER)
