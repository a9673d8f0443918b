"""Which moments to hear: strata by what the model said, and a seeded draw from each."""

from bisect import bisect_left
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ml.arrays import Floats, Integers
from ml.sampling.estimate import Heard, corrected_share
from ml.segments import GENDERS, Segment
from ml.timeline import Span, covered, pieces, spans_of

SURE = 0.9  # confidence
NEAR = 1.0  # s
FEWEST_CLIPS, MOST_CLIPS = 50, 5000

# What we expect to hear in each stratum: woman, man, other speech, none. It sets how many clips
# are drawn from where, and has no part in the estimate.
STRATA = {
    "Woman, sure": (0.93, 0.03, 0.01, 0.03),
    "Woman, doubtful": (0.65, 0.2, 0.03, 0.12),
    "Man, sure": (0.03, 0.93, 0.01, 0.03),
    "Man, doubtful": (0.2, 0.65, 0.03, 0.12),
    "No speech, near a voice": (0.04, 0.04, 0, 0.92),
    "No speech": (0.01, 0.01, 0, 0.98),
}
_EXPECTED = np.array(list(STRATA.values()))


class Strata(NamedTuple):
    """One film's time, in pieces."""

    starts: Floats
    lengths: Floats
    strata: Integers

    @classmethod
    def of(
        cls, segments: Sequence[Segment], duration: float, excluded: Sequence[Span] = ()
    ) -> Strata:
        near = [(start - NEAR, end + NEAR) for start, end in spans_of(segments)]
        middles, lengths = pieces([(0, duration), *near, *spans_of(segments), *excluded])
        strata = np.where(covered(near, middles), 4, 5)
        for stratum, (gender, sure) in enumerate((g, s) for g in GENDERS for s in (True, False)):
            own = (s for s in segments if s.label == gender and (s.confidence >= SURE) == sure)
            strata[covered(spans_of(own), middles)] = stratum
        kept = covered([(0, duration)], middles) & ~covered(excluded, middles)
        return cls((middles - lengths / 2)[kept], lengths[kept], strata[kept])

    @property
    def seconds(self) -> Floats:
        return np.bincount(self.strata, self.lengths, minlength=len(STRATA)).astype(float)

    @property
    def seconds_by_name(self) -> dict[str, float]:
        return dict(zip(STRATA, self.seconds.tolist(), strict=True))


class Moment(NamedTuple):
    film: int  # its position among those that were sampled
    time: float
    stratum: int


def allocate(seconds: Floats, clips: int) -> Integers:
    """Neyman's allocation: most clips where the most error is expected, and two at least."""
    female, male = _EXPECTED[:, Heard.FEMALE], _EXPECTED[:, Heard.MALE]
    spread = np.sqrt(female + male - (female - male) ** 2)
    least = 2 * (seconds > 0)
    cumulative = np.cumsum(seconds * spread) / (seconds @ spread) * (clips - least.sum())
    return least + np.diff(cumulative.round().astype(int), prepend=0)


def clips_for(seconds: Floats, precision: float) -> int:
    """How many clips are expected to give an interval of plus or minus `precision`."""

    def is_enough(clips: int) -> bool:
        return _expected_width(tuple(seconds), clips) <= 2 * precision

    choices = np.geomspace(FEWEST_CLIPS, MOST_CLIPS, 64).round(-1).astype(int).tolist()
    return choices[bisect_left(choices, True, hi=len(choices) - 1, key=is_enough)]


@lru_cache(maxsize=256)  # a page offers several precisions, whose searches cross
def _expected_width(stratum_seconds: tuple[float, ...], clips: int) -> float:
    seconds = np.array(stratum_seconds)
    expected = np.pad(_EXPECTED * allocate(seconds, clips)[:, None], ((0, 0), (0, 1)))
    estimate = corrected_share(seconds, expected)
    return (estimate.high or 0) - (estimate.low or 0) if estimate else np.inf


def top_up(lengths: Floats, expected: Floats, drawn: int, wanted: int) -> tuple[int, Floats]:
    """How many more clips bring the films to `wanted` in all, and each film's weight in the draw.

    `expected` is how many clips earlier draws meant each film to have. New films weigh most.
    """
    fair = wanted * lengths / lengths.sum()
    weights = np.clip(1 - expected / np.maximum(fair, 1e-12), 0, 1).round(6)
    if drawn >= wanted and expected[lengths > 0].all():
        return 0, weights
    clips = max(round(float(weights @ fair)), wanted - drawn, 2 * len(STRATA))
    return clips, weights if (weights @ lengths) else np.ones(len(lengths))


def draw(
    films: Sequence[Strata], clips: int, seed: int, weights: Floats | None = None
) -> list[Moment]:
    """In random order, so that a clip's place in the queue tells the listener nothing."""
    rng = np.random.default_rng(seed)
    starts, lengths, strata = (np.concatenate(column) for column in zip(*films, strict=True))
    film_of = np.repeat(np.arange(len(films)), [len(film.starts) for film in films])
    chances = lengths if weights is None else lengths * weights[film_of]
    moments = []
    for stratum, count in enumerate(
        allocate(Strata(starts, chances, strata).seconds, clips).tolist()
    ):
        if count:
            own = np.flatnonzero(strata == stratum)
            chosen = rng.choice(own, count, p=chances[own] / chances[own].sum())
            times = starts[chosen] + rng.random(count) * lengths[chosen]
            moments += [
                Moment(f, t, stratum)
                for f, t in zip(film_of[chosen].tolist(), times.tolist(), strict=True)
            ]
    return [moments[index] for index in rng.permutation(len(moments)).tolist()]
