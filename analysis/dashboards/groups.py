"""Ways to split the counted films. Films that lack the property get a group of their own."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np

from analysis.dashboards.selection import Selection
from analysis.dashboards.table import FilmTable
from analysis.models import Fact, Movie
from ml.arrays import Integers

SHARE_BINS = 20
MOST_DISTINCT_NUMBERS = 8  # a field with more is grouped by quarters


class Group(NamedTuple):
    name: str
    members: Integers  # positions in the table
    is_missing: bool = False


def ways(selection: Selection) -> dict[str, str]:
    fixed = {
        key: key.capitalize() for key in ("genre", "decade", "year", "collection", "series", "film")
    }
    return fixed | {f"field-{pk}": name for pk, name in selection.names["field"].items()}


def split(
    table: FilmTable, selection: Selection, by: str, most_films: int | None = None
) -> list[Group]:
    """A film with several genres or collections is in each of them.

    `most_films` limits a split by film, which has a group for every one.
    """
    films = table.films.values("pk")
    if by in ("year", "decade"):
        step = 10 if by == "decade" else 1
        starts = table.years // step * step
        names = {
            start: f"{start:.0f}{'s' if step > 1 else ''}"
            for start in np.unique(starts[~np.isnan(starts)])
        }
        groups = [Group(name, np.flatnonzero(starts == start)) for start, name in names.items()]
        return _with_missing(table, groups, "No year")
    if by == "share":
        bins = np.minimum(table.shares * SHARE_BINS, SHARE_BINS - 1).astype(int)
        return [
            Group(f"{i / SHARE_BINS:.0%} to {(i + 1) / SHARE_BINS:.0%}", np.flatnonzero(bins == i))
            for i in range(SHARE_BINS)
        ]
    pairs: Iterable[tuple[int, str]]
    if by in ("genre", "collection"):
        links = (
            getattr(Movie, f"{by}s")
            .through.objects.filter(movie__in=films)
            .values_list("movie", by)
        )
        pairs = ((pk, selection.names[by].get(other, "")) for pk, other in links)
    elif by == "series":
        pairs = table.films.values_list("pk", "series__name")
    elif by == "film":
        ids = table.ids[:most_films].tolist()
        titles = Movie.objects.only("title", "year").in_bulk(ids)
        return [Group(str(titles[pk]), np.array([position])) for position, pk in enumerate(ids)]
    else:
        facts = Fact.objects.filter(field=int(by.removeprefix("field-")), movie__in=films)
        rows = list(facts.values_list("movie", "value", "number"))
        if ranges := _quarters(table, {pk: number for pk, _, number in rows}):
            return _with_missing(table, ranges, "Not stated, or not a number")
        pairs = ((pk, value) for pk, value, _ in rows)
    positions = _positions(table)
    members, spellings = defaultdict(list), dict[str, str]()
    for pk, name in pairs:
        if name and pk in positions:
            members[spellings.setdefault(name.casefold(), name)].append(positions[pk])
    groups = [Group(name, np.array(members[name])) for name in sorted(members, key=str.casefold)]
    return _with_missing(table, groups, "Not stated" if by.startswith("field") else f"No {by}")


def _positions(table: FilmTable) -> dict[int, int]:
    return {pk: position for position, pk in enumerate(table.ids.tolist())}


def _quarters(table: FilmTable, numbers: Mapping[int, float | None]) -> list[Group]:
    values = np.array([numbers.get(pk) for pk in table.ids.tolist()], float)
    known = values[~np.isnan(values)]
    if len(np.unique(known)) <= MOST_DISTINCT_NUMBERS or len(known) < 0.8 * len(
        numbers.keys() & _positions(table).keys()
    ):
        return []
    quarter = np.searchsorted(np.quantile(known, (0.25, 0.5, 0.75)), values)
    groups = [np.flatnonzero((quarter == index) & ~np.isnan(values)) for index in range(4)]
    return [
        Group(f"{values[g].min():,.12g} to {values[g].max():,.12g}", g) for g in groups if len(g)
    ]


def _with_missing(table: FilmTable, groups: list[Group], name: str) -> list[Group]:
    rest = np.ones(len(table), bool)
    for group in groups:
        rest[group.members] = False
    return [*groups, Group(name, np.flatnonzero(rest), True)] if rest.any() else groups
