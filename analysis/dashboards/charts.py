"""The dashboards' charts. A mark's `customdata` is the address of its films."""

from collections.abc import Mapping, Sequence
from html import escape
from typing import NamedTuple

from analysis.dashboards.table import Summary
from analysis.pages.charts import AXIS, Figure

_SHARE = AXIS | {
    "tickformat": ".0%",
    "rangemode": "tozero",
    "title": {"text": "Women's share of speaking time"},
}
_LEGEND = {"orientation": "h", "y": 1.02, "yanchor": "bottom"}
_PARITY = {"type": "line", "line": {"color": "var(--edge)", "width": 1, "dash": "dot"}}


class Mark(NamedTuple):
    name: str
    summary: Summary
    url: str
    is_missing: bool = False


def histogram(bins: Sequence[tuple[float, int, str]], width: float) -> Figure:
    trace = {
        "type": "bar",
        "x": [start + width / 2 for start, _, _ in bins],
        "y": [count for _, count, _ in bins],
        "width": 0.92 * width,
        "customdata": [url for _, _, url in bins],
        "marker": {"color": "var(--female)"},
        "hovertemplate": "Films: %{y}<extra></extra>",
    }
    most = max(count for _, count, _ in bins)
    layout = {
        "margin": {"l": 50, "r": 20, "t": 6, "b": 46},
        "xaxis": _SHARE | {"range": [0, 1]},
        "yaxis": AXIS | {"title": {"text": "Films"}} | ({"dtick": 1} if most < 6 else {}),
        "shapes": [_PARITY | {"x0": 0.5, "x1": 0.5, "yref": "paper", "y0": 0, "y1": 1}],
    }
    return {"data": [trace], "layout": layout}


def over_time(marks: Sequence[Mark]) -> Figure:
    dated = [mark for mark in marks if not mark.is_missing]
    places = [int(mark.name.rstrip("s")) for mark in dated]
    ticks = (
        {"tickvals": places, "ticktext": [mark.name for mark in dated]} if len(dated) < 14 else {}
    )
    layout = {
        "margin": {"l": 62, "r": 12, "t": 30, "b": 50},
        "legend": _LEGEND,
        "xaxis": AXIS | {"tickformat": "d"} | ticks,
        "yaxis": _SHARE,
        "shapes": [_PARITY | {"y0": 0.5, "y1": 0.5, "xref": "paper", "x0": 0, "x1": 1}],
    }
    return {"data": _estimates(dated, places, "x", "y"), "layout": layout}


def by_group(marks: Sequence[Mark]) -> Figure:
    places = list(range(len(marks)))
    layout = {
        "height": 130 + 28 * len(marks),
        "margin": {"r": 20, "t": 30, "b": 46},
        "legend": _LEGEND,
        "xaxis": _SHARE,
        "yaxis": _named_axis([mark.name for mark in marks]) | {"range": [len(marks) - 0.5, -0.5]},
        "shapes": [_PARITY | {"x0": 0.5, "x1": 0.5, "yref": "paper", "y0": 0, "y1": 1}],
    }
    return {"data": _estimates(marks, places, "y", "x"), "layout": layout}


def grid(
    rows: Sequence[str], columns: Sequence[str], marks: Mapping[tuple[str, str], Mark]
) -> Figure:
    cells = [[marks.get((row, column)) for column in columns] for row in rows]
    trace = {
        "type": "heatmap",
        "z": [[mark and mark.summary.mean.value for mark in line] for line in cells],
        "text": [
            [f"{m.summary.mean.value:.0%}{'*' * m.summary.is_thin}" if m else "" for m in line]
            for line in cells
        ],
        "hovertext": [[_hover(mark) if mark else "" for mark in line] for line in cells],
        "customdata": [[mark and mark.url for mark in line] for line in cells],
        "texttemplate": "%{text}",
        "hoverinfo": "text",
        "hoverongaps": False,
        "colorscale": [[0, "#4fa8a0"], [0.5, "#f1eee4"], [1, "#e8962c"]],
        "textfont": {"color": "#1d2321"},
        "zmin": 0,
        "zmax": 1,
        "xgap": 2,
        "ygap": 2,
        "showscale": False,
    }
    layout = {
        "height": 80 + 32 * len(rows),
        "margin": {"r": 6, "t": 6, "b": 30},
        "xaxis": _named_axis(columns) | {"showgrid": False},
        "yaxis": _named_axis(rows) | {"showgrid": False, "autorange": "reversed"},
    }
    return {"data": [trace], "layout": layout}


def _text(name: str) -> str:
    return escape(name, quote=False)  # Plotly reads tags in any text


def _named_axis(names: Sequence[str]) -> Figure:
    short = [_text(name if len(name) <= 28 else name[:27] + "…") for name in names]
    return AXIS | {
        "tickvals": list(range(len(names))),
        "ticktext": short,
        "automargin": True,
        "ticklabelstandoff": 6,
    }


def _hover(mark: Mark) -> str:
    mean = mark.summary.mean
    interval = "" if mean.low is None else f" ({mean.low:.1%} to {mean.high:.1%})"
    lines = (
        _text(mark.name),
        f"Films: {mark.summary.count}",
        f"Mean {mean.value:.1%}{interval}",
        f"Pooled {mark.summary.pooled.value:.1%}",
    )
    return "<br>".join(lines)


def _estimates(
    marks: Sequence[Mark], places: Sequence[int], along: str, across: str
) -> list[Figure]:
    means = [mark.summary.mean for mark in marks]
    shared = {
        "type": "scatter",
        "mode": "markers",
        along: places,
        "customdata": [mark.url for mark in marks],
        "hovertext": [_hover(mark) for mark in marks],
        "hoverinfo": "text",
    }
    errors = {
        "array": [mean.high - mean.value if mean.high is not None else None for mean in means],
        "arrayminus": [mean.value - mean.low if mean.low is not None else None for mean in means],
        "color": "var(--female)",
        "thickness": 1.5,
        "width": 0,
    }
    symbols = ["circle-open" if mark.summary.is_thin else "circle" for mark in marks]
    return [
        shared
        | {
            "name": "Mean over films, 95% interval",
            across: [mean.value for mean in means],
            f"error_{across}": errors,
            "marker": {"color": "var(--female)", "size": 10, "symbol": symbols},
        },
        shared
        | {
            "name": "Pooled time",
            across: [mark.summary.pooled.value for mark in marks],
            "marker": {"color": "var(--ink)", "size": 5, "symbol": "diamond"},
        },
    ]
