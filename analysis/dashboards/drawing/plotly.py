"""A chart for a page. A mark's `customdata` is the address of its films."""

from collections.abc import Iterator, Mapping
from html import escape

from analysis.dashboards.drawing.charts import HEAT, Chart, Mark, Series, Shape, shortened
from analysis.pages.charts import AXIS, Figure


def figure(chart: Chart) -> Figure:
    along, across = "xy" if chart.is_upright else "yx"
    count, (low, high) = len(chart.categories), chart.scale.span
    room = 0 if chart.shape is Shape.BARS else 0.03 * (high - low)  # for a mark at either end
    places = [count - 0.5, -0.5] if along == "y" else [-0.5, count - 0.5]
    layout = {
        "height": chart.plot_height + 70 + 30 * chart.has_legend,
        "margin": {"l": 10, "r": 20, "t": 8 + 30 * chart.has_legend, "b": 62},
        "showlegend": chart.has_legend,
        "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom", "itemclick": False},
        "barmode": "relative",
        "hovermode": "closest",
        f"{along}axis": _axis(chart.category_title, chart.category_ticks)
        | {"range": places, "showgrid": chart.shape is Shape.ROWS},
        f"{across}axis": _axis(chart.scale.title, chart.scale.ticks)
        | {"range": [low - room, high + room]},
    }
    if chart.shape is Shape.GRID:
        columns = {float(n): shortened(own.name, 20) for n, own in enumerate(chart.series)}
        layout["xaxis"] = _axis("", columns) | {"showgrid": False}
        return {"data": [_grid(chart)], "layout": layout}
    if not chart.is_upright:  # a title under the middle of the axis would not fit on a phone
        layout["xaxis"] = _axis("", chart.scale.ticks) | {"range": [low - room, high + room]}
        corner = {"xref": "paper", "yref": "paper", "x": 1, "y": 0, "yshift": -42}
        anchors = {"xanchor": "right", "yanchor": "top", "showarrow": False}
        layout["annotations"] = [corner | anchors | {"text": _text(chart.scale.title)}]
    if (even := chart.scale.even) is not None:
        line = {"type": "line", "line": {"color": "var(--edge)", "width": 1, "dash": "dot"}}
        ends = {f"{across}0": even, f"{across}1": even, f"{along}0": 0, f"{along}1": 1}
        layout["shapes"] = [line | ends | {f"{along}ref": "paper"}]
    traces = [t for n in range(len(chart.series)) for t in _traces(chart, n, along, across)]
    return {"data": traces, "layout": layout}


def _text(words: str) -> str:
    return escape(words, quote=False)  # Plotly reads tags in any text


def _hover(mark: Mark) -> str:
    return "<br>".join(map(_text, mark.hover))


def _axis(title: str, ticks: Mapping[float, str]) -> Figure:
    return AXIS | {
        "title": {"text": _text(title), "standoff": 8},
        "tickvals": list(ticks),
        "ticktext": [_text(name) for name in ticks.values()],
        "automargin": True,
        "ticklabelstandoff": 6,
    }


def _traces(chart: Chart, index: int, along: str, across: str) -> Iterator[Figure]:
    name, look, marks = chart.series[index]
    colour, offset = f"var(--{look.variable})", chart.offset(index)
    trace = {
        "name": _text(shortened(name)),
        along: [mark.place + offset for mark in marks],
        across: [mark.value for mark in marks],
        "customdata": [mark.url for mark in marks],
        "hovertext": [_hover(mark) for mark in marks],
        "hoverinfo": "text",
    }
    if chart.shape is Shape.BARS:
        yield trace | {"type": "bar", "width": 0.92, "marker": {"color": colour}}
        return
    yield {
        "type": "scatter",
        "mode": "markers",
        along: [mark.place + offset for mark in marks for _ in mark.dots],
        across: [dot for mark in marks for dot in mark.dots],
        "marker": {"color": "var(--edge)", "size": 5},
        "hoverinfo": "skip",
        "showlegend": False,
    }
    yield trace | {
        "type": "scatter",
        "mode": "lines+markers" if chart.shape is Shape.TIME else "markers",
        "line": {"color": colour, "width": 1.5},
        "marker": {
            "color": colour,
            "size": 10,
            "symbol": [look.symbol + "-open" * (mark.low is None) for mark in marks],
        },
        f"error_{across}": {
            "array": [None if m.high is None else m.high - m.value for m in marks],
            "arrayminus": [None if m.low is None else m.value - m.low for m in marks],
            "color": colour,
            "thickness": 1.5,
            "width": 0,
        },
    }


def _grid(chart: Chart) -> Figure:
    columns = [_by_place(series) for series in chart.series]
    cells = [[own.get(place) for own in columns] for place in range(len(chart.categories))]
    return {
        "type": "heatmap",
        "z": [[mark and chart.scale.heat(mark.value) for mark in line] for line in cells],
        "text": [[mark.label if mark else "" for mark in line] for line in cells],
        "hovertext": [[_hover(mark) if mark else "" for mark in line] for line in cells],
        "customdata": [[mark and mark.url for mark in line] for line in cells],
        "texttemplate": "%{text}",
        "hoverinfo": "text",
        "hoverongaps": False,
        "colorscale": [[index / 2, colour] for index, colour in enumerate(HEAT)],
        "textfont": {"color": "#1d2321"},
        "zmin": 0,
        "zmax": 1,
        "xgap": 2,
        "ygap": 2,
        "showscale": False,
    }


def _by_place(series: Series) -> dict[int, Mark]:
    return {mark.place: mark for mark in series.marks}
