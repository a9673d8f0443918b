"""Two selections side by side, overall and in each group."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from analysis.dashboards.drawing.blocks import Block, Link, Table, Text, note, row, say, warn
from analysis.dashboards.drawing.charts import Chart, Series, Shape, look_of
from analysis.dashboards.findings import common
from analysis.dashboards.findings.common import Finding, Options, Side
from analysis.dashboards.groups import Cell, Grouping
from analysis.dashboards.measures import SHARE, Measure
from analysis.dashboards.selection import Selection
from analysis.dashboards.table import Summary, Unit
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


def comparison(selection: Selection, options: Options) -> Finding:
    sides, measure = options.sides, options.measure
    title = f"{measure.name}: {sides[0].name} compared with {sides[1].name}"
    title += "".join(f", by {variable.in_sentence}" for variable in options.by)
    blocks = difference_in_words(sides, measure)
    pairs, hidden = _pairs(options, MOST_GROUPS)
    if all(pairs[0].cells):
        blocks += [
            _chart(selection, options, title, pairs),
            _table(selection, options, title, pairs),
        ]
    if hidden:
        blocks.append(note(f"There are {hidden:,} more groups. Only the largest are shown."))
    return Finding(title, blocks, lambda: _data(_pairs(options, None)[0]))


def difference_in_words(sides: Sequence[Side], measure: Measure) -> list[Block]:
    tables = [side.selection.table for side in sides]
    first, second = (table.summary(table.members, measure) for table in tables)
    if not (first and second):
        empty = sides[bool(first)].name
        return [warn(f"There is nothing to compare, because no film counts for {empty}.")]
    difference = _difference(first, second, measure)
    figures = [
        Text(
            f"{measure.write(summary.estimate.value)} for {side.name} (",
            Link(
                f"{summary.count:,} {table.noun(summary.count)}", side.selection.link((), measure)
            ),
            ")",
        )
        for side, table, summary in zip(sides, tables, (first, second), strict=True)
    ]
    if difference.low is None:
        verdict = "There are too few to say whether it is more than chance."
    else:
        meaning = "probably a" if difference.excludes_zero else "perhaps no"
        verdict = (
            f"{common.likely('it', difference, measure)}, so there is {meaning} real difference."
        )
    size = f". The difference is {measure.write_change(difference.value, '+')}. "
    checked = [table.checked(table.members) for table in tables] if measure is SHARE else []
    blocks: list[Block] = []
    subject = measure.subject
    if checked and all(own.whole_share for own in checked):  # it leads, as in the headline
        corrected = [
            f"{common.corrected_cell(c)} for {s.name}" for s, c in zip(sides, checked, strict=True)
        ]
        blocks.append(
            say(
                f"Corrected by listening, {common.lower(subject)} is ", Text.listing(corrected), "."
            )
        )
        subject, checked = "Before that correction, it", []
    blocks.append(say(f"{subject} is ", Text.listing(figures), size, verdict))
    if both := len(np.intersect1d(first.sample.units, second.sample.units)):
        blocks.append(note(f"The two selections have {both:,} {tables[0].noun(both)} in common."))
    if any(own.clips for own in checked):
        cells = (
            f"{s.name}: {common.corrected_cell(c)}." for s, c in zip(sides, checked, strict=True)
        )
        blocks.append(note("Corrected by listening. ", " ".join(cells)))
    return blocks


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
        return _Pair("".join(names) or "All", cells, found)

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
    tables = [(side.name, side.selection.table) for side in options.sides]
    counts = (f"{name}: {t.count(t.having(t.members, options.measure))}." for name, t in tables)
    table = selection.table
    rule = f" {table.unit.rule}." if table.has_series or table.unit is not Unit.TITLE else ""
    return Chart(
        Shape.ROWS,
        title,
        f"{selection.describe()}. {' '.join(counts)}{rule}",
        [pair.name for pair in pairs],
        series,
        common.scale_of(series, options.measure),
        common.margins_note(table, (mark for own in series for mark in own.marks)),
    )


def _table(selection: Selection, options: Options, title: str, pairs: Sequence[_Pair]) -> Table:
    measure, noun = options.measure, selection.table.noun().capitalize()

    def cells(pair: _Pair) -> Iterator[str | Link]:
        yield pair.name
        for cell in pair.cells:
            yield measure.write(cell.summary.estimate.value) if cell else "–"
            yield Link(f"{cell.summary.count:,}", cell.url) if cell else "0"
        yield measure.write_change(pair.difference.value, "+") if pair.difference else "–"
        if pair.difference and pair.difference.low is not None:
            yield measure.write_change_margin(pair.difference)
        else:
            yield "Too few to say" if pair.difference else ""

    columns = [
        "".join(variable.name for variable in options.by) or "Group",
        *(heading for side in options.sides for heading in (side.name, noun)),
        "Difference",
        common.MARGIN,
    ]
    return Table(title, columns, [row(*cells(pair)) for pair in pairs], (0, 6))


def _data(pairs: Sequence[_Pair]) -> Iterator[Sequence[object]]:
    yield _DATA_COLUMNS
    for name, cells, difference in pairs:
        sides = ((c.summary.count, c.summary.estimate.value) if c else (0, None) for c in cells)
        yield name, *(value for side in sides for value in side), *(difference or (None,) * 3)
