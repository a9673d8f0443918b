"""What `accuracy` measures on: constructed films of held-out voices, and real recordings."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.random import Generator

from benchmarks.bench import Bench
from ml.arrays import Floats
from ml.clock import SAMPLE_RATE
from ml.segments import GENDERS
from ml.timeline import Span
from ml.training import extra_audio
from ml.training.beats import beat
from ml.training.conversations import (
    BACKGROUND,
    LEVEL,
    Line,
    adults,
    dialogue,
    set_level,
    soundscape,
)
from ml.training.corpus import RAP, Recording
from ml.training.ingredients import Pool
from ml.training.scenes import excerpt
from tests.support.media_files import TrackToWrite, write_film

FILMS = 3
LEAD_LINES = 78  # nearly all that an actor recorded
MOST_LINES = 240  # in one file, since the peer's memory grows with a file's length
SINTEL_SONG = ((744.0, 823.0), (876.0, 888.0))  # the credits, less their missing audio

Spans = dict[Path, Sequence[Span]]


@dataclass(frozen=True)
class Conversation:
    path: Path
    lines: list[Line]
    levels: Floats  # of the background in each line, in dB over the voice


@dataclass(frozen=True)
class Material:
    actors: list[Conversation]
    readers: list[Conversation]  # many languages, and a line or two from each speaker
    over_a_beat: list[Conversation]
    stress: list[Conversation]  # ASED, whose men act at up to 550 Hz
    children: list[Conversation]  # among women who were recorded alike
    films: list[Path]
    meetings: list[Path]
    songs: Spans
    rap: Spans
    cries: Spans

    @property
    def files(self) -> list[Path]:
        talks = (*self.actors, *self.readers, *self.over_a_beat, *self.stress, *self.children)
        real = (*self.films, *self.meetings, *self.songs, *self.rap, *self.cries)
        return list(dict.fromkeys([*(talk.path for talk in talks), *real]))


def material(bench: Bench) -> Material:
    """The real films, the meetings and ASED are for measuring only, so `dev` has none of them."""
    corpus, is_test, maker = bench.corpus, bench.split == "test", _Maker(bench)
    speech = [r for r in corpus.speech(bench.split) if r.active.any()]
    acted = [r for r in speech if r.source == "cremad"]
    read = [r for r in speech if r.source != "cremad"]
    children = [r for r in speech if r.is_child]
    women = [r for r in adults(speech, "female") if r.source in {c.source for c in children}]

    def whole(songs: Sequence[Recording]) -> Spans:
        folder = corpus.folder / "sounds"
        return {folder / song.name: [(0, len(song.samples) / SAMPLE_RATE)] for song in songs}

    songs = whole([s for s in corpus.sounds(bench.split, "singing") if RAP not in s.name])
    return Material(
        actors=[maker.over_music(f"actors-{n}", maker.script(acted)) for n in range(FILMS)],
        readers=[maker.over_music("readers", maker.sample(read, MOST_LINES))],
        over_a_beat=[maker.over_a_beat(maker.sample(read, 60))],
        stress=[maker.over_music("ased", maker.sample(corpus.speech("outside"), MOST_LINES))]
        if is_test
        else [],
        children=[maker.over_music("children", maker.shuffled(children + women))],
        films=sorted(corpus.folder.glob("films/*/film.mka")) if is_test else [],
        meetings=sorted(corpus.folder.glob("meetings/*.opus")) if is_test else [],
        songs=songs | ({corpus.folder / "films/sintel/film.mka": SINTEL_SONG} if is_test else {}),
        # The corpus has a single rap, which therefore serves both splits.
        rap=whole([song for song in corpus.sounds("dev", "singing") if RAP in song.name]),
        cries=maker.in_a_row(corpus.sounds(bench.split, "vocal")),
    )


class _Maker:
    def __init__(self, bench: Bench) -> None:
        self._corpus, self._split = bench.corpus, bench.split
        self._folder = bench.folder(f"accuracy-{bench.split}")
        self._music = bench.corpus.music(bench.split)
        self._noises = bench.corpus.noises(bench.split)
        self._rng: Generator = np.random.default_rng(0)

    def shuffled[T](self, items: Sequence[T]) -> list[T]:
        return [items[index] for index in self._rng.permutation(len(items))]

    def sample(self, recordings: Sequence[Recording], count: int) -> list[Recording]:
        """As many by women as by men."""
        halves = (self.shuffled(adults(recordings, gender))[: count // 2] for gender in GENDERS)
        return self.shuffled([recording for half in halves for recording in half])

    def script(self, recordings: Sequence[Recording]) -> list[Recording]:
        """Scenes of two to four actors. The nth part has 1/n of the lead's lines."""
        takes = defaultdict(list)
        for recording in self.shuffled(recordings):
            takes[recording.facts["speaker"]].append(recording)
        cast = self.shuffled(list(takes.values()))
        parts = [own[: LEAD_LINES // rank] for rank, own in enumerate(cast, start=1)]
        lines: list[Recording] = []
        while parts := [part for part in parts if part]:
            left = np.array([len(part) for part in parts])
            count = min(len(parts), int(self._rng.integers(2, 5)))
            present = self._rng.choice(len(parts), count, replace=False, p=left / left.sum())
            for actor in self._rng.choice(present, self._rng.integers(6, 25)):
                if parts[actor]:
                    lines.append(parts[actor].pop())
        return lines

    def over_music(self, name: str, script: Sequence[Recording]) -> Conversation:
        lines, voices = dialogue(script, self._rng, mean_pause=1)
        background = soundscape(len(voices), self._music, self._noises, self._rng)
        return self._mixed(name, lines, voices, background)

    def over_a_beat(self, script: Sequence[Recording]) -> Conversation:
        """Talk with hardly a pause, which is what rap is most like."""
        rng, length = self._rng, 30 * SAMPLE_RATE
        lines, voices = dialogue(script, rng, mean_pause=0, least_pause=0.1)
        drums, music = Pool(extra_audio.drums(self._corpus)), Pool(self._music)
        samples = (music.draw(rng).samples for _ in range(len(voices) // length + 1))
        beats = [
            beat(length, rng.uniform(0.12, 0.2), drums, excerpt(s, len(s) // 2, length), rng)
            for s in samples
        ]
        return self._mixed("beat", lines, voices, LEVEL * np.concatenate(beats)[: len(voices)])

    def in_a_row(self, cries: Sequence[Recording]) -> Spans:
        """Cries are too short for the peer on their own."""
        padded = [np.pad(cry.samples, SAMPLE_RATE // 2) for cry in cries]
        ends = np.cumsum([len(cry) / SAMPLE_RATE for cry in padded]).tolist()
        spans = [(start + 0.5, end - 0.5) for start, end in zip([0, *ends], ends, strict=False)]
        return {self._written("cries", np.concatenate(padded)): spans}

    def _mixed(self, name: str, lines: list[Line], voices: Floats, bed: Floats) -> Conversation:
        levels = self._rng.uniform(*BACKGROUND, len(lines))
        sound = voices + set_level(bed, lines, levels.tolist())
        return Conversation(self._written(name, sound), lines, levels)

    def _written(self, name: str, sound: Floats) -> Path:
        return write_film(self._folder / f"{name}.flac", [TrackToWrite(sound)])
