"""A figure year by year, and its trend where the titles support one."""

from typing import NamedTuple

import numpy as np

from analysis.dashboards.drawing.blocks import Block, say
from analysis.dashboards.drawing.charts import Shape
from analysis.dashboards.findings.by_group import grouped
from analysis.dashboards.findings.common import Finding, Options, likely, lower
from analysis.dashboards.groups import Grouping
from analysis.dashboards.measures import Measure
from analysis.dashboards.selection import Selection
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
    step, suffix = (10, "s") if by[0].key == "decade" else (1, "")
    starts = [int(name.removesuffix("s")) for name in names]
    every = [f"{year}{suffix}" for year in range(starts[0], starts[-1] + 1, step)] if starts else []
    finding = grouped(grouping, Shape.TIME, every)
    words = _in_words(trend(selection, measure), measure, selection.table.noun())
    return finding._replace(blocks=[words, *finding.blocks])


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
    return Trend(
        first, last, change, within, bool(ends.min() >= 0 and ends.max() <= measure.highest)
    )


def _in_words(found: Trend | None, measure: Measure, noun: str) -> Block:
    if not found:
        return say(
            f"No trend is stated, because that takes at least {FEWEST_TITLES} {noun} that are "
            f"spread over {FEWEST_YEARS} or more years."
        )
    start, change = f"From {found.first} to {found.last}, {lower(measure.subject)}", found.change
    margin = f" {likely('the change', change, measure)}." * (change.low is not None)
    if not change.excludes_zero:
        return say(f"{start} shows no clear rise or fall.{margin}")
    moved = f"{start} {'rose' if change.value > 0 else 'fell'}"
    if not found.is_straight:
        return say(f"{moved}, but too unevenly for one figure to describe it.")
    words = f"{moved} by about {measure.write_change(abs(change.value))} in all.{margin}"
    if (within := found.within_genres) and within.excludes_zero:
        words += (
            f" Among {noun} of the same genres it is {measure.write_change(within.value, '+')}, "
            f"with a margin of {measure.write_change_margin(within)}."
        )
    elif within:
        words += f" Among {noun} of the same genres there is no clear change."
    return say(words)
