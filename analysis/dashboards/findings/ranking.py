"""The titles at both ends, by balance or by any measure."""

from collections.abc import Iterator, Sequence

import numpy as np
from django.utils.translation import gettext

from analysis.dashboards.drawing.blocks import Block, Table, note, row
from analysis.dashboards.drawing.charts import WOMEN, Chart, Mark, Series, Shape
from analysis.dashboards.findings import common
from analysis.dashboards.findings.common import Finding, Options
from analysis.dashboards.measures import SHARE
from analysis.dashboards.selection import Selection
from ml.arrays import Integers
from ml.clock import spoken_length


def ranking(selection: Selection, options: Options) -> Finding:
    table = selection.table
    measure = SHARE if options.by_balance else options.measure
    if options.by_balance:
        words = (
            gettext("The most and least balanced {titles}"),
            gettext("Most balanced {titles}"),
            gettext("Least balanced {titles}"),
        )
    else:
        words = (
            gettext("{figure}: the highest and lowest"),
            gettext("Highest {titles}"),
            gettext("Lowest {titles}"),
        )
    title, *ends = (own.format(titles=table.noun(), figure=measure.name) for own in words)
    blocks = common.lacking(selection, measure)
    if not (summary := table.summary(table.members, measure)):
        return Finding(title, blocks)
    values, _, titles = summary.sample
    members = table.having(table.members, measure)
    speech = np.bincount(table.by_title(members)[1], SHARE.read(table.catalogue)[1][members])
    # Among equals, the title with more speech says more.
    order = np.lexsort((-speech, np.abs(values - 0.5) if options.by_balance else -values))
    top = order[: min(options.length, (len(order) + 1) // 2)]
    rest = order[len(top) :]
    bottom = rest[
        np.lexsort(
            (-speech[rest], -np.abs(values[rest] - 0.5) if options.by_balance else values[rest])
        )
    ]
    bottom = bottom[: options.length]

    write = measure.write_own if measure.is_yes_or_no else measure.write

    def listed(end: str, places: Integers) -> Block:
        rows = [
            row(
                common.title_link(selection, int(titles[place])),
                write(values[place]),
                spoken_length(speech[place]),
            )
            for place in places
        ]
        return Table(end, (gettext("Title"), measure.heading, gettext("Speaking time")), rows)

    def data() -> Iterator[Sequence[object]]:
        yield "rank", "title", "value", "speech_seconds"
        for rank, place in enumerate(order.tolist(), 1):
            yield rank, table.title_name(int(titles[place])), values[place], speech[place]

    shown = [*top, *bottom[::-1]]
    links = [common.title_link(selection, int(titles[place])) for place in shown]
    marks = [
        Mark(n, value, value, value, hover=(link.text, write(value)), url=link.url)
        for n, (link, value) in enumerate(zip(links, values[shown].tolist(), strict=True))
    ]
    series = [Series("", WOMEN, marks)]
    between = summary.count - len(shown)
    blocks.append(
        Chart(
            Shape.ROWS,
            title,
            common.about(selection, measure),
            [link.text for link in links],
            series,
            common.scale_of(series, measure),
            gettext("The {count:,} in between are not shown.").format(count=between)
            if between > 1
            else "",
        )
    )
    blocks += [listed(end, own) for end, own in zip(ends, (top, bottom), strict=True) if len(own)]
    if options.by_balance:
        blocks.append(
            note(
                gettext("The nearer women's share is to 50%, from either side, the more balanced.")
            )
        )
    return Finding(title, blocks, data)
