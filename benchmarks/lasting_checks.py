"""Do the intervals hold while a library grows, is corrected and gets a new model?

Real moments are drawn from constructed films, and answered from the truth.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np
from joblib import Parallel, delayed
from numpy.random import Generator

from benchmarks.bench import Bench
from ml.arrays import Floats
from ml.sampling.design import STRATA, Strata, draw, top_up
from ml.sampling.estimate import Heard, corrected_share
from ml.sampling.pooling import FilmSample, Pool, rates_of
from ml.segments import GENDERS, Segment
from ml.timeline import Span, covered, spans_of, without
from ml.totals import Totals

FILMS, FIRST_FILMS, LENGTH = 24, 16, 1200.0
LIBRARIES, DRAWS = 10, 100
FEWEST = 40  # clips, as on the site
CREDITS = [(0.0, 90.0), (LENGTH - 150, LENGTH)]


@dataclass(eq=False)
class _Film:
    truth: list[Segment]
    found: list[Segment]
    strata: Strata
    spoken: list[list[Span]]  # by gender


def measure(bench: Bench) -> None:
    outcomes = Parallel(n_jobs=-1)(delayed(_library)(seed) for seed in range(LIBRARIES))
    rows = []
    for case in outcomes[0]:
        held, width = np.concatenate([own[case] for own in outcomes]).T
        rows.append([case, f"{len(held):,}", f"{held.mean():.1%}", f"{width.mean():.1%}"])
        bench.target(f"Coverage: {case}", float(held.mean()), ">=", 0.94, ".1%")
    bench.table("Checks that last", ["", "Checks", "Coverage", "Mean width"], rows)


def _library(seed: int) -> dict[str, Floats]:
    rng = np.random.default_rng(seed)
    old_model = [_film(rng, missed=0.15, confused=0.08) for _ in range(FILMS)]
    # Films that were checked keep their strata, and new ones get the new model's.
    new_model = old_model[:FIRST_FILMS] + [_film(rng, 0.04, 0.01) for _ in old_model[FIRST_FILMS:]]
    first, everything = np.arange(FILMS) < FIRST_FILMS, np.ones(FILMS, bool)
    some = np.arange(FILMS) % 4 == 0
    found: dict[str, list[tuple[bool, float]]] = {}

    def note(
        case: str, heard: _Listening, weights: np.ndarray, excluded: Sequence[Span] = ()
    ) -> None:
        if outcome := heard.judge(weights.astype(float), excluded):
            found.setdefault(case, []).append(outcome)

    for _ in range(DRAWS):
        for films in (old_model, new_model):
            heard = _Listening(films, rng)
            heard.draw(first, 300)
            if films is new_model:
                heard.draw(everything, 450)
                note("after a change of model", heard, everything)
                continue
            note("a quarter of the films", heard, first & some)
            note("after corrections that exclude spans", heard, first, CREDITS)
            note("films of unequal weight", heard, first * (1 + 3 * some))
            heard.draw(everything, 50)
            note("after the least top-up", heard, everything)
            heard.draw(np.arange(FILMS) == 1, 200)
            note("with one film checked closely", heard, everything)
            heard.draw(everything, 600)
            note("after a full top-up", heard, everything)
            note("a quarter, after top-ups", heard, some)
    return {case: np.array(own, float) for case, own in found.items()}


class _Listening:
    def __init__(self, films: Sequence[_Film], rng: Generator) -> None:
        self._films, self._rng = films, rng
        self._seconds = np.array([film.strata.seconds for film in films])
        self._rates = np.zeros_like(self._seconds)
        self._clips: list[list[tuple[float, int, Heard]]] = [[] for _ in films]

    def draw(self, chosen: np.ndarray, wanted: int) -> None:
        drawn = sum(len(own) for own, is_in in zip(self._clips, chosen, strict=True) if is_in)
        expected = (self._seconds * self._rates).sum(axis=1)
        weights = np.zeros(len(chosen))
        count, weights[chosen] = top_up(
            np.full(chosen.sum(), LENGTH), expected[chosen], drawn, wanted
        )
        if not count:
            return
        seed = int(self._rng.integers(1 << 32))
        places, times, strata = map(
            np.array, zip(*draw([f.strata for f in self._films], count, seed, weights), strict=True)
        )
        self._rates += rates_of(self._seconds, weights, np.bincount(strata, minlength=len(STRATA)))
        for place in np.unique(places):
            own = places == place
            women, men = (covered(spans, times[own]) for spans in self._films[place].spoken)
            answers = np.select([women, men], [Heard.FEMALE, Heard.MALE], Heard.NONE)
            self._clips[place] += zip(times[own], strata[own], answers, strict=True)

    def judge(self, weights: Floats, excluded: Sequence[Span]) -> tuple[bool, float] | None:
        """Whether the interval holds the truth, and its width."""
        samples = [
            FilmSample(
                _facts(film, tuple(excluded))[0],
                rates,
                [(s, heard) for t, s, heard in clips if not any(a <= t < b for a, b in excluded)],
            )
            for film, rates, clips in zip(self._films, self._rates, self._clips, strict=True)
        ]
        if sum(len(own.clips) for own, w in zip(samples, weights, strict=True) if w) < FEWEST:
            return None
        female, male = weights @ [_facts(film, tuple(excluded))[1] for film in self._films]
        estimate = corrected_share(*Pool(samples).tally(weights))
        assert estimate and estimate.low is not None and estimate.high is not None  # noqa: PT018
        return estimate.low <= female / (
            female + male
        ) <= estimate.high, estimate.high - estimate.low


@cache
def _facts(film: _Film, excluded: tuple[Span, ...]) -> tuple[list[float], tuple[float, float]]:
    """The seconds of its strata, and the true seconds of women and men."""
    true = Totals.of(film.truth, LENGTH, excluded)
    seconds = Strata.of(film.found, LENGTH, excluded).seconds
    return seconds.tolist(), (true.female_seconds, true.male_seconds)


def _film(rng: Generator, missed: float, confused: float) -> _Film:
    """Films differ in their share, their amount of speech, and how often the model errs."""
    share, pause, errs = rng.beta(2, 4), rng.uniform(1, 6), rng.exponential()
    lengths, gaps = rng.uniform(0.5, 4, 800), rng.exponential(pause, 800) + 0.3
    ends = np.cumsum(lengths + gaps)
    truth = [
        Segment(end - length, end, GENDERS[rng.random() >= share])
        for end, length in zip(ends.tolist(), lengths.tolist(), strict=True)
        if end < LENGTH
    ]
    found = [
        replace(
            s,
            label=GENDERS[(s.label == GENDERS[1]) != (rng.random() < errs * confused)],
            confidence=rng.uniform(0.8, 1),
        )
        for s in truth
        if rng.random() >= errs * missed * (1.5 if s.label == GENDERS[0] else 0.75)
    ]
    noise = [Segment(t, t + 1, GENDERS[0]) for t in range(int(LENGTH) - 1) if rng.random() < 0.01]
    found += without(noise, spans_of(truth))
    spoken = [spans_of(s for s in truth if s.label == gender) for gender in GENDERS]
    return _Film(truth, found, Strata.of(found, LENGTH), spoken)
