"""Does a short review put a poor track's share right, and are women's exchanges found?"""

from collections.abc import Iterable, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from benchmarks import character_pages
from benchmarks.bench import Bench, known, shown
from benchmarks.casts import Turn
from benchmarks.degraded_films import AnalysedFilm, Damage, analysed
from benchmarks.listener import Listener, Truth
from ml.characters.bechdel import find_exchanges
from ml.characters.cast import cast_of
from ml.characters.corrections import Corrected
from ml.characters.lines import Line
from ml.segments import GENDERS, Label
from ml.totals import share

TELEPHONE = (300, 3400)  # Hz
# Each script is heard too slow and too fast. The first is also heard as it was recorded.
FILMS = [
    (0, Damage()),
    *enumerate([Damage(0.88, TELEPHONE), Damage(0.9), Damage(0.85), Damage(0.83), Damage(0.87)]),
    *enumerate([Damage(1.14), Damage(1.2), Damage(1.12, TELEPHONE), Damage(1.17), Damage(1.1)]),
]
ANSWERS, SHUFFLES = 20, 10
STARTS_OFF, CLOSE = 0.03, 0.01
FIRST = 10  # candidates or suggestions that a person is likely to hear


class State(NamedTuple):
    """Of a review, after some answers."""

    error: float  # of the share
    is_held: bool  # by the stated range
    width: float
    is_enough: bool  # the page says that more listening is not worth it


def main(bench: Bench) -> None:
    films = [analysed(bench, seed, damage) for seed, damage in FILMS]
    measure_reviews(bench, films)
    measure_exchanges(bench, films)
    measure_merges(bench, films)
    character_pages.measure(bench)


def measure_reviews(bench: Bench, films: Sequence[AnalysedFilm]) -> None:
    rng = np.random.default_rng(0)
    reviews = [_in_our_order(film) for film in films]
    shuffled = [np.abs([_in_random_order(film, rng) for _ in range(SHUFFLES)]) for film in films]
    rows = [
        [
            str(film.damage),
            str(len({turn.speaker for turn in film.turns})),
            shown(_share_of(film.turns)),
            *(f"{100 * states[answers].error:+.1f}" for answers in (0, 5, 10, ANSWERS)),
            f"{100 * random.mean():.1f}",
            f"{100 * states[0].width:.1f}, {100 * states[-1].width:.1f}",
            str(next((n for n, state in enumerate(states) if state.is_enough), "not yet")),
        ]
        for film, states, random in zip(films, reviews, shuffled, strict=True)
    ]
    header = ["Damage", "Speakers", "True share", "Automatic", "5 answers", "10", "20"]
    header += ["20 in random order", "Range's width, first and last", "Enough after"]
    bench.table("Error in the share, in points", header, rows)

    poor = [place for place, states in enumerate(reviews) if abs(states[0].error) > STARTS_OFF]
    ours = float(np.mean([abs(reviews[place][-1].error) <= CLOSE for place in poor]))
    random = np.mean([shuffled[place] <= CLOSE for place in poor])
    print(f"In random order, {random:.0%} of the reviews end within 1 point.")
    bench.target("Films that start over 3 points off", len(poor), ">=", 10, "d")
    bench.target("Of those, within 1 point after 20 answers", ours, ">=", 0.9, ".0%")
    held = float(np.mean([state.is_held for states in reviews for state in states]))
    bench.target("Ranges that hold the true share, at every step", held, ">=", 0.95, ".1%")


def _in_our_order(film: AnalysedFilm) -> list[State]:
    listener, truth, states = Listener(film), _share_of(film.turns), []
    for _ in range(ANSWERS + 1):
        review = listener.review()
        low, high = review.range() or (0, 1)
        question, error = (
            next(review.questions(listener.skipped)),
            _share_of(listener.film.lines) - truth,
        )
        states.append(State(error, low <= truth <= high, high - low, not question.is_worth_asking))
        listener.answer(question)
    return states


def _in_random_order(film: AnalysedFilm, rng: Generator) -> float:
    """Whole voices, which is a harder rival than random lines."""
    listener = Listener(film)
    voices = [own for own in listener.review().questions() if len(own.voices) == 1]
    for place in rng.permutation(len(voices))[:ANSWERS]:
        listener.answer(voices[place])
    return _share_of(listener.film.lines) - _share_of(film.turns)


def _share_of(speech: Sequence[Turn | Line]) -> float:
    return known(
        share(*(sum(x.end - x.start for x in speech if x.label == own) for own in GENDERS))
    )


def measure_exchanges(bench: Bench, films: Sequence[AnalysedFilm]) -> None:
    """A candidate is right if one woman is heard in it straight after another."""
    rows = []
    for film in films:
        truth, exchanges = Truth(film.turns), _true_exchanges(film.turns)
        candidates = sorted(
            find_exchanges(Corrected(film.segments).lines), key=lambda c: -c.promise()
        )
        heard = [set(_replies(truth.within(own.lines))) for own in candidates]
        found = set[tuple[Turn, Turn]]().union(*heard)
        recall = float(np.mean([bool(found & replies) for replies in exchanges]))
        right = [any(replies & own for replies in exchanges) for own in heard]
        scores = recall, float(np.mean(right or 0)), float(np.mean(right[:FIRST] or 0))
        counts = str(len(exchanges)), str(len(candidates))
        rows.append([str(film.damage), *counts, *map(shown, scores)])
        if film.damage == Damage():
            bench.target("Exchanges between women among the candidates", recall, ">=", 0.9, ".1%")
    header = ["Damage", "Exchanges", "Candidates", "Found", "Precision", "Of the first ten"]
    bench.table("Bechdel candidates, before any review", header, rows)


def _true_exchanges(turns: Sequence[Turn]) -> list[set[tuple[Turn, Turn]]]:
    """From the script: in one scene, two women or more speak with no man between them."""
    runs = groupby(turns, lambda turn: (turn.scene, turn.label))
    exchanges = (set(_replies(run)) for (_, label), run in runs if label == Label.FEMALE)
    return [replies for replies in exchanges if replies]


def _replies(turns: Iterable[Turn]) -> list[tuple[Turn, Turn]]:
    return [(one, other) for one, other in pairwise(turns) if one.speaker != other.speaker]


def measure_merges(bench: Bench, films: Sequence[AnalysedFilm]) -> None:
    right = []
    for film in films:
        truth, listener = Truth(film.turns), Listener(film)
        pairs = listener.sounds.alike(cast_of(listener.film))
        right += [
            truth.most_heard(one.lines, "speaker") == truth.most_heard(other.lines, "speaker")
            for one, other in pairs[:FIRST]
        ]
    print(f"Of {len(right)} suggested merges, {sum(right)} join one speaker's voices.")
