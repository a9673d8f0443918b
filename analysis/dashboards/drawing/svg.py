"""A chart as a picture on a light ground, for downloads and reports."""

import re
import textwrap
import unicodedata
from collections.abc import Iterable
from itertools import pairwise
from xml.etree import ElementTree

import numpy as np
from django.utils.translation import gettext

from analysis.dashboards.drawing.charts import HEAT, Chart, Look, Mark, Shape, shortened

WIDTH = 680
_SIZE = 13  # of the text
_INK, _MUTED, _LINE, _EDGE = "#1d2321", "#5a635f", "#e2dfd6", "#8b918d"
_SYMBOLS = {
    "circle": "m-4.5 0a4.5 4.5 0 1 0 9 0a4.5 4.5 0 1 0-9 0z",
    "square": "m-4-4h8v8h-8z",
    "diamond": "m0-5.5l5.5 5.5l-5.5 5.5l-5.5-5.5z",
    "triangle-up": "m0-5.5l5 9.5h-10z",
}
NOT_IN_XML = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ufffe\uffff]")


def draw(chart: Chart, stands_alone: bool = False) -> str:
    """One that stands alone has its title and notes in it. In a report they are its caption."""
    picture = _Picture(chart, margin=20 if stands_alone else 2)
    if stands_alone:
        picture.paragraph(chart.title, 20, _INK, "bold")
        picture.paragraph(chart.about)
    if chart.has_legend:
        picture.legend()
    picture.plot()
    if stands_alone:
        credit = gettext("Measured with MediaGender.")
        picture.paragraph(f"{chart.note} {credit}".strip(), 12)
    return picture.finish()


def _width(text: str, size: float = _SIZE) -> float:
    """Generous, since the reader's fonts are not known."""
    return size * sum(1 if unicodedata.east_asian_width(c) in "WF" else 0.53 for c in text)


def _widest(names: Iterable[str]) -> float:
    return max(map(_width, names), default=0)


class _Picture:
    """It grows downwards, from `top`."""

    def __init__(self, chart: Chart, margin: float) -> None:
        self.chart, self.margin, self.top = chart, margin, margin
        self.is_upright = chart.is_upright
        side = chart.scale.ticks if self.is_upright else chart.category_ticks
        self.left = margin + _widest(side.values()) + 18
        self.right = WIDTH - margin - 18
        self.root = ElementTree.Element("svg", xmlns="http://www.w3.org/2000/svg", role="img")
        self.root.set("font-family", "Libertinus Serif, Charter, Cambria, Georgia, serif")
        self.add("title").text = NOT_IN_XML.sub(" ", chart.title)
        self.add("rect", width="100%", height="100%", fill="#fff")

    def add(self, tag: str, **attributes: object) -> ElementTree.Element:
        written = {
            name.replace("_", "-"): f"{value:.1f}" if isinstance(value, float) else str(value)
            for name, value in attributes.items()
        }
        return ElementTree.SubElement(self.root, tag, written)

    def text(self, words: str, x: float, y: float, anchor: str = "start", **style: object) -> None:
        style = {"font_size": _SIZE, "fill": _MUTED} | style
        self.add("text", x=x, y=y, text_anchor=anchor, **style).text = NOT_IN_XML.sub(" ", words)

    def line(self, start: tuple[float, float], end: tuple[float, float], **style: object) -> None:
        self.add("line", x1=start[0], y1=start[1], x2=end[0], y2=end[1], **style)

    def symbol(self, x: float, y: float, look: Look, is_open: bool = False) -> None:
        path, fill = f"M{x:.1f} {y:.1f}{_SYMBOLS[look.symbol]}", "#fff" if is_open else look.colour
        self.add("path", d=path, fill=fill, stroke=look.colour, stroke_width=1.5)

    def paragraph(
        self, words: str, size: int = _SIZE, colour: str = _MUTED, weight: str = "normal"
    ) -> None:
        characters = int((WIDTH - 2 * self.margin) * len(words) / max(_width(words, size), 1))
        for line in textwrap.wrap(words, max(characters, 1)):
            self.top += 1.3 * size
            self.text(
                line, self.margin, self.top - 4, font_size=size, fill=colour, font_weight=weight
            )
        self.top += 6

    def legend(self) -> None:
        x = self.margin
        for name, look, _ in self.chart.series:
            width = _width(name := shortened(name)) + 36
            if x + width > WIDTH:
                x, self.top = self.margin, self.top + 20
            self.symbol(x + 6, self.top + 10, look)
            self.text(name, x + 17, self.top + 14, fill=_INK)
            x += width
        self.top += 24

    def at(self, place: float, value: float) -> tuple[float, float]:
        along = (place + 0.5) / len(self.chart.categories)
        across = float(np.interp(value, self.chart.scale.span, (0, 1)))
        right, down = (along, 1 - across) if self.is_upright else (across, along)
        return self.left + right * (
            self.right - self.left
        ), self.top + down * self.chart.plot_height

    def plot(self) -> None:
        chart = self.chart
        if self.is_upright:
            self.text(chart.scale.title, self.margin, self.top + 14)
            self.top += 24
        self.top += 6
        below = self.grid() if chart.shape is Shape.GRID else self.axes()
        for place, name in chart.category_ticks.items():
            x, y = self.at(place, chart.scale.span[0])
            if self.is_upright:
                self.text(name, x, y + 17, "middle")
            else:
                self.text(name, x - 10, y + 4, "end", fill=_INK)
        for index in range(len(chart.series) * (chart.shape is not Shape.GRID)):
            self.series(index)
        self.top += chart.plot_height + below + 6

    def axes(self) -> float:
        """Returns the height that they take under the plot."""
        chart, ends = self.chart, (-0.5, len(self.chart.categories) - 0.5)
        for value, name in chart.scale.ticks.items():
            start, end = (self.at(place, value) for place in ends)
            self.line(start, end, stroke=_LINE)
            if self.is_upright:
                self.text(name, start[0] - 8, start[1] + 4, "end")
            else:
                self.text(name, end[0], end[1] + 17, "middle")
        if chart.scale.even is not None:
            start, end = (self.at(place, chart.scale.even) for place in ends)
            self.line(start, end, stroke=_EDGE, stroke_dasharray="2 3")
        if not (title := chart.category_title if self.is_upright else chart.scale.title):
            return 20
        self.text(title, (self.left + self.right) / 2, self.top + chart.plot_height + 37, "middle")
        return 42

    def series(self, index: int) -> None:
        chart = self.chart
        (_, look, marks), offset = chart.series[index], chart.offset(index)
        if chart.shape is Shape.TIME:
            for start, end in pairwise(self.at(m.place + offset, m.value) for m in marks):
                self.line(start, end, stroke=look.colour, stroke_width=1.2)
        for mark in marks:
            if chart.shape is Shape.BARS:
                self.bar(mark, look)
                continue
            place = mark.place + offset
            if mark.low is not None and mark.high is not None:
                ends = self.at(place, mark.low), self.at(place, mark.high)
                self.line(*ends, stroke=look.colour, stroke_width=1.6)
            self.symbol(*self.at(place, mark.value), look, is_open=mark.low is None)
            for x, y in (self.at(place, dot) for dot in mark.dots):
                self.add("circle", cx=x, cy=y, r=2.2, fill=_EDGE)

    def bar(self, mark: Mark, look: Look) -> None:
        x, y = self.at(mark.place - 0.46, max(mark.value, 0))
        right, bottom = self.at(mark.place + 0.46, min(mark.value, 0))
        self.add("rect", x=x, y=y, width=right - x, height=bottom - y, fill=look.colour)

    def grid(self) -> float:
        chart = self.chart
        width = (self.right - self.left) / len(chart.series)
        height = chart.plot_height / len(chart.categories)
        names = [shortened(series.name, 20) for series in chart.series]
        slants, bottom = _widest(names) > width, self.top + chart.plot_height + 15
        for column, (name, series) in enumerate(zip(names, chart.series, strict=True)):
            x = self.left + width * (column + 0.5)
            turn = f"rotate({-45 * slants} {x:.1f} {bottom:.1f})"
            self.text(name, x, bottom, "end" if slants else "middle", fill=_INK, transform=turn)
            for mark in series.marks:
                y, fill = self.top + height * mark.place, _heat(chart.scale.heat(mark.value))
                self.add(
                    "rect", x=x - width / 2, y=y, width=width - 2, height=height - 2, fill=fill
                )
                size = min(_SIZE, _SIZE * (width - 3) / _width(mark.label))
                self.text(
                    mark.label, x - 1, y + height / 2 + 3, "middle", fill=_INK, font_size=size
                )
        return 20 + 0.7 * _widest(names) * slants

    def finish(self) -> str:
        height = round(self.top + self.margin)
        size = {"width": str(WIDTH), "height": str(height), "viewBox": f"0 0 {WIDTH} {height}"}
        self.root.attrib |= size
        return ElementTree.tostring(self.root, encoding="unicode")


def _heat(level: float) -> str:
    channels = zip(*(bytes.fromhex(colour[1:]) for colour in HEAT), strict=True)
    return "#" + bytes(round(np.interp(level, (0, 0.5, 1), own)) for own in channels).hex()
