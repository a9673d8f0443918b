"""Constructed films in which it is known who speaks each line. No recording is used twice."""

import json
import re
import wave
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from numpy.random import Generator

from benchmarks.bench import Bench
from ml.arrays import Floats
from ml.clock import SAMPLE_RATE, SAMPLES_PER_FRAME, to_frames, to_samples
from ml.media.decode import read_mono
from ml.segments import Label
from ml.training.conversations import dialogue, set_level, soundscape
from ml.training.corpus import Recording, voice_activity
from ml.training.effects import equalise, gain, reverberate
from ml.training.scenes import cut_at_pauses

SHORT_LINES = 1 / 3  # of all lines are cut to under a second
BACKGROUND = (-24, 0)  # dB over the voice
MEAN_PAUSE = 0.6  # s

Cast = dict[str, list[Recording]]  # each speaker's lines


@dataclass(frozen=True)
class Turn:
    start: float
    end: float
    speaker: str
    label: Label
    scene: int = 0


@dataclass(frozen=True)
class CastFilm:
    name: str
    path: Path
    turns: list[Turn]


def films(bench: Bench) -> list[CastFilm]:
    """From a feature with a large cast down to one speaker, who must not be split up."""
    plans = [("Feature", 7200, 48), ("Episode", 2400, 24), ("Two actors", 600, 2)]
    plans += [("One actor", 300, 1), ("One studio", 900, 19)]
    return [film(bench, name, seconds, speakers) for name, seconds, speakers in plans]


def film(bench: Bench, name: str, seconds: int, speakers: int, seed: int = 0) -> CastFilm:
    """Built once and kept. "One studio" has only actors who were recorded alike."""
    path = bench.folder("casts") / f"{bench.split}-{name.replace(' ', '-').lower()}-{seed}.wav"
    script = path.with_suffix(".json")
    if not script.exists():
        rng = np.random.default_rng([seed, seconds])
        cast = _cast(_recordings(bench, name == "One studio"), speakers, seconds, rng)
        turns = _record(bench, list(_scenes(cast, rng)), seconds, path, rng)
        script.write_text(json.dumps([vars(turn) for turn in turns]))
    rows = json.loads(script.read_text())
    return CastFilm(name, path, [Turn(**row | {"label": Label(row["label"])}) for row in rows])


def _recordings(bench: Bench, one_studio: bool) -> Cast:
    clips = [c for c in bench.corpus.speech(bench.split) if c.is_adult and c.active.any()]
    if one_studio:
        clips = [clip for clip in clips if clip.source == "cremad"]
    else:
        clips += _leads(bench)
    recordings = defaultdict(list)
    for clip in clips:
        recordings[clip.facts["speaker"]].append(clip)
    return recordings


def _leads(bench: Bench) -> list[Recording]:
    """The two actors of the game Fish Fillets: the Czech pair for tuning, the Dutch for testing."""
    package = bench.corpus.package("fillets-ng-data-" + ("cs" if bench.split == "dev" else "nl"))
    clips = []
    for path in sorted(package.rglob("*.ogg"))[::2]:
        if part := re.search("-([mv])-", path.name):
            samples = read_mono(path).astype(np.float16)
            facts = {"speaker": f"lead-{part[1]}", "gender": "female" if part[1] == "m" else "male"}
            # Their long artificial echo is not speech, hence the smaller depth.
            clips.append(Recording(path.name, samples, facts, voice_activity(samples, depth=20)))
    return [clip for clip in clips if clip.active.any()]


def _cast(recordings: Cast, speakers: int, seconds: int, rng: Generator) -> Cast:
    """Two fifths of the film is speech. The nth part has 1/n of the lead's, if recorded."""
    most_first = sorted(recordings, key=lambda s: -sum(c.active.sum() for c in recordings[s]))
    shares = 1 / np.arange(1, speakers + 1)
    cast: Cast = {}
    for speaker, share in zip(most_first, shares / shares.sum(), strict=False):
        clips = recordings[speaker]
        lines = [_as_line(clips[index], rng) for index in rng.permutation(len(clips))]
        spoken = np.cumsum([len(line.active) for line in lines])
        cast[speaker] = lines[: 1 + np.searchsorted(spoken, to_frames(0.48 * seconds * share))]
    return cast


def _as_line(clip: Recording, rng: Generator) -> Recording:
    seconds = rng.uniform(0.4, 0.9) if rng.random() < SHORT_LINES else 6
    first, last = cut_at_pauses(clip, to_frames(seconds), rng)
    if not clip.active[first:last].any():
        return _as_line(clip, rng)
    samples = clip.samples[first * SAMPLES_PER_FRAME : last * SAMPLES_PER_FRAME]
    return replace(clip, samples=samples, active=clip.active[first:last])


def _scenes(cast: Cast, rng: Generator) -> Iterator[list[Recording]]:
    """Two to five speakers take turns. Whoever has more left to say is in more scenes."""

    def draw(speakers: Sequence[str], count: int, power: float) -> list[str]:
        weights = np.array([len(cast[speaker]) for speaker in speakers]) ** power
        count = min(count, len(speakers))
        return rng.choice(speakers, count, replace=False, p=weights / weights.sum()).tolist()

    while left := [speaker for speaker in cast if cast[speaker]]:
        present, scene, last = draw(left, int(rng.integers(2, 6)), power=1), [], ""
        for _ in range(rng.integers(8, 40)):
            if not (present := [speaker for speaker in present if cast[speaker]]):
                break
            others = [speaker for speaker in present if speaker != last or rng.random() < 0.3]
            (last,) = draw(others or present, 1, power=0.3)
            scene.append(cast[last].pop())
        yield scene


def _record(
    bench: Bench, scenes: list[list[Recording]], seconds: int, path: Path, rng: Generator
) -> list[Turn]:
    """Each scene has its own room and score. Music alone fills the time between scenes."""
    music, noises = bench.corpus.music(bench.split), bench.corpus.noises(bench.split)
    played = [dialogue(scene, rng, MEAN_PAUSE) for scene in scenes]
    spare = max(0, to_samples(seconds) - sum(len(voices) for _, voices in played))
    turns = []
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, SAMPLE_RATE, 0, "NONE", ""))
        for number, (lines, voices) in enumerate(played):
            at = file.tell() / SAMPLE_RATE
            turns += [
                Turn(at + s.start, at + s.end, line.clip.facts["speaker"], s.label, number)
                for line in lines
                for s in line.speech
            ]
            voices = np.pad(_in_room(voices, rng), (0, -(-spare // len(played))))
            levels = [rng.uniform(*BACKGROUND)] * len(lines)
            sound = voices + set_level(soundscape(len(voices), music, noises, rng), lines, levels)
            file.writeframes((np.clip(sound, -1, 1) * 32767).astype("<i2").tobytes())
    return turns


def _in_room(voices: Floats, rng: Generator) -> Floats:
    coloured = equalise(voices, rng, most_decibels=4)
    if rng.random() < 0.5:
        return coloured
    return coloured + gain(-6) * (reverberate(coloured, rng, longest=0.6) - coloured)
