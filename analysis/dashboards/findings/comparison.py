"""Two selections side by side, overall and in each group."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from django.utils.text import capfirst
from django.utils.translation import gettext, ngettext

from analysis.dashboards.drawing.blocks import Block, Link, Table, Text, note, row, say, warn
from analysis.dashboards.drawing.charts import Chart, Series, Shape, look_of
from analysis.dashboards.findings import common
from analysis.dashboards.findings.common import Finding, Options, Side
from analysis.dashboards.groups import Cell, Grouping
from analysis.dashboards.measures import SHARE, Measure
from analysis.dashboards.selection import Selection
from analysis.dashboards.table import Summary
from analysis.dashboards.values import Arrangement
from ml import statistics
from ml.statistics import Estimate

MOST_GROUPS = 20
_DATA_COLUMNS = (
    *("group", "first_titles", "first", "second_titles", "second"),
    *("difference", "difference_low", "difference_high"),
)


class _Pair(NamedTuple):
    name: str
    cells: Sequence[Cell | None]
    difference: Estimate | None

    @property
    def label(self) -> str:
        return self.name or gettext("All")


def comparison(selection: Selection, options: Options) -> Finding:
    sides, measure = options.sides, options.measure
    title = gettext("{figure}: {first} compared with {second}").format(
        figure=measure.name, first=sides[0].name, second=sides[1].name
    )
    title = common.titled(title, options.by)
    blocks = difference_in_words(sides, measure)
    pairs, hidden = _pairs(options, MOST_GROUPS)
    if all(pairs[0].cells):
        blocks += [
            _chart(selection, options, title, pairs),
            _table(selection, options, title, pairs),
        ]
    if hidden:
        words = ngettext(
            "There is {count:,} more group. Only the largest are shown.",
            "There are {count:,} more groups. Only the largest are shown.",
            hidden,
        )
        blocks.append(note(words.format(count=hidden)))
    return Finding(title, blocks, lambda: _data(_pairs(options, None)[0]))


def difference_in_words(sides: Sequence[Side], measure: Measure) -> list[Block]:
    tables = [side.selection.table for side in sides]
    first, second = (table.summary(table.members, measure) for table in tables)
    if not (first and second):
        words = gettext("There is nothing to compare, because no film counts for {side}.")
        return [warn(words.format(side=sides[bool(first)].name))]
    if np.array_equal(tables[0].members, tables[1].members):
        return [
            warn(gettext("There is nothing to compare, because both sides have the same films."))
        ]
    parts: dict[str, str | Link] = {"subject": capfirst(measure.subject)}
    for key, side, summary in zip(("first", "second"), sides, (first, second), strict=True):
        count = side.selection.table.titles(summary.count)
        parts[key], parts[f"{key}_figure"] = side.name, measure.write(summary.estimate.value)
        parts[f"{key}_titles"] = Link(count, side.selection.link((), measure))
    words = gettext(
        "{subject} is {first_figure} for {first} ({first_titles}) and {second_figure} for "
        "{second} ({second_titles})."
    )
    blocks: list[Block] = []
    checked = [table.checked(table.members) for table in tables] if measure is SHARE else []
    if leads := bool(checked) and all(own.whole_share for own in checked):  # as in the headline
        one, other = map(common.corrected_cell, checked)
        corrected = gettext(
            "Corrected by listening, women's share of speaking time is {one} for {first} and "
            "{other} for {second}."
        )
        blocks.append(say(Text.of(corrected, one=one, other=other, **parts)))
        words = gettext(
            "Before that correction, it is {first_figure} for {first} ({first_titles}) and "
            "{second_figure} for {second} ({second_titles})."
        )
    blocks.append(
        say(Text.of(words, **parts), *_verdict(_difference(first, second, measure), measure))
    )
    if both := len(np.intersect1d(first.sample.units, second.sample.units)):
        words = gettext("The two selections have {titles} in common.")
        blocks.append(note(words.format(titles=tables[0].titles(both))))
    if not leads and any(own.clips for own in checked):
        cells = (
            f"{s.name}: {common.corrected_cell(c)}." for s, c in zip(sides, checked, strict=True)
        )
        blocks.append(note(gettext("Corrected by listening."), *cells))
    return blocks


def _verdict(difference: Estimate, measure: Measure) -> Iterator[str]:
    size = measure.write_change(difference.value, "+")
    yield gettext("The difference is {size}.").format(size=size)
    if difference.low is None:
        words = gettext("There are too few to say whether it is more than chance.")
    elif difference.excludes_zero:
        words = gettext(
            "Allowing for chance, it is very likely between {low} and {high}, so there is "
            "probably a real difference."
        )
    else:
        words = gettext(
            "Allowing for chance, it is very likely between {low} and {high}, so there is "
            "perhaps no real difference."
        )
    yield words.format(**measure.ends_of_change(difference))


def _difference(first: Summary, second: Summary, measure: Measure) -> Estimate:
    if first.is_small or second.is_small:
        return Estimate(first.estimate.value - second.estimate.value)
    found = statistics.difference(first.sample, second.sample)
    return found.within(-measure.highest, measure.highest)


def _pairs(options: Options, most: int | None) -> tuple[list[_Pair], int]:
    measure = options.measure
    groupings = [Grouping(side.selection, options.by, measure, {}) for side in options.sides]
    members = [side.selection.table.members for side in options.sides]

    def pair(names: tuple[str, ...], within: np.ndarray) -> _Pair:
        first, second = cells = [
            grouping.cell(names, np.intersect1d(own, within, assume_unique=True))
            for grouping, own in zip(groupings, members, strict=True)
        ]
        found = _difference(first.summary, second.summary, measure) if first and second else None
        return _Pair("".join(names), cells, found)

    either = np.union1d(*members)
    pairs, hidden = [pair((), either)], 0
    for variable in options.by:
        arrangement = options.arrangements.get(variable.key, Arrangement())
        groups, hidden = variable.groups(either, arrangement, most)
        pairs += [own for g in groups if any((own := pair((g.name,), g.members)).cells)]
    return pairs, hidden


def _chart(selection: Selection, options: Options, title: str, pairs: Sequence[_Pair]) -> Chart:
    series = [
        Series(
            side.name,
            look_of(index, 2),
            [
                common.mark_of(
                    cell._replace(names=(side.name, *cell.names)),
                    place,
                    side.selection.table,
                    options.measure,
                )
                for place, pair in enumerate(pairs)
                if (cell := pair.cells[index])
            ],
        )
        for index, side in enumerate(options.sides)
    ]
    return Chart(
        Shape.ROWS,
        title,
        common.about(selection, options.measure, options.sides),
        [pair.label for pair in pairs],
        series,
        common.scale_of(series, options.measure),
        common.margins_note(selection.table, (mark for own in series for mark in own.marks)),
    )


def _table(selection: Selection, options: Options, title: str, pairs: Sequence[_Pair]) -> Table:
    measure, noun = options.measure, selection.table.noun().capitalize()

    def cells(pair: _Pair) -> Iterator[str | Link]:
        yield pair.label
        for cell in pair.cells:
            yield measure.write(cell.summary.estimate.value) if cell else "–"
            yield Link(f"{cell.summary.count:,}", cell.url) if cell else "0"
        yield measure.write_change(pair.difference.value, "+") if pair.difference else "–"
        if pair.difference and pair.difference.low is not None:
            yield gettext("{low} to {high}").format(**measure.ends_of_change(pair.difference))
        else:
            yield gettext("Too few to say") if pair.difference else ""

    columns = [
        "".join(variable.name for variable in options.by) or gettext("Group"),
        *(heading for side in options.sides for heading in (side.name, noun)),
        gettext("Difference"),
        gettext("Margin"),
    ]
    return Table(title, columns, [row(*cells(pair)) for pair in pairs], (0, 6))


def _data(pairs: Sequence[_Pair]) -> Iterator[Sequence[object]]:
    yield _DATA_COLUMNS
    for name, cells, difference in pairs:
        sides = ((c.summary.count, c.summary.estimate.value) if c else (0, None) for c in cells)
        yield (
            name or "All",
            *(value for side in sides for value in side),
            *(difference or (None,) * 3),
        )
