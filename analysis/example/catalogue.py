"""The invented titles and what is recorded about them: five years of a film fund."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from analysis.films.details import Details
from ml.formats.field_values import Kind

YEARS = range(2021, 2026)
FILMS_A_YEAR, EPISODES = 12, 4
DIRECTOR, BUDGET, COUNTRY = "Director's gender", "Budget", "Country"
FIELDS = {DIRECTOR: Kind.CHOICE, BUDGET: Kind.NUMBER, COUNTRY: Kind.CHOICES}

_FIRST_WORDS = "Amber Borrowed Distant Eleventh Hollow Last Paper Quiet Salt Winter"
_LAST_WORDS = "Atlas Bridge Ferry Garden Harbour Letter Orchard Signal"
_SERIES = ("Night Shift at the Weir", "Cousins", "The Long Table", "Low Tide", "Second Class")
_COUNTRIES = ("France", "Ireland", "Norway", "Spain")
# How much each genre adds to the chance that a part is a woman's.
_GENRES = {"Action": -0.12, "Comedy": 0.0, "Documentary": -0.03, "Drama": 0.06, "Thriller": -0.06}


class Title(NamedTuple):
    details: Details
    fields: dict[str, list[str]]
    womens_chance: float  # of having each part


def titles(rng: Generator) -> Iterator[Title]:
    names = [f"The {a} {b}" for a in _FIRST_WORDS.split() for b in _LAST_WORDS.split()]
    rng.shuffle(names)
    for year, series in zip(YEARS, _SERIES, strict=True):
        for _ in range(FILMS_A_YEAR):
            yield _title(rng, names.pop(), year)
        first = _title(rng, series, year)
        for number in range(1, EPISODES + 1):
            episode = {
                "title": f"{series}, episode {number} (invented)",
                "series": f"{series} (invented)",
                "season": 1,
                "episode": number,
            }
            yield first._replace(details=first.details | episode)


def _title(rng: Generator, name: str, year: int) -> Title:
    genre, by_a_woman = str(rng.choice(list(_GENRES))), rng.random() < 0.35
    fields = {
        DIRECTOR: ["Woman" if by_a_woman else "Man"],
        BUDGET: [str(10_000 * round(np.exp(rng.uniform(2, 5))))],
        COUNTRY: rng.choice(_COUNTRIES, rng.choice([1, 1, 2]), replace=False).tolist(),
    }
    chance = 0.3 + 0.015 * (year - YEARS[0]) + 0.2 * by_a_woman + _GENRES[genre]
    return Title({"title": f"{name} (invented)", "year": year, "genres": [genre]}, fields, chance)
