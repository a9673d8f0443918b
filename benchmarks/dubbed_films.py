"""Constructed discs: real voices in several languages over the same loud music and effects."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from benchmarks.bench import Bench
from ml.arrays import Floats
from ml.clock import SAMPLE_RATE, to_samples
from ml.media.decode import read_mono
from ml.segments import GENDERS
from ml.training.conversations import Line, adults, dialogue, line_of, set_level, soundscape
from ml.training.corpus import Recording, voice_activity
from ml.training.effects import gain
from tests.support.media_files import TrackToWrite

LINES = 80
BACKGROUND = (-6, 9)  # dB over the voice, in the mono mix
IN_CENTRE = gain(-9)  # of the background's level in the mono mix


@dataclass(frozen=True)
class DubbedFilm:
    name: str
    lines: list[Line]  # the original's
    tracks: list[TrackToWrite]


def real_dubs(bench: Bench, original: str, rng: Generator) -> list[list[Recording]]:
    """Lines of the game Fish Fillets, each acted in Czech and in Dutch."""
    languages = sorted(["cs", "nl"], key=lambda code: code != original)
    takes = [
        {
            (p.parents[1].name, p.name): p
            for p in bench.corpus.package(f"fillets-ng-data-{code}").rglob("*.ogg")
        }
        for code in languages
    ]
    shared = sorted(key for key in takes[0].keys() & takes[1].keys() if re.search("-[mv]-", key[1]))
    script = []
    for level, name in rng.permutation(shared[bench.split == "dev" :: 2]).tolist():
        facts = {"gender": "female" if "-m-" in name else "male"}
        sounds = [read_mono(paths[level, name]) for paths in takes]
        # Their long artificial echo is not speech, hence the smaller depth.
        clips = [Recording(name, sound, facts, voice_activity(sound, depth=20)) for sound in sounds]
        if all(clip.active.any() and len(clip.samples) < 6 * SAMPLE_RATE for clip in clips):
            script.append(clips)
        if len(script) == LINES:
            break
    return script


def matched_speakers(bench: Bench, rng: Generator, languages: int = 3) -> list[list[Recording]]:
    """Each line with stand-in dubs: other speakers of its gender, of a similar length."""
    speech = bench.corpus.speech(bench.split)
    pools = [
        sorted(adults(speech, gender), key=lambda clip: clip.active.sum()) for gender in GENDERS
    ]
    script = []
    for _ in range(LINES):
        pool = pools[rng.random() > 0.4]
        nearby = pool[rng.choice(len(pool) - 30) :][:30]
        speakers = list({clip.facts["speaker"]: clip for clip in nearby}.values())
        script.append(
            [speakers[index] for index in rng.choice(len(speakers), languages, replace=False)]
        )
    return script


def build(
    bench: Bench, name: str, script: Sequence[Sequence[Recording]], surround: bool, rng: Generator
) -> DubbedFilm:
    lines, original = dialogue([takes[0] for takes in script], rng)
    original = np.pad(original, (0, 8 * SAMPLE_RATE))
    voices = [original]
    for language in range(1, len(script[0])):
        dub = np.zeros_like(original)
        for line, takes in zip(lines, script, strict=True):
            placed, samples = line_of(
                takes[language], max(0, line.start + rng.normal(0, 0.12)), rng
            )
            dub[to_samples(placed.start) :][: len(samples)] += samples
        voices.append(dub)
    music, noises = bench.corpus.music(bench.split), bench.corpus.noises(bench.split)
    levels = rng.uniform(*BACKGROUND, len(lines)).tolist()
    bed = set_level(soundscape(len(original), music, noises, rng), lines, levels)
    return DubbedFilm(
        name, lines, [TrackToWrite(_mix(voice, bed, surround) / 2) for voice in voices]
    )


def commentary(bench: Bench, film: DubbedFilm, rng: Generator) -> Floats:
    """Women who talk all the time, over the film turned down."""
    women = adults(bench.corpus.speech(bench.split), "female")
    _, talk = dialogue(women, rng, mean_pause=0.5)
    film_sound = film.tracks[0].signals.mean(axis=0)
    return np.resize(talk, len(film_sound)) + 0.2 * film_sound


def _mix(voice: Floats, bed: Floats, surround: bool) -> Floats:
    """In either layout, the mono downmix is the voice plus the bed."""
    if not surround:
        width = 0.3 * np.roll(bed, 300)
        return np.stack([voice + bed + width, voice + bed - width])
    side = bed * (1 - IN_CENTRE) / (2 * 0.707 + 2 * 0.5 * 0.4)
    return np.stack([side, side, voice + IN_CENTRE * bed, 0 * bed, 0.4 * side, 0.4 * side])
