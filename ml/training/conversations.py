"""Long constructed conversations of untreated voices, for calibrating and for measuring."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from ml.arrays import Floats, close_gaps, runs
from ml.clock import FRAME_RATE, SAMPLE_RATE, SAMPLES_PER_FRAME, to_frames, to_samples
from ml.segments import LONGEST_PAUSE, Label, Segment
from ml.speech.frames import Frames
from ml.speech.system import System
from ml.training.corpus import Corpus, Recording
from ml.training.effects import gain, rms
from ml.training.scenes import cut_at_pauses, excerpt, faded

LEVEL = gain(-28)
LONGEST_LINE = 6.0  # s
BACKGROUND = (-15, 3)  # dB over the voice


@dataclass(frozen=True)
class Line:
    clip: Recording
    start: float
    end: float
    speech: list[Segment]  # from the clean voice's energy


def line_of(clip: Recording, start: float, rng: Generator) -> tuple[Line, Floats]:
    """The clip, or a part of a long one, at `LEVEL` and placed on a frame's edge."""
    first, last = cut_at_pauses(clip, to_frames(LONGEST_LINE), rng)
    samples = clip.samples[first * SAMPLES_PER_FRAME : last * SAMPLES_PER_FRAME].astype(np.float32)
    active = clip.active[first:last]
    at = to_frames(start)
    speech = [
        Segment((at + begin) / FRAME_RATE, (at + stop) / FRAME_RATE, Label(clip.facts["gender"]))
        for begin, stop in runs(close_gaps(active, LONGEST_PAUSE * FRAME_RATE))
    ]
    line = Line(clip, at / FRAME_RATE, (at + len(active)) / FRAME_RATE, speech)
    return line, faded(samples) * (LEVEL / rms(samples[active.repeat(SAMPLES_PER_FRAME)]))


def dialogue(
    clips: Sequence[Recording], rng: Generator, mean_pause: float = 2, least_pause: float = 0.4
) -> tuple[list[Line], Floats]:
    """Each clip once, in order. One line in seven follows on at once."""
    lines: list[Line] = []
    parts: list[Floats] = []
    for clip in clips:
        ended = lines[-1].end if lines else 0.0
        pause = 0 if rng.random() < 1 / 7 else least_pause + rng.exponential(mean_pause)
        line, samples = line_of(clip, ended + pause, rng)
        lines.append(line)
        parts += [np.zeros(to_samples(line.start - ended), np.float32), samples]
    return lines, np.concatenate([*parts, np.zeros(SAMPLE_RATE, np.float32)])


def soundscape(
    length: int, music: Sequence[Recording], noises: Sequence[Recording], rng: Generator
) -> Floats:
    """Music with effects over it, changing every 20 s, at `LEVEL`."""
    scene_length = 20 * SAMPLE_RATE
    scenes = []
    for _ in range(length // scene_length + 1):
        piece = music[rng.choice(len(music))].samples
        scene = excerpt(piece, int(rng.integers(len(piece))), scene_length)
        scene /= rms(scene)
        for _ in range(rng.integers(5)):
            noise = noises[rng.choice(len(noises))].samples[: scene_length // 2].astype(np.float32)
            at = rng.integers(scene_length - len(noise))
            scene[at : at + len(noise)] += noise * (gain(rng.uniform(-6, 3)) / rms(noise))
        scenes.append(scene * (LEVEL / rms(scene)))
    return np.concatenate(scenes)[:length]


def set_level(background: Floats, lines: Sequence[Line], decibels: Sequence[float]) -> Floats:
    """The background, brought to so many decibels over the voice during each line."""
    gains = [
        gain(level)
        * LEVEL
        / max(rms(background[to_samples(line.start) : to_samples(line.end)]), LEVEL / 5)
        for line, level in zip(lines, decibels, strict=True)
    ]
    times = [to_samples(time) for line in lines for time in (line.start + 0.02, line.end - 0.02)]
    return background * np.interp(np.arange(len(background)), times, np.repeat(gains, 2)).astype(
        np.float32
    )


def reference(lines: Sequence[Line]) -> list[Segment]:
    """The lines' speech, with short pauses between lines given to the earlier."""
    speech = [segment for line in lines for segment in line.speech]
    return [
        Segment(this.start, after.start, this.label)
        if after and after.start - this.end < LONGEST_PAUSE
        else this
        for this, after in zip(speech, [*speech[1:], None], strict=True)
    ]


def frames_of(samples: Floats, system: System) -> Frames:
    with ThreadPoolExecutor(2) as pool:
        runner = system.runner(pool, backlog=4)
        runner.feed(samples)
        return runner.finish()


def over_sound(
    clips: Sequence[Recording], corpus: Corpus, split: str, rng: Generator, mean_pause: float = 2
) -> tuple[list[Line], Floats, Floats]:
    """The clips in random order, over the split's music and effects at `BACKGROUND` levels.

    Returns the lines, the background's level in each, and the sound.
    """
    lines, voices = dialogue(
        [clips[index] for index in rng.permutation(len(clips))], rng, mean_pause
    )
    background = soundscape(len(voices), corpus.music(split), corpus.noises(split), rng)
    levels = rng.uniform(*BACKGROUND, len(lines))
    return lines, levels, voices + set_level(background, lines, levels.tolist())


def adults(clips: Sequence[Recording], gender: str) -> list[Recording]:
    return [c for c in clips if c.is_adult and c.facts["gender"] == gender and c.active.any()]
