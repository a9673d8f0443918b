"""Adapting to constructed films that sound like early talkies."""

import time

import numpy as np
import scipy.signal
from numpy.random import Generator

from benchmarks.bench import Bench, known, shown
from benchmarks.media_files import TrackToWrite, write_film
from ml.arrays import Floats
from ml.clock import SAMPLE_RATE, to_samples
from ml.cues import Cue
from ml.scoring.confusion import Confusion
from ml.training import effects
from ml.training.adaptation import adapt, score
from ml.training.conversations import LEVEL, adults, over_sound, reference
from ml.training.labelled_films import LabelledFilm
from ml.voice.system import DEFAULT, System

FILM_SECONDS = 300
LINES_PER_GENDER = 36  # more than fill a film


def main(bench: Bench) -> None:
    # No voice or music of the held-out films is in those that it learns from.
    taught, held_out = _films(bench, "dev", 4), _films(bench, "test", 3)
    if bench.split == "dev":
        taught, held_out = _films(bench, "train", 4), taught

    def scores(system: System) -> Confusion:
        return sum((score(film, system) for film in held_out), Confusion())

    started, folder = time.perf_counter(), bench.folder("adaptation")
    before, after = scores(DEFAULT), scores(adapt(taught, folder / "labels.safetensors"))
    seconds = time.perf_counter() - started
    subtitled = [LabelledFilm.from_cues(film.path, 0, film.cues) for film in taught]
    from_cues = scores(adapt(subtitled, folder / "cues.safetensors"))
    bench.table(
        "On held-out films, after 20 labelled minutes",
        ["", "Identification error", "Missed", "Invented", "Error in the share"],
        (
            [name, *map(shown, (c.identification_error, c.miss_rate, c.invented, c.share_error))]
            for name, c in (("Default", before), ("From labels", after), ("From cues", from_cues))
        ),
    )
    cut = 1 - known(after.identification_error) / known(before.identification_error)
    bench.target("Adapting: cut in identification error", cut, ">=", 0.25, ".0%")
    bench.target("Adapting and scoring, s", seconds, "<", 300, ".0f")


def _films(bench: Bench, split: str, count: int) -> list[LabelledFilm]:
    rng, speech = np.random.default_rng(0), bench.corpus.speech(split)
    genders = [adults(speech, "female"), adults(speech, "male")]
    films = []
    for number in range(count):
        clips = [own[i] for own in genders for i in rng.permutation(len(own))[:LINES_PER_GENDER]]
        lines, _, sound = over_sound(clips, bench.corpus, split, rng)
        path = bench.folder("adaptation") / f"{split}-{number}.flac"
        write_film(path, [TrackToWrite(early_sound(sound[: to_samples(FILM_SECONDS)], rng))])
        cues = [
            Cue(line.start, line.end + rng.uniform(0, 1), "Words")
            for line in lines
            if line.end < FILM_SECONDS
        ]
        films.append(LabelledFilm(path, 0, (0, FILM_SECONDS), reference(lines), cues=cues))
    return films


def early_sound(sound: Floats, rng: Generator) -> Floats:
    """An optical soundtrack: narrow and distorted, with hiss, crackle and hum."""
    band = scipy.signal.butter(6, (350, 2800), "bandpass", fs=SAMPLE_RATE, output="sos")
    narrow = scipy.signal.sosfilt(band, sound)
    level = effects.rms(narrow)
    crackle = (rng.random(len(sound)) < 40 / SAMPLE_RATE) * rng.standard_normal(len(sound)) * 10
    hum = 0.1 * scipy.signal.sawtooth(2 * np.pi * 96 * np.arange(len(sound)) / SAMPLE_RATE)
    noise = scipy.signal.sosfilt(band, 0.6 * rng.standard_normal(len(sound)) + crackle) + hum
    return np.asarray(LEVEL * (2 * np.tanh(narrow / level / 2) + noise), np.float32)
