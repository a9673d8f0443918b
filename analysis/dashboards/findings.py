"""The figures that dashboards and reports state about the counted films."""

from typing import NamedTuple

import numpy as np

from analysis.dashboards.groups import Group
from analysis.dashboards.table import FilmTable
from ml import statistics
from ml.statistics import Estimate


class Trend(NamedTuple):
    """Change in the women's share in ten years."""

    films: int
    plain: Estimate | None
    adjusted: Estimate | None  # holding the mix of genres constant


def trend(table: FilmTable, genres: list[Group]) -> Trend:
    dated = ~np.isnan(table.years)
    if dated.sum() < 3:
        return Trend(int(dated.sum()), None, None)
    controls = np.zeros((len(table), len(genres)))
    for column, genre in enumerate(genres):
        controls[genre.members, column] = not genre.is_missing
    decades, shares = table.years[dated] / 10, table.shares[dated]
    return Trend(
        len(shares),
        statistics.slope(decades, shares),
        statistics.slope(decades, shares, controls[dated]),
    )


class Contrast(NamedTuple):
    first: Group
    second: Group
    in_both: int  # left out, since the interval needs independent groups
    difference: Estimate | None


def contrast(table: FilmTable, first: Group, second: Group) -> Contrast:
    only = [
        np.setdiff1d(one.members, other.members)
        for one, other in ((first, second), (second, first))
    ]
    difference = (
        statistics.difference(*(table.shares[m] for m in only)) if all(map(len, only)) else None
    )
    return Contrast(first, second, len(first.members) - len(only[0]), difference)


def within_films(table: FilmTable) -> dict[str, tuple[int, Estimate | None]]:
    """Means over films, each with the number of films that have the figure."""
    per_film = {
        "Women's turns in a film": table.female_turns,
        "Men's turns in a film": table.male_turns,
        "Seconds in a woman's turn": (table.female / np.maximum(table.female_turns, 1))[
            table.female_turns > 0
        ],
        "Seconds in a man's turn": (table.male / np.maximum(table.male_turns, 1))[
            table.male_turns > 0
        ],
        "Longest stretch without a woman's voice, minutes": table.longest / 60,
        "Singing in a film, minutes": table.singing / 60,
    }
    return {
        name: (len(values), statistics.mean(values).within(0, np.inf) if len(values) else None)
        for name, values in per_film.items()
    }
