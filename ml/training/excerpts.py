"""Excerpts of labelled films, and the training windows that are drawn from them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from ml.arrays import Floats, Integers, moving_sum
from ml.baselines.alignment import Aligner
from ml.clock import FRAME_RATE, SAMPLE_RATE, SAMPLES_PER_FRAME
from ml.cue_labels import with_unknown
from ml.errors import InputError
from ml.media.spans import read_spans
from ml.segments import Segment
from ml.speech.spectrum import WINDOW_FRAMES
from ml.timeline import Span, covered
from ml.training.effects import at_speed, equalise, gain, rms
from ml.training.labelled_films import LabelledFilm
from ml.training.loop import Example
from ml.training.truth import SPOKEN, Truth, truth_of
from ml.translation import gettext

EXCERPT_FRAMES = 3 * WINDOW_FRAMES
MOST_EXCERPTS = 200  # 100 minutes, which bounds time and memory however many films there are


@dataclass(frozen=True)
class Excerpt:
    samples: Floats  # float16
    truth: Integers
    is_loose: bool


def excerpts_of(
    films: Sequence[LabelledFilm],
    rng: Generator,
    aligner: Aligner | None = None,
    progress: Callable[[float], None] = lambda fraction: None,
) -> list[Excerpt]:
    """With an aligner, the films' cues give word times in the place of their loose labels."""
    length = EXCERPT_FRAMES / FRAME_RATE
    offered = [
        (number, start)
        for number, film in enumerate(films)
        for start in np.arange(*film.span, length).tolist()
        if (_truth(film, film.labels, start) != Truth.UNKNOWN).any()
    ]
    chosen = sorted(offered[index] for index in rng.permutation(len(offered))[:MOST_EXCERPTS])
    excerpts: list[Excerpt] = []
    for number, film in enumerate(films):
        spans = [(start, start + length) for owner, start in chosen if owner == number]
        labels = (
            _aligned(film, spans, aligner, lambda: progress(len(excerpts) / len(chosen)))
            if aligner
            else film.labels
        )
        for span, samples in zip(spans, read_spans(film.path, film.track, spans), strict=True):
            samples = np.resize(samples, EXCERPT_FRAMES * SAMPLES_PER_FRAME)  # rounding
            samples = (samples / (np.abs(samples).max() + 1e-9)).astype(np.float16)
            is_loose = film.is_loose and not aligner
            excerpts.append(Excerpt(samples, _truth(film, labels, span[0]), is_loose))
            progress(len(excerpts) / len(chosen))
    if not any(np.isin(excerpt.truth, SPOKEN).any() for excerpt in excerpts):
        raise InputError(
            gettext(
                "None of the cues' words were heard. Are the subtitles and the films in English?"
            )
            if aligner
            else gettext("These labels mark no speech to learn from.")
        )
    return excerpts


def draw_window(excerpts: Sequence[Excerpt], rng: Generator) -> Example:
    """Spliced, and laid over another moment's background, so that a few minutes go a long way."""
    samples, truth = _cut(excerpts, rng)
    if rng.random() < 0.6:
        later, later_truth = _cut(excerpts, rng)
        frame = rng.integers(WINDOW_FRAMES // 6, 5 * WINDOW_FRAMES // 6)
        at = frame * SAMPLES_PER_FRAME
        samples[at:], truth[frame:] = later[at:] * (rms(samples) / rms(later)), later_truth[frame:]
    if rng.random() < 0.6:
        other, other_truth = _cut(excerpts, rng)
        background = other[
            (moving_sum(other_truth != Truth.NONE, 3) == 0).repeat(SAMPLES_PER_FRAME)
        ]
        if len(background) > SAMPLE_RATE:
            level = gain(rng.uniform(-16, -5)) * rms(samples) / rms(background)
            samples += level * np.resize(background, len(samples))
    return samples, truth


def _cut(excerpts: Sequence[Excerpt], rng: Generator) -> Example:
    """A window from anywhere, a little changed in speed and colour."""
    excerpt = excerpts[rng.choice(len(excerpts))]
    speed = rng.uniform(0.95, 1.05)
    frames = int(WINDOW_FRAMES * speed) + 2
    start = int(rng.integers(EXCERPT_FRAMES - frames))
    played = excerpt.samples[start * SAMPLES_PER_FRAME : (start + frames) * SAMPLES_PER_FRAME]
    samples = at_speed(played, speed)[: WINDOW_FRAMES * SAMPLES_PER_FRAME]
    truth = excerpt.truth[start + ((np.arange(WINDOW_FRAMES) + 0.5) * speed).astype(int)]
    return equalise(samples, rng, 4), truth


def _truth(film: LabelledFilm, labels: Sequence[Segment], start: float) -> Integers:
    inside = covered([film.span], start + np.arange(EXCERPT_FRAMES) / FRAME_RATE)
    return np.where(inside, truth_of(labels, start, EXCERPT_FRAMES), Truth.UNKNOWN)


def _aligned(
    film: LabelledFilm, spans: Sequence[Span], aligner: Aligner, tick: Callable[[], None]
) -> list[Segment]:
    cues = [cue for cue in film.cues if any(cue.start < b and cue.end > a for a, b in spans)]
    speech: list[Span] = []
    for words in aligner.align(film.path, film.track, cues):
        speech += words
        tick()
    return with_unknown(speech, film.cues)
