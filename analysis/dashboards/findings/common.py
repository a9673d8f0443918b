"""The words, marks and cells that findings share."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from django.urls import reverse
from django.utils.translation import gettext, ngettext

from analysis.dashboards.drawing.blocks import Block, Link, Text, warn
from analysis.dashboards.drawing.charts import Chart, Mark, Scale, Series
from analysis.dashboards.groups import Cell
from analysis.dashboards.measures import SHARE, Measure
from analysis.dashboards.selection import Selection
from analysis.dashboards.table import FEWEST_FOR_A_MARGIN, FilmTable, Summary
from analysis.dashboards.values import Arrangement
from analysis.dashboards.variables import Variable
from analysis.films.invented import notice
from analysis.spotchecks.listening import Checked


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


def about(selection: Selection, measure: Measure = SHARE, sides: Sequence[Side] = ()) -> str:
    """All that a chart needs to stand alone."""

    def count(own: Selection) -> str:
        return own.table.count(own.table.having(own.table.members, measure))

    counts = ". ".join(f"{name}: {count(own)}" for name, own in sides) or count(selection)
    return f"{notice()}{selection.describe()}. {counts}. {selection.table.rule}".strip()


def margins_note(table: FilmTable, marks: Iterable[Mark]) -> str:
    words = gettext(
        "The line through a mark is its margin: how far the figure could move by chance with "
        "other {titles} of the same kind."
    )
    if any(mark.dots for mark in marks):
        words += " " + gettext(
            "A group of fewer than {fewest} {titles} has no margin: its mark is hollow, and each "
            "small grey dot is one of them."
        )
    return words.format(fewest=FEWEST_FOR_A_MARGIN, titles=table.noun())


def lacking(selection: Selection, measure: Measure) -> list[Block]:
    table = selection.table
    if len(having := table.having(table.members, measure)) < len(table):
        words = gettext("This leaves out {films}, for which this figure is not known.")
        return [warn(words.format(films=table.count(np.setdiff1d(table.members, having))))]
    return []


def mark_of(cell: Cell, place: int, table: FilmTable, measure: Measure) -> Mark:
    summary = cell.summary
    value, margin = measure.write(summary.estimate.value), measure.write_margin(summary.estimate)
    if margin:
        value = gettext("{figure}, with a margin of {margin}").format(figure=value, margin=margin)
    lines = ", ".join(cell.names), table.titles(summary.count), value
    dots = summary.sample.values.tolist() if summary.is_small else ()
    label = measure.write_briefly(summary.estimate.value)
    label = f"({label})" if summary.is_small else label
    return Mark(place, *summary.estimate, dots, label, lines, cell.url)


def scale_of(series: Sequence[Series], measure: Measure) -> Scale:
    marks = [mark for own in series for mark in own.marks]
    values = (value for mark in marks for value in (mark.value, mark.high or 0, *mark.dots))
    write, least_step = ("{:.0%}".format, 0.01) if measure.is_percent else ("{:,g}".format, 0)
    return Scale.over(measure.axis_title, values, write, measure.even, least_step)


def title_link(selection: Selection, title: int) -> Link:
    name = selection.table.title_name(title)
    if title < 0:
        return Link(name, selection.link([(selection.variables["series"], name)]))
    return Link(name, reverse("film", args=[selection.catalogue.ids[title]]))


def margin_or_titles(selection: Selection, summary: Summary, measure: Measure) -> Text:
    if not summary.is_small:
        return Text(measure.write_margin(summary.estimate) or gettext("None: they are all alike"))
    titles = zip(summary.sample.units.tolist(), summary.sample.values.tolist(), strict=True)
    named = [
        Text(title_link(selection, title), f": {measure.write_own(value)}" * (summary.count > 1))
        for title, value in titles
    ]
    return Text.of(gettext("Only {titles}"), titles=Text.joined(named, "; "))


def corrected_cell(checked: Checked) -> str:
    if share := checked.whole_share:
        words = gettext("{share} (margin {low} to {high})")
        return words.format(share=SHARE.write(share.value), **SHARE.ends(share))
    if (needed := checked.clips_needed) and not checked.without_media:
        return ngettext("Needs {count:,} more clip", "Needs {count:,} more clips", needed).format(
            count=needed
        )
    if checked.share:
        return gettext("{share} in {covered:,} of {films:,} films").format(
            share=SHARE.write(checked.share.value), covered=checked.covered, films=checked.films
        )
    return gettext("Cannot be checked") if checked.without_media else gettext("No speech was heard")


def titled(title: str, by: Sequence[Variable]) -> str:
    if not by:
        return title
    fields = Text.listing([variable.in_sentence for variable in by])
    return gettext("{title}, by {fields}").format(title=title, fields=fields)
