"""A chart's data, scales and words. `plotly.py` and `svg.py` only place them."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from math import ceil, floor, log10
from typing import ClassVar, NamedTuple, Self

import numpy as np
from django.utils.translation import gettext

LONGEST_NAME = 30  # characters, on an axis
MOST_SERIES = 4  # more are drawn as a grid
HEAT = ("#4fa8a0", "#f1eee4", "#e8962c")  # a grid's lowest, middle and highest value


class Shape(StrEnum):
    ROWS = "rows"  # a dot with its margin for each category, down the page
    LIST = "list"  # the same, where each category is in one series only
    TIME = "time"  # the same across the page, joined by a line
    BARS = "bars"
    GRID = "grid"  # a row for each category and a column for each series


class Look(NamedTuple):
    variable: str  # of the site's styles, which have a dark theme too
    colour: str  # on a light ground
    symbol: str = "circle"


WOMEN, MEN = Look("female", "#b86a00"), Look("male", "#0d5f5a", "square")
OTHERS = Look("singing", "#6f659c", "diamond")
# Groups that are compared avoid the colours of women and men, and differ in shape too.
_GROUPS = (
    Look("ink", "#1d2321"),
    Look("second", "#2f6fd0", "square"),
    Look("third", "#b8336a", "diamond"),
    Look("fourth", "#6b7f1a", "triangle-up"),
)


def look_of(index: int, count: int) -> Look:
    return WOMEN if count == 1 else _GROUPS[index % len(_GROUPS)]


class Mark(NamedTuple):
    place: int  # its category
    value: float
    low: float | None = None
    high: float | None = None
    dots: Sequence[float] = ()  # the titles of a very small group
    label: str = ""  # written in a grid's cell
    hover: Sequence[str] = ()
    url: str = ""


class Series(NamedTuple):
    name: str
    look: Look
    marks: Sequence[Mark]


class Scale(NamedTuple):
    title: str
    ticks: dict[float, str]
    even: float | None = None  # marked by a dotted line

    @classmethod
    def over(
        cls,
        title: str,
        values: Iterable[float],
        write: Callable[[float], str],
        even: float | None = None,
        least_step: float = 0,
    ) -> Self:
        """From zero to a round number that no value passes."""
        top = max([*values, 1.2 * (even or 0)]) or 1
        size = 10.0 ** floor(log10(top / 5))
        step = max(next(size * n for n in (1, 2, 5, 10) if top / (size * n) <= 7), least_step)
        ticks = (round(step * n, 12) for n in range(ceil(top / step - 1e-9) + 1))
        return cls(title, {tick: write(tick) for tick in ticks}, even)

    @property
    def span(self) -> tuple[float, float]:
        return min(self.ticks), max(self.ticks)

    def heat(self, value: float) -> float:
        """From 0 to 1, with equality in the middle where there is such a thing."""
        low, high = self.span
        return float(np.interp(value, (low, self.even or (low + high) / 2, high), (0, 0.5, 1)))


@dataclass(frozen=True)
class Chart:
    kind: ClassVar = "chart"
    shape: Shape
    title: str
    about: str  # its selection and its count
    categories: Sequence[str]
    series: Sequence[Series]
    scale: Scale
    note: str = ""
    category_title: str = ""
    edge_ticks: dict[float, str] | None = None  # for bars that stand between ticks

    @property
    def category_ticks(self) -> dict[float, str]:
        if self.edge_ticks:
            return self.edge_ticks
        every = ceil(len(self.categories) / 10) if self.shape is Shape.TIME else 1
        return {
            place: shortened(name)
            for place, name in enumerate(self.categories)
            if place % every == 0
        }

    @property
    def is_upright(self) -> bool:
        return self.shape in (Shape.TIME, Shape.BARS)

    @property
    def has_legend(self) -> bool:
        return len(self.series) > 1 and self.shape is not Shape.GRID

    @property
    def plot_height(self) -> int:
        """In pixels."""
        if self.is_upright:
            return 240
        lanes = len(self.series) if self.shape is Shape.ROWS else 1
        return len(self.categories) * (14 + 12 * lanes)

    @property
    def small_print(self) -> str:
        return f"{self.about} {self.note}".strip()

    def in_parts(self, tallest: int) -> list[Chart]:
        """On the same scale, for pages."""
        count, continued = len(self.categories), gettext("{title} (continued)")
        size = ceil(count / ceil(self.plot_height / tallest))
        return [
            replace(
                self,
                title=continued.format(title=self.title) if start else self.title,
                categories=self.categories[start : start + size],
                series=[
                    own._replace(
                        marks=[
                            mark._replace(place=mark.place - start)
                            for mark in own.marks
                            if start <= mark.place < start + size
                        ]
                    )
                    for own in self.series
                ],
            )
            for start in range(0, count, size)
        ]

    def offset(self, series: int) -> float:
        """Sets the series of one category side by side."""
        count = len(self.series)
        room = {Shape.ROWS: 0.75, Shape.TIME: 0.4}.get(self.shape, 0)
        return room * (series - (count - 1) / 2) / count


def shortened(name: str, longest: int = LONGEST_NAME) -> str:
    return name if len(name) <= longest else name[: longest - 1] + "…"
