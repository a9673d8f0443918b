"""A figure for each group of one field, or of two."""

from collections.abc import Sequence

from django.utils.translation import gettext, ngettext

from analysis.dashboards.drawing.blocks import Block, Link, Table, note, row
from analysis.dashboards.drawing.charts import MOST_SERIES, Chart, Series, Shape, look_of
from analysis.dashboards.findings import common
from analysis.dashboards.findings.common import Finding, Options
from analysis.dashboards.findings.comparison import difference_in_words
from analysis.dashboards.groups import DATA_COLUMNS, Grouping
from analysis.dashboards.measures import SHARE
from analysis.dashboards.selection import Selection
from analysis.dashboards.table import FEWEST_FOR_A_MARGIN

_MOST = {1: (60,), 2: (24, 12)}  # groups that are shown, of each field


def by_group(selection: Selection, options: Options) -> Finding:
    most = _MOST[len(options.by)]
    grouping = Grouping(selection, options.by, options.measure, options.arrangements, most)
    names = [group.name for group in grouping.splits[0][0]]
    finding = grouped(grouping, Shape.ROWS, names)
    words = difference_in_words(options.sides, options.measure) if options.sides else []
    return finding._replace(blocks=[*words, *finding.blocks])


def grouped(grouping: Grouping, shape: Shape, categories: Sequence[str]) -> Finding:
    """Groups that are not among the categories are in the table, and not in the chart."""
    selection, measure, by = grouping.selection, grouping.measure, grouping.by
    title = common.titled(measure.name, by)
    table = selection.table
    title_count = table.title_count(table.members)
    blocks: list[Block] = common.lacking(selection, measure)
    if categories and grouping.cells:
        blocks.append(_chart(grouping, title, shape, categories))
    if grouping.cells:
        blocks.append(_table(grouping, title))
    for variable, (groups, hidden) in zip(by, grouping.splits, strict=True):
        if hidden:
            words = ngettext(
                "{field} has {count:,} more group. Only the largest are shown.",
                "{field} has {count:,} more groups. Only the largest are shown.",
                hidden,
            )
            blocks.append(note(words.format(field=variable.name, count=hidden)))
        elif sum(table.title_count(group.members) for group in groups) > title_count:
            words = gettext("A {title} with more than one value for {field} counts in each.")
            blocks.append(note(words.format(title=table.noun(1), field=variable.in_sentence)))
    return Finding(title, blocks, lambda: [DATA_COLUMNS, *grouping.rows()])


def _chart(grouping: Grouping, title: str, shape: Shape, categories: Sequence[str]) -> Chart:
    table, measure = grouping.selection.table, grouping.measure
    places = {name: place for place, name in enumerate(categories)}
    lanes = [(group.name,) for group in grouping.splits[1][0]] if grouping.by[1:] else [()]
    series = [
        Series(
            "".join(lane),
            look_of(index, len(lanes)),
            [
                common.mark_of(cell, places[cell.names[0]], table, measure)
                for cell in grouping.cells
                if cell.names[1:] == lane and cell.names[0] in places
            ],
        )
        for index, lane in enumerate(lanes)
    ]
    words = common.margins_note(table, (mark for own in series for mark in own.marks))
    if len(lanes) > MOST_SERIES:
        shape = Shape.GRID
        words = gettext("A figure in brackets rests on fewer than {fewest} {titles}.").format(
            fewest=FEWEST_FOR_A_MARGIN, titles=table.noun()
        )
    about, scale = common.about(grouping.selection, measure), common.scale_of(series, measure)
    return Chart(shape, title, about, categories, series, scale, words)


def _table(grouping: Grouping, title: str) -> Table:
    selection, measure = grouping.selection, grouping.measure
    table, fields = selection.table, len(grouping.by)
    is_checked = measure is SHARE and table.checked(table.members).clips > 0
    columns = [
        *(variable.name for variable in grouping.by),
        table.noun().capitalize(),
        measure.heading,
        gettext("Margin"),
        *[gettext("Corrected by listening")] * is_checked,
    ]
    rows = [
        row(
            *names,
            Link(f"{summary.count:,}", url),
            measure.write(summary.estimate.value),
            common.margin_or_titles(selection, summary, measure),
            *([common.corrected_cell(table.checked(members))] if is_checked else []),
        )
        for names, members, summary, url in grouping.cells
    ]
    return Table(title, columns, rows, (*range(fields), fields + 2, fields + 3))
