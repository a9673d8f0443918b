"""The words, marks and cells that findings share."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from django.urls import reverse

from analysis.dashboards.drawing.blocks import Block, Link, Text, warn
from analysis.dashboards.drawing.charts import Chart, Mark, Scale, Series
from analysis.dashboards.groups import Cell
from analysis.dashboards.measures import SHARE, Measure
from analysis.dashboards.selection import Selection
from analysis.dashboards.table import FEWEST_FOR_A_MARGIN, FilmTable, Summary, Unit
from analysis.dashboards.values import Arrangement
from analysis.dashboards.variables import Variable
from analysis.films.invented import notice
from analysis.spotchecks.listening import Checked
from ml.statistics import Estimate

MARGIN = "Margin"


class Finding(NamedTuple):
    title: str
    blocks: Sequence[Block]
    data: Callable[[], Iterable[Sequence[object]]] = list  # its numbers, unrounded

    @property
    def chart(self) -> Chart | None:
        return next((block for block in self.blocks if isinstance(block, Chart)), None)


class Side(NamedTuple):
    """Of a comparison."""

    name: str
    selection: Selection


@dataclass(frozen=True)
class Options:
    """What a user has chosen on a view, apart from its films."""

    measure: Measure = SHARE
    by: Sequence[Variable] = ()
    arrangements: Mapping[str, Arrangement] = field(default_factory=dict)
    sides: Sequence[Side] = ()
    by_balance: bool = True
    length: int = 10


def about(selection: Selection, measure: Measure = SHARE) -> str:
    """All that a chart needs to stand alone."""
    table = selection.table
    count = table.count(table.having(table.members, measure))
    rule = f" {table.unit.rule}." if table.has_series or table.unit is not Unit.TITLE else ""
    return f"{notice()}{selection.describe()}. {count}.{rule}"


def margins_note(table: FilmTable, marks: Iterable[Mark]) -> str:
    small = (
        f" A group of fewer than {FEWEST_FOR_A_MARGIN} {table.noun()} has no margin: its mark is "
        "hollow, and each small grey dot is one of them."
    )
    return (
        f"The line through a mark is its margin: how far the figure could move by chance with "
        f"other {table.noun()} of the same kind.{small * any(mark.dots for mark in marks)}"
    )


def lacking(selection: Selection, measure: Measure) -> list[Block]:
    table = selection.table
    if len(having := table.having(table.members, measure)) < len(table):
        rest = table.count(np.setdiff1d(table.members, having))
        return [warn(f"This leaves out {rest}, for which this figure is not known.")]
    return []


def mark_of(cell: Cell, place: int, table: FilmTable, measure: Measure) -> Mark:
    summary = cell.summary
    value, margin = measure.write(summary.estimate.value), measure.write_margin(summary.estimate)
    lines = (
        ", ".join(cell.names),
        f"{summary.count:,} {table.noun(summary.count)}",
        f"{value}, with a margin of {margin}" if margin else value,
    )
    dots = summary.sample.values.tolist() if summary.is_small else ()
    label = measure.write(summary.estimate.value, 0 if measure.unit == "%" else 1).split()[0]
    label = f"({label})" if summary.is_small else label
    return Mark(place, *summary.estimate, dots, label, lines, cell.url)


def scale_of(series: Sequence[Series], measure: Measure) -> Scale:
    marks = [mark for own in series for mark in own.marks]
    values = (value for mark in marks for value in (mark.value, mark.high or 0, *mark.dots))
    if measure.unit == "%":
        return Scale.over(measure.name, values, "{:.0%}".format, measure.even, least_step=0.01)
    title = f"{measure.name}, in {measure.unit}" if measure.unit else measure.name
    return Scale.over(title, values, "{:,g}".format, measure.even)


def title_link(selection: Selection, title: int) -> Link:
    name = selection.table.title_name(title)
    if title < 0:
        return Link(name, selection.link([(selection.variables["series"], name)]))
    return Link(name, reverse("film", args=[selection.catalogue.ids[title]]))


def margin_or_titles(selection: Selection, summary: Summary, measure: Measure) -> Text:
    if not summary.is_small:
        return Text(measure.write_margin(summary.estimate) or "None: they are all alike")
    titles = zip(summary.sample.units.tolist(), summary.sample.values.tolist(), strict=True)
    named = [
        Text(title_link(selection, title), f": {measure.write_own(value)}" * (summary.count > 1))
        for title, value in titles
    ]
    return Text("Only ", *(Text("; " * (n > 0), own) for n, own in enumerate(named)))


def corrected_cell(checked: Checked) -> str:
    if share := checked.whole_share:
        return f"{SHARE.write(share.value)} (margin {SHARE.write_margin(share)})"
    if checked.clips_needed and not checked.without_media:
        return f"Needs {checked.clips_needed:,} more clips"
    if checked.share:
        return (
            f"{SHARE.write(checked.share.value)} in {checked.covered:,} of {checked.films:,} films"
        )
    return "Cannot be checked" if checked.without_media else "No speech was heard"


def likely(name: str, change: Estimate, measure: Measure) -> str:
    margin = measure.write_change_margin(change, "and")
    return f"Allowing for chance, {name} is very likely between {margin}"


def lower(name: str) -> str:
    return name[0].lower() + name[1:]
