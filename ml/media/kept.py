"""Keeps one channel's decoded sound for a later stage, which then need not read the film again."""

import tempfile
from contextlib import suppress
from io import BufferedRandom
from pathlib import Path

import numpy as np

from ml.arrays import Floats
from ml.channels import Channel

_BYTES = np.dtype(np.float32).itemsize  # of a sample; an hour takes 230 MB


class KeptSound:
    """In a file with no name, which cannot outlive the process. Without room, nothing is kept."""

    def __init__(self, film: Path, channel: Channel | None, folder: Path) -> None:
        self.film = film
        self.channel = channel  # None if there is none to be had
        self._folder = folder
        self._file: BufferedRandom | None = None

    def add(self, channel: Channel, samples: Floats) -> None:
        if channel != self.channel:
            return
        try:
            self._file = self._file or tempfile.TemporaryFile(dir=self._folder)  # noqa: SIM115
            self._file.write(np.ascontiguousarray(samples, np.float32).data)
            self._file.flush()
        except OSError:
            self.close()

    def read(self, first: int, last: int) -> Floats:
        """Past its end is silence."""
        samples = np.zeros(last - first, np.float32)
        if self._file:
            self._file.seek(first * _BYTES)
            self._file.readinto(samples)
        return samples

    def close(self) -> None:
        if self._file:
            with suppress(OSError):  # what could not be written is tried once more
                self._file.close()
        self._file = self.channel = None
