"""The whole library as arrays with an entry for each film, each read when it is first needed."""

from collections.abc import Iterable
from functools import cached_property
from itertools import compress
from typing import Any

import numpy as np
from django.db.models import Case, Q, QuerySet, When

from analysis.columns import Among, number_columns, raw_rows
from analysis.models import Movie
from analysis.spotchecks.listening import AUDIBLE_SECONDS, CurrentFilms, Listening
from ml.arrays import Floats, Integers, Mask
from ml.words import value_key

FEMALE, MALE = "figures__female_seconds", "figures__male_seconds"  # after people's corrections
DURATION, CORRECTIONS = "figures__duration", "figures__corrections"
_AUDIBLE = "audible_seconds"
# Nearly every page needs these, and one query for all costs little more than one for each.
_USUAL = (
    "pk",
    "year",
    "edition_of",
    "series",
    "result",
    "result__cut_short",
    FEMALE,
    MALE,
    DURATION,
    CORRECTIONS,
    _AUDIBLE,
)


class Catalogue:
    """A film's place in `ids` is its position in every array."""

    @cached_property
    def _numbers(self) -> dict[str, Floats]:
        films = Movie.objects.annotate(**{_AUDIBLE: AUDIBLE_SECONDS}).order_by("pk")
        return dict(zip(_USUAL, number_columns(films, *_USUAL), strict=True))

    @cached_property
    def ids(self) -> Integers:
        return self._numbers["pk"].astype(int)

    def __len__(self) -> int:
        return len(self.ids)

    def __getitem__(self, path: str) -> Floats:
        """A number of each film, by its path from `Movie`. It is NaN where a film has none.

        A path such as "figures__first_voice=female" gives 1 or 0.
        """
        self.load(path)
        return self._numbers[path]

    def load(self, *paths: str) -> None:
        if wanted := sorted(set(paths) - self._numbers.keys()):
            ids, *columns = number_columns(Movie.objects.all(), "pk", *map(_expression, wanted))
            self._numbers |= zip(wanted, (self.spread(ids, own) for own in columns), strict=True)

    def spread(self, ids: Floats, values: Floats) -> Floats:
        """The values at their films' positions."""
        column, (positions, known) = np.full(len(self), np.nan), self._positions(ids)
        column[positions] = values[known]
        return column

    def numbers(self, rows: QuerySet[Any], film: str, number: str) -> Floats:
        return self.spread(*number_columns(rows, film, number))

    def pairs(self, rows: QuerySet[Any], film: str, value: str) -> tuple[Integers, list[Any]]:
        """Positions and their values, of which a film may have several."""
        found = raw_rows(rows, film, value)
        positions, known = self._positions(np.array([row[0] for row in found], int))
        return positions, [row[1] for row in compress(found, known.tolist())]

    def _positions(self, ids: Floats | Integers) -> tuple[Integers, Mask]:
        """Of those that are known: a film may have been added since `ids` was read."""
        positions = self._position_of.take(ids.astype(int), mode="clip")
        return positions[positions >= 0], positions >= 0

    @cached_property
    def _position_of(self) -> Integers:
        positions = np.full(self.ids.max(initial=0) + 2, -1)
        positions[self.ids] = np.arange(len(self))
        return positions

    def among(self, films: QuerySet[Movie] | Iterable[int]) -> Mask:
        ids = number_columns(films, "pk")[0] if isinstance(films, QuerySet) else list(films)
        return np.isin(self.ids, ids)

    def films(self, positions: Integers) -> QuerySet[Movie]:
        if len(positions) == len(self):
            return Movie.objects.all()
        return Movie.objects.filter(Among("pk", self.ids[positions].tolist()))

    @cached_property
    def listening(self) -> Listening:
        return Listening(CurrentFilms.of(self["pk"], self["result"], self[_AUDIBLE]))

    @cached_property
    def titles(self) -> list[str]:
        """With their years. Where that leaves two alike, their numbers tell them apart."""
        positions, titles = self.pairs(Movie.objects.all(), "pk", "title")
        names, seen = [""] * len(self), set()
        years = np.nan_to_num(self["year"]).astype(int).tolist()
        for position, title in sorted(zip(positions.tolist(), titles, strict=True)):
            name = f"{title} ({years[position]})" if years[position] else title
            key = value_key(name)
            names[position] = f"{name}, no. {self.ids[position]}" if key in seen else name
            seen.add(key)
        return names


def _expression(path: str) -> str | Case:
    name, is_test, value = path.partition("=")
    if not is_test:
        return path
    return Case(When(Q((name, value)), then=1), When(Q((f"{name}__gt", "")), then=0))
