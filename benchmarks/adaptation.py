"""Adapting to constructed films that sound like early talkies."""

import time

import numpy as np
import scipy.signal
from numpy.random import Generator

from benchmarks.bench import Bench, known, shown
from ml.arrays import Floats
from ml.clock import SAMPLE_RATE, to_samples
from ml.cues import Cue
from ml.fusion.settings import FusionSettings
from ml.media.tracks import FIRST_STREAM
from ml.scoring.confusion import Confusion
from ml.speech.system import DEFAULT, System
from ml.training import effects
from ml.training.adaptation import adapt, score
from ml.training.conversations import LEVEL, adults, over_sound, reference
from ml.training.labelled_films import LabelledFilm
from tests.support.media_files import TrackToWrite, write_film

FILM_SECONDS = 300
LINES_PER_GENDER = 36  # more than fill a film


def main(bench: Bench) -> None:
    def scores(system: System, films: list[LabelledFilm]) -> Confusion:
        return sum((score(film, system, FusionSettings()).collared for film in films), Confusion())

    folder = bench.folder("adaptation")
    # No voice or music of the held-out films is in those that it learns from.
    taught = _films(bench, "dev" if bench.split == "test" else "train")
    held_out, started = _films(bench, bench.split), time.perf_counter()
    found = {
        "Default": scores(DEFAULT, held_out),
        "From labels": scores(adapt(taught, folder / "labels.safetensors"), held_out),
    }
    bench.cost("Training and scoring, s", time.perf_counter() - started, "<", 300, ".0f")
    before, after = (known(own.identification_error) for own in found.values())
    bench.target("Cut in identification error", 1 - after / before, ">=", 0.25, ".0%")
    subtitled = [LabelledFilm.from_cues(film.path, FIRST_STREAM, film.cues) for film in taught]
    found["From cues"] = scores(adapt(subtitled, folder / "cues.safetensors"), held_out)
    rows = (
        [
            name,
            *map(shown, (own.identification_error, own.miss_rate, own.invented, own.share_error)),
        ]
        for name, own in found.items()
    )
    header = ["", "Identification error", "Missed", "Invented", "Error in the share"]
    bench.table("On four held-out films, after 20 labelled minutes", header, rows)


def _films(bench: Bench, split: str) -> list[LabelledFilm]:
    rng, speech = np.random.default_rng(0), bench.corpus.speech(split)
    genders = [adults(speech, "female"), adults(speech, "male")]
    films = []
    for number in range(4):
        clips = [own[i] for own in genders for i in rng.permutation(len(own))[:LINES_PER_GENDER]]
        lines, _, sound = over_sound(clips, bench.corpus, split, rng)
        path = bench.folder("adaptation") / f"{split}-{number}.flac"
        write_film(path, [TrackToWrite(optical_track(sound[: to_samples(FILM_SECONDS)], rng))])
        cues = [
            Cue(line.start, line.end + rng.uniform(0, 1), "Words")
            for line in lines
            if line.end < FILM_SECONDS
        ]
        films.append(
            LabelledFilm(path, FIRST_STREAM, (0, FILM_SECONDS), reference(lines), cues=cues)
        )
    return films


def optical_track(sound: Floats, rng: Generator) -> Floats:
    """Narrow and distorted, with hiss, crackle and hum."""
    band = scipy.signal.butter(6, (350, 2800), "bandpass", fs=SAMPLE_RATE, output="sos")
    narrow = scipy.signal.sosfilt(band, sound)
    level = effects.rms(narrow)
    crackle = (rng.random(len(sound)) < 40 / SAMPLE_RATE) * rng.standard_normal(len(sound)) * 10
    hum = 0.1 * scipy.signal.sawtooth(2 * np.pi * 96 * np.arange(len(sound)) / SAMPLE_RATE)
    noise = scipy.signal.sosfilt(band, 0.6 * rng.standard_normal(len(sound)) + crackle) + hum
    return np.asarray(LEVEL * (2 * np.tanh(narrow / level / 2) + noise), np.float32)
