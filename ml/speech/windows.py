"""Cuts a stream into overlapping windows, and joins the model's answers again."""

from collections import deque
from collections.abc import Callable
from concurrent.futures import Executor, Future

import numpy as np

from ml.arrays import Floats
from ml.clock import SAMPLES_PER_FRAME
from ml.speech.frames import Frames
from ml.speech.spectrum import WINDOW_FRAMES, WINDOW_SAMPLES

SILENCE = 1e-6  # -120 dB: below the last bit of 20-bit audio

# A frame counts for less the nearer it is to its window's edge, where context is missing.
FADE_IN = 0.5 - 0.5 * np.cos(np.linspace(0, np.pi, 32, dtype=np.float32))


class WindowRunner:
    """Runs a model over one channel. Windows run on `pool`, at most `backlog` of them waiting.

    `handover` is a window's weight in each of the frames that it shares with the one before.
    """

    def __init__(
        self,
        model: Callable[[Floats], Floats],
        pool: Executor,
        backlog: int,
        handover: Floats = FADE_IN,
    ) -> None:
        self._model = model
        self._pool = pool
        self._backlog = backlog
        self._handover = handover[:, None]
        self._overlap = len(handover)
        self._waiting: Floats = np.zeros(0, np.float32)
        self._sample_count = 0
        self._running: deque[Future[Floats]] = deque()
        self._done: list[Floats] = []

    def feed(self, samples: Floats) -> None:
        self._sample_count += len(samples)
        self._waiting = np.concatenate([self._waiting, samples])
        while len(self._waiting) >= WINDOW_SAMPLES:
            self._submit(self._waiting[:WINDOW_SAMPLES])
            self._waiting = self._waiting[(WINDOW_FRAMES - self._overlap) * SAMPLES_PER_FRAME :]

    def finish(self) -> Frames:
        self._submit(np.pad(self._waiting, (0, WINDOW_SAMPLES - len(self._waiting))))
        while self._running:
            self._collect()
        log_odds = np.concatenate(self._done)[: self._sample_count // SAMPLES_PER_FRAME]
        return Frames(log_odds).rounded()

    def _submit(self, window: Floats) -> None:
        self._running.append(self._pool.submit(self._run, window))
        if len(self._running) > self._backlog:
            self._collect()

    def _run(self, window: Floats) -> Floats:
        silent = Frames.silent(WINDOW_FRAMES).log_odds
        audible = np.abs(window).reshape(WINDOW_FRAMES, -1).max(axis=1) > SILENCE
        if not audible.any():
            return silent
        # Digital silence is never a voice, whatever the model makes of its surroundings.
        return np.where(audible[:, None], self._model(window), silent)

    def _collect(self) -> None:
        log_odds = self._running.popleft().result()
        if self._done:
            shared = self._done[-1][-self._overlap :]
            shared += (log_odds[: self._overlap] - shared) * self._handover
            log_odds = log_odds[self._overlap :]
        self._done.append(log_odds)
