"""What a page or a report is made of. Users' text is only ever data here, never markup."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from string import Formatter
from typing import ClassVar, Literal, NamedTuple

import numpy as np
from django.utils.translation import gettext

from analysis.dashboards.drawing.charts import Chart

_LINE, _PADDING = 88, 4  # characters across a printed table, and beside each cell


class Link(NamedTuple):
    text: str
    url: str


class Text(tuple[Link, ...]):
    """Words, some of which may lead to films. Downloads leave the links out."""

    def __new__(cls, *parts: str | Link | Text) -> Text:
        links: list[Link] = []
        for part in parts:
            if isinstance(part, Text):
                links += part
            elif part:
                links.append(Link(part, "") if isinstance(part, str) else part)
        return super().__new__(cls, links)

    def __str__(self) -> str:
        return "".join(link.text for link in self)

    @classmethod
    def of(cls, sentence: str, **parts: str | Link | Text) -> Text:
        """As `str.format`, so that a sentence with links in it is translated whole."""
        pieces = Formatter().parse(sentence)
        return cls(*(cls(words, parts[name] if name else "") for words, name, _, _ in pieces))

    @classmethod
    def listing(cls, items: Sequence[str | Link | Text]) -> Text:
        *others, last = items
        if not others:
            return cls(last)
        return cls.of(gettext("{others} and {last}"), others=cls.joined(others, ", "), last=last)

    @classmethod
    def joined(cls, items: Iterable[str | Link | Text], mark: str = " ") -> Text:
        """Empty ones are left out."""
        return cls(*[part for item in items if item for part in (mark, item)][1:])


@dataclass(frozen=True)
class Heading:
    kind: ClassVar = "heading"
    text: str


@dataclass(frozen=True)
class Headline:
    kind: ClassVar = "headline"
    figure: str
    text: str


@dataclass(frozen=True)
class Paragraph:
    kind: ClassVar = "paragraph"
    text: Text
    style: Literal["plain", "note", "warning"] = "plain"


@dataclass(frozen=True)
class Table:
    kind: ClassVar = "table"
    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[Text]]
    words: Sequence[int] = field(default=(0,))  # the columns that are not numbers

    @property
    def widths(self) -> list[float]:
        """Each column's part of a page: room for its longest word, and then for whole cells."""
        columns = [
            [name, *(str(row[place]) for row in self.rows)]
            for place, name in enumerate(self.columns)
        ]
        least = (
            np.array([min(max(map(len, " ".join(own).split()), default=0), 20) for own in columns])
            + _PADDING
        )
        wanted = np.array([min(max(map(len, own)), 45) for own in columns]) + _PADDING - least
        room = max(_LINE - least.sum(), 0)
        parts = least + wanted * min(room / max(wanted.sum(), 1), 1)
        parts[0] += max(_LINE - parts.sum(), 0) / 2
        return (parts / parts.sum()).tolist()


type Block = Heading | Headline | Paragraph | Table | Chart


def say(*sentences: str | Link | Text) -> Paragraph:
    return Paragraph(Text.joined(sentences))


def note(*sentences: str | Link | Text) -> Paragraph:
    return Paragraph(Text.joined(sentences), "note")


def warn(*sentences: str | Link | Text) -> Paragraph:
    return Paragraph(Text.joined(sentences), "warning")


def row(*cells: str | Link | Text) -> list[Text]:
    return [Text(cell) for cell in cells]
