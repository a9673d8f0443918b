"""A figure year by year, and its trend where the titles support one."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from django.utils.translation import gettext

from analysis.dashboards.drawing.blocks import say
from analysis.dashboards.drawing.charts import Shape
from analysis.dashboards.findings.by_group import grouped
from analysis.dashboards.findings.common import Finding, Options
from analysis.dashboards.groups import Grouping
from analysis.dashboards.measures import Measure
from analysis.dashboards.selection import Selection
from analysis.dashboards.values import Arrangement
from ml import statistics
from ml.arrays import Floats
from ml.statistics import Estimate

LONGEST_BY_YEAR = 25  # a longer span is shown by decade
FEWEST_TITLES, FEWEST_YEARS = 10, 3  # for a trend
_MOST_LEVERAGE = 0.5  # above it, one title from a far year would decide the line


class Trend(NamedTuple):
    """The change along a straight line, from the first year to the last."""

    first: int
    last: int
    change: Estimate
    within_genres: Estimate | None
    is_straight: bool  # the line's ends are values that the figure can have


def span_variable(selection: Selection) -> str:
    years = selection.catalogue["year"][selection.table.members]
    years = years[~np.isnan(years)]
    return "decade" if len(years) and np.ptp(years) > LONGEST_BY_YEAR else "year"


def over_time(selection: Selection, options: Options) -> Finding:
    by, measure = options.by, options.measure
    grouping = Grouping(selection, by, measure, options.arrangements, (None, 12))
    names = [group.name for group in grouping.splits[0][0] if group.name != by[0].missing]
    has_own_bands = options.arrangements.get(by[0].key, Arrangement()).edges
    finding = grouped(grouping, Shape.TIME, names if has_own_bands else _without_gaps(names))
    words = say(*_in_words(trend(selection, measure), measure, selection.table.noun()))
    return finding._replace(blocks=[words, *finding.blocks])


def _without_gaps(names: Sequence[str]) -> list[str]:
    """Every year, or every decade, from the first of them to the last."""
    if not names:
        return []
    step, suffix = (10, "s") if names[0].endswith("s") else (1, "")
    first, last = (int(name.removesuffix("s")) for name in (names[0], names[-1]))
    return [f"{year}{suffix}" for year in range(first, last + 1, step)]


def trend(selection: Selection, measure: Measure) -> Trend | None:
    """A series that counts once stands at the mean year of its episodes."""
    table, film_years = selection.table, selection.catalogue["year"]
    members = table.having(table.members[~np.isnan(film_years[table.members])], measure)
    if not (summary := table.summary(members, measure)) or summary.count < FEWEST_TITLES:
        return None
    title = table.by_title(members)[1]

    def by_title(values: Floats) -> Floats:
        return np.bincount(title, values[members]) / np.bincount(title)

    years, (values, weights, _) = by_title(film_years), summary.sample
    middle = np.average(years, weights=weights)
    spread = weights * (years - middle) ** 2
    if len(set(years.round())) < FEWEST_YEARS or spread.max() > _MOST_LEVERAGE * spread.sum():
        return None
    first, last = round(years.min()), round(years.max())
    spans = (years - middle) / (last - first)
    change = statistics.slope(spans, values, weights=weights)
    assert change
    genre = selection.variables["genre"]
    genres = [by_title(genre.holding(g.name).astype(float)) for g in genre.groups(members)[0]]
    within = None
    if 1 < len(genres) <= summary.count / 4:
        within = statistics.slope(spans, values, np.column_stack(genres), weights)
    ends = summary.estimate.value + change.value * np.array([spans.min(), spans.max()])
    limits = -measure.highest, measure.highest
    return Trend(
        first,
        last,
        change.within(*limits),
        within and within.within(*limits),
        bool(ends.min() >= 0 and ends.max() <= measure.highest),
    )


def _in_words(found: Trend | None, measure: Measure, noun: str) -> Iterator[str]:
    if not found:
        yield gettext(
            "No trend is stated, because that takes at least {fewest} {titles} that are spread "
            "over {years} or more years, with no single one far from the rest."
        ).format(fewest=FEWEST_TITLES, titles=noun, years=FEWEST_YEARS)
        return
    change, within = found.change, found.within_genres
    size = measure.write_change(abs(change.value))
    yield _course(found).format(
        first=found.first, last=found.last, subject=measure.subject, size=size
    )
    if change.excludes_zero and not found.is_straight:
        return
    if change.low is not None:
        words = gettext("Allowing for chance, the change is very likely between {low} and {high}.")
        yield words.format(**measure.ends_of_change(change))
    if not (change.excludes_zero and within):
        return
    if within.excludes_zero:
        words = gettext(
            "Among {titles} of the same genres it is {size}, with a margin of {low} to {high}."
        )
    else:
        words = gettext("Among {titles} of the same genres there is no clear change.")
    size = measure.write_change(within.value, "+")
    yield words.format(titles=noun, size=size, **measure.ends_of_change(within))


def _course(found: Trend) -> str:
    if not found.change.excludes_zero:
        return gettext("From {first} to {last}, {subject} shows no clear rise or fall.")
    match found.change.value > 0, found.is_straight:
        case True, True:
            return gettext("From {first} to {last}, {subject} rose by about {size} in all.")
        case False, True:
            return gettext("From {first} to {last}, {subject} fell by about {size} in all.")
        case True, False:
            return gettext(
                "From {first} to {last}, {subject} rose, but too unevenly for one figure to "
                "describe it."
            )
    return gettext(
        "From {first} to {last}, {subject} fell, but too unevenly for one figure to describe it."
    )
