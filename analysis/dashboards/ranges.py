"""Ranges of numbers and dates. A range's name defines it, so it can stand in an address."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import date
from itertools import pairwise
from math import ceil, floor, inf, log10
from typing import NamedTuple

import numpy as np
from django.utils.translation import gettext

from ml.arrays import Floats, Mask
from ml.errors import InputError
from ml.formats.field_values import read_date, read_number

_JOINTS = re.compile(r"(?:^| )(to under|to|under|before|over|after|up to|or more|or later)(?: |$)")


class Range(NamedTuple):
    low: float = -inf
    high: float = inf

    def holds(self, values: Floats) -> Mask:
        return (self.low <= values) & (values <= self.high)


class Notation:
    """How a field's numbers are written and typed."""

    example, example_edges = "1500, 2.5 or 3 million", "500,000; 2 million; 10 million"
    under, or_more = "Under", "or more"
    most_apart = 8  # a field with more distinct values is grouped in bands

    def write(self, number: float) -> str:
        return f"{number:,.0f}" if number % 1 == 0 else np.format_float_positional(number, 9)

    def read(self, text: str) -> float:
        number = read_number(re.sub(r"(?<=\d) ?m$", " million", text.strip()), ".")
        if number is not None:
            return number
        raise InputError(
            gettext("“{text}” is not a number. Write it like {example}.").format(
                text=text, example=self.example
            )
        )

    def span(self, text: str) -> Range:
        """All that one number stands for."""
        return Range(number := self.read(text), number)

    def range(self, name: str) -> Range:
        match _JOINTS.split(name.casefold()):
            case [low, "to under", high]:
                return Range(self.span(low).low, np.nextafter(self.span(high).low, -inf))
            case [low, "to", high]:
                return Range(self.span(low).low, self.span(high).high)
            case ["", "under" | "before", high]:
                return Range(high=np.nextafter(self.span(high).low, -inf))
            case ["", "up to", high]:
                return Range(high=self.span(high).high)
            case ["", "over" | "after", low]:
                return Range(np.nextafter(self.span(low).high, inf))
            case [low, "or more" | "or later", ""]:
                return Range(self.span(low).low)
        return self.span(name)

    def between(self, low: str, high: str) -> str:
        """The name of the range between two typed limits, of which one may be empty."""
        if low and high and self.span(low).low > self.span(high).high:
            raise InputError(
                gettext("The range cannot start at {low} and end at {high}.").format(
                    low=low, high=high
                )
            )
        low, high = (self._tidy(limit) if limit else "" for limit in (low, high))
        if low and high:
            return low if low == high else f"{low} to {high}"
        return f"{low} {self.or_more}" if low else f"Up to {high}"

    def _tidy(self, text: str) -> str:
        span = self.span(text)
        return self.write(span.low) if span.low == span.high else text

    def bands(self, known: Floats, edges: Sequence[float] = ()) -> list[str]:
        """Names that hold each value once. Without edges, about a quarter fall in each band."""
        distinct = np.unique(known).tolist()
        if not edges and len(distinct) <= self.most_apart:
            return list(map(self.write, distinct))
        edges = sorted(set(edges or _round_quartiles(known)))
        is_whole = not (np.concatenate([known, edges]) % 1).any()
        inner = [
            self.between(self.write(low), self.write(high - 1))
            if is_whole
            else f"{self.write(low)} to under {self.write(high)}"
            for low, high in pairwise(edges)
        ]
        first, last = self.write(edges[0]), self.write(edges[-1])
        return [f"{self.under} {first}", *inner, f"{last} {self.or_more}"]


class Years(Notation):
    example, example_edges = "1995", "1990; 2005; 2020"
    under, or_more = "Before", "or later"
    most_apart = 300

    def write(self, number: float) -> str:
        return f"{number:g}"

    def span(self, text: str) -> Range:
        if decade := re.fullmatch(r"(\d{3}0)s", text):
            return Range(int(decade[1]), int(decade[1]) + 9)
        return super().span(text)


class Decades(Years):
    def bands(self, known: Floats, edges: Sequence[float] = ()) -> list[str]:
        if edges:
            return super().bands(known, edges)
        return [f"{start:g}s" for start in np.unique(known // 10 * 10)]


class Percent(Notation):
    example, example_edges = "40%", "40%; 60%"
    most_apart = 0

    def write(self, number: float) -> str:
        return f"{100 * number:.10g}%"

    def read(self, text: str) -> float:
        return super().read(text) / 100


class Dates(Notation):
    """Days, as `date.toordinal` counts them."""

    example, example_edges = "2024-12-31, or a year alone", "2023-04-01; 2024-04-01"
    under, or_more = "Before", "or later"

    def write(self, number: float) -> str:
        return date.fromordinal(int(number)).isoformat()

    def read(self, text: str) -> float:
        return self.span(text).low

    def span(self, text: str) -> Range:
        with suppress(ValueError):
            if re.fullmatch(r"\d{4}", text := text.strip()):
                return Range(date(int(text), 1, 1).toordinal(), date(int(text), 12, 31).toordinal())
            return Range(day := date.fromisoformat(read_date(text) or "").toordinal(), day)
        raise InputError(
            gettext("“{text}” is not a date. Write it like {example}.").format(
                text=text, example=self.example
            )
        )

    def bands(self, known: Floats, edges: Sequence[float] = ()) -> list[str]:
        if edges:
            return super().bands(known, edges)
        return sorted({self.write(day)[:4] for day in np.unique(known)})


def _round_quartiles(known: Floats) -> list[float]:
    """For each quartile the roundest number near it, so that bands can be quoted."""
    # Of distinct values where one is so common that it would leave a single band.
    values = known if len(set(np.quantile(known, (0.25, 0.5, 0.75)))) == 3 else np.unique(known)
    edges = []
    for part in (0.25, 0.5, 0.75):
        low, middle, high = np.quantile(values, (part - 0.08, part, part + 0.08)).tolist()
        top = ceil(log10(max(abs(low), abs(high), 1e-9)))
        steps = (size * 10.0**power for power in range(top, top - 9, -1) for size in (1, 0.5))
        rounded = (float(f"{floor(middle / step + 0.5) * step:.10g}") for step in steps)
        edges.append(next((edge for edge in rounded if low <= edge <= high), middle))
    return edges if (known % 1).any() else [float(ceil(edge)) for edge in edges]
