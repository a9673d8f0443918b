"""Gives an analysed film a new result with invented lines and voices."""

from dataclasses import replace

import numpy as np

from analysis.models import Analysis, Movie, VoiceEmbeddings
from analysis.results.storing import detection_of, store_result
from ml.clock import to_frames
from ml.fusion.settings import FusionSettings
from ml.pipeline import conclude
from ml.segments import Label, Segment
from ml.totals import Totals
from ml.voices.embeddings import SIZE, Embeddings


def with_lines(film: Movie, lines: list[Segment]) -> Movie:
    analysis = Analysis.objects.get(results__current_for=film.pk)
    outcome = conclude(detection_of(analysis), FusionSettings())
    duration = max(outcome.duration, lines[-1].end)
    totals = Totals.of(lines, duration)
    store_result(analysis, replace(outcome, segments=lines, totals=totals, duration=duration))
    return Movie.objects.get(pk=film.pk)


def store_sounds(film: Movie, lines: list[Segment], speakers: list[int | None]) -> None:
    """Gives each line an embedding that is its speaker's, with a little noise."""
    rng = np.random.default_rng(0)
    sounds = {speaker: rng.integers(-90, 90, SIZE) for speaker in speakers}
    steps = np.array([sounds[speaker] + rng.integers(-30, 30, SIZE) for speaker in speakers])
    pieces = np.array([(to_frames(line.start), to_frames(line.end)) for line in lines])
    stored = Embeddings(0, pieces, steps.astype(np.int8), "invented").to_bytes()
    VoiceEmbeddings.objects.filter(analysis__movie=film).update(data=stored)


def invented_lines(seconds: float, voices: int, seed: int = 0) -> list[Segment]:
    """Scenes of three voices. The nth voice speaks 1/n as much, and each third is a woman's."""
    rng = np.random.default_rng(seed)
    weights = 1 / np.arange(1, voices + 1)
    lines, time = [], 0.0
    while time < seconds:
        present = 1 + rng.choice(voices, min(3, voices), replace=False, p=weights / weights.sum())
        for number in rng.choice(present, 20).tolist():
            end = round(time + rng.uniform(0.4, 3), 2)
            label = Label.MALE if number % 3 else Label.FEMALE
            lines.append(Segment(time, end, label, round(rng.uniform(0.6, 1), 3), number))
            time = round(end + rng.uniform(0.3, 1), 2)
        time += 8
    return lines
