"""Adapting to constructed films that sound like early talkies."""

import time
from collections.abc import Callable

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

    rows, folder = [], bench.folder("adaptation")
    for kind, treatment in KINDS.items():
        # No voice or music of the held-out films is in those that it learns from.
        taught = _films(bench, "dev" if bench.split == "test" else "train", treatment)
        held_out, started = _films(bench, bench.split, treatment), time.perf_counter()
        found = {
            "default": scores(DEFAULT, held_out),
            "from labels": scores(adapt(taught, folder / "labels.safetensors"), held_out),
        }
        seconds = time.perf_counter() - started
        before, after = (known(own.identification_error) for own in found.values())
        bench.target(f"{kind}: training and scoring, s", seconds, "<", 300, ".0f")
        bench.target(f"{kind}: cut in identification error", 1 - after / before, ">=", 0.25, ".0%")
        if treatment is worn_print:
            subtitled = [
                LabelledFilm.from_cues(film.path, FIRST_STREAM, film.cues) for film in taught
            ]
            found["from cues"] = scores(adapt(subtitled, folder / "cues.safetensors"), held_out)
        for name, own in found.items():
            figures = own.identification_error, own.miss_rate, own.invented, own.share_error
            rows.append([f"{kind}, {name}", *map(shown, figures)])
    header = ["", "Identification error", "Missed", "Invented", "Error in the share"]
    bench.table("On four held-out films, after 20 labelled minutes", header, rows)


def _films(
    bench: Bench, split: str, treatment: Callable[[Floats, Generator], Floats]
) -> list[LabelledFilm]:
    rng, speech = np.random.default_rng(0), bench.corpus.speech(split)
    genders = [adults(speech, "female"), adults(speech, "male")]
    films = []
    for number in range(4):
        clips = [own[i] for own in genders for i in rng.permutation(len(own))[:LINES_PER_GENDER]]
        lines, _, sound = over_sound(clips, bench.corpus, split, rng)
        path = bench.folder("adaptation") / f"{split}-{number}.flac"
        write_film(path, [TrackToWrite(treatment(sound[: to_samples(FILM_SECONDS)], rng))])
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


def worn_print(sound: Floats, rng: Generator) -> Floats:
    """The same from a shrunken print, whose speed wavers, and through a ringing horn."""
    steps = np.arange(len(sound))
    drift = sum(
        depth / (2 * np.pi * hertz) * np.sin(2 * np.pi * hertz * steps / SAMPLE_RATE)
        for hertz, depth in ((0.8, 0.03), (6, 0.03))  # wow and flutter, as parts of the speed
    )
    wavering = np.interp(steps + drift * SAMPLE_RATE, steps, sound)
    rings = (scipy.signal.iirpeak(hertz, 12, SAMPLE_RATE) for hertz in (700, 1150, 2100))
    return optical_track(wavering + 4 * sum(scipy.signal.lfilter(*r, wavering) for r in rings), rng)


KINDS = {"Optical track": optical_track, "Worn print": worn_print}
