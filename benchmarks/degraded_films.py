"""Constructed feature films on poor tracks, analysed as a user's would be."""

import tempfile
import wave
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import scipy.signal

from benchmarks import casts
from benchmarks.bench import Bench
from ml.clock import SAMPLE_RATE
from ml.fusion.settings import FusionSettings
from ml.media.decode import read_mono
from ml.pipeline import Detection, conclude, detect
from ml.segments import Segment
from ml.speech.system import DEFAULT
from ml.training.effects import at_speed
from ml.voices.embeddings import embeddings_identity

SECONDS, SPEAKERS = 75 * 60, 48


@dataclass(frozen=True)
class Damage:
    """A transfer at the wrong speed changes the pitch, so whole voices seem the other gender's."""

    speed: float = 1
    band: tuple[int, int] | None = None  # Hz

    def __str__(self) -> str:
        band = ", {} to {} Hz".format(*self.band) if self.band else ""
        return "none" if self == Damage() else f"speed {self.speed:g}{band}"


@dataclass(frozen=True)
class AnalysedFilm:
    damage: Damage
    turns: list[casts.Turn]
    segments: list[Segment]
    detection: Detection


def analysed(bench: Bench, seed: int, damage: Damage, seconds: int = SECONDS) -> AnalysedFilm:
    """Each seed has its own script, rooms and score. The model hears a film once."""
    film = casts.film(bench, f"Review {seconds}", seconds, SPEAKERS, seed)
    models = DEFAULT.frames_identity, embeddings_identity()
    detection = bench.corpus.cache(_detect)(film.path, damage, models)
    turns = [replace(t, start=t.start / damage.speed, end=t.end / damage.speed) for t in film.turns]
    return AnalysedFilm(damage, turns, conclude(detection, FusionSettings()).segments, detection)


def _detect(path: Path, damage: Damage, models: tuple[str, str]) -> Detection:
    """`models` is there for the cache, which then misses when one of them has changed."""
    with tempfile.TemporaryDirectory() as folder:
        if damage != Damage():
            path = _damaged(path, damage, Path(folder, "damaged.wav"))
        return detect(path, DEFAULT)


def _damaged(path: Path, damage: Damage, copy: Path) -> Path:
    samples = at_speed(read_mono(path), damage.speed)
    if damage.band:
        sections = scipy.signal.butter(4, damage.band, "bandpass", fs=SAMPLE_RATE, output="sos")
        samples = scipy.signal.sosfilt(sections.astype(np.float32), samples)
    with wave.open(str(copy), "wb") as file:
        file.setparams((1, 2, SAMPLE_RATE, 0, "NONE", ""))
        file.writeframes((np.clip(samples, -1, 1) * 32767).astype("<i2").tobytes())
    return copy
