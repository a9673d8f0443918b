"""A selection as a whole: its share, how the titles spread, and its other figures."""

from collections.abc import Iterator, Sequence

import numpy as np
from django.utils.translation import gettext

from analysis.dashboards.drawing.blocks import Block, Link, Table, Text, row, say
from analysis.dashboards.drawing.charts import WOMEN, Chart, Mark, Scale, Series, Shape
from analysis.dashboards.findings.common import Finding, Options, about
from analysis.dashboards.findings.headline import headline
from analysis.dashboards.measures import BALANCED, MEASURES, SHARE
from analysis.dashboards.ranges import Percent
from analysis.dashboards.selection import Selection

_BINS = [f"{n}% to {'under ' * (n < 95)}{n + 5}%" for n in range(0, 100, 5)]
_LOW, _HIGH = map(Percent().write, BALANCED)


def balance(selection: Selection) -> Block:
    names = (f"{_LOW} to {_HIGH}", f"Under {_LOW}", f"Over {_HIGH}")
    balanced, men, women = (
        Link(selection.table.titles(count), url) for count, url in _titles_in(selection, names)
    )
    words = gettext(
        "Speaking time is balanced, with {low} to {high} for women, in {balanced}. Men have most "
        "of it in {men}, and women in {women}."
    )
    return say(Text.of(words, low=_LOW, high=_HIGH, balanced=balanced, men=men, women=women))


def _titles_in(selection: Selection, bands: Sequence[str]) -> list[tuple[int, str]]:
    """How many have a share in each band, and the address of their films."""
    summary = selection.table.summary(selection.table.members)
    assert summary
    return [
        (
            int(np.count_nonzero(Percent().range(name).holds(summary.sample.values))),
            selection.link([(selection.variables["share"], name)]),
        )
        for name in bands
    ]


def overview(selection: Selection, options: Options) -> Finding:
    table = selection.table
    bins = _titles_in(selection, _BINS)
    chart = Chart(
        Shape.BARS,
        gettext("How women's share of speaking time varies among {titles}").format(
            titles=table.noun()
        ),
        about(selection),
        _BINS,
        [
            Series(
                "",
                WOMEN,
                [
                    Mark(n, count, hover=(_BINS[n], table.titles(count)), url=url)
                    for n, (count, url) in enumerate(bins)
                ],
            )
        ],
        Scale.over(
            gettext("Number of {titles}").format(titles=table.noun()),
            (n for n, _ in bins),
            "{:,.0f}".format,
            least_step=1,
        ),
        category_title=SHARE.name,
        edge_ticks={n / 5 - 0.5: f"{n}%" for n in range(0, 101, 25)},
    )
    blocks: list[Block] = [
        *headline(selection),
        balance(selection),
        chart,
        _other_measures(selection),
    ]
    names = (name.replace("under ", "") for name in _BINS)
    data = [("women's share", "films"), *zip(names, (n for n, _ in bins), strict=True)]
    return Finding(gettext("Who speaks"), blocks, lambda: data)


def _other_measures(selection: Selection) -> Table:
    table = selection.table
    table.catalogue.load(*(path for measure in MEASURES.values() for path in measure.paths))

    def rows() -> Iterator[list[Text]]:
        for measure in MEASURES.values():
            if measure is not SHARE and (summary := table.summary(table.members, measure)):
                yield row(
                    measure.name,
                    measure.write(summary.estimate.value),
                    measure.write_margin(summary.estimate),
                    Link(table.titles(summary.count), selection.link(measure=measure)),
                )

    columns = gettext("Figure"), gettext("Overall"), gettext("Margin"), gettext("Based on")
    return Table(gettext("More about who speaks"), columns, list(rows()))
