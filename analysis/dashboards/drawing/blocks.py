"""What a page or a report is made of. Users' text is only ever data here, never markup."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import ClassVar, Literal, NamedTuple

from analysis.dashboards.drawing.charts import Chart

_LINE = 96  # characters across a printed table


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
            else:
                links.append(Link(part, "") if isinstance(part, str) else part)
        return super().__new__(cls, links)

    def __str__(self) -> str:
        return "".join(link.text for link in self)

    @classmethod
    def listing(cls, items: Sequence[str | Link | Text], last: str = " and ") -> Text:
        marks = [*[", "] * (len(items) - 2), last, ""][-len(items) :]
        return cls(*(part for pair in zip(items, marks, strict=False) for part in pair))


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
        """Each column's part of a page. Numbers get the room that they need, and words share."""
        needs = [
            max(
                *(len(word) + 1 for word in f"{name} -".split()),
                *(min(len(str(row[place])), 45) for row in self.rows),
                min(len(name), 14),
            )
            + 3
            for place, name in enumerate(self.columns)
        ]
        wordy = sum(need for place, need in enumerate(needs) if place in self.words)
        stretch = max(_LINE - sum(needs) + wordy, 0.3 * _LINE) / wordy
        parts = [need * (stretch if n in self.words else 1) for n, need in enumerate(needs)]
        return [part / sum(parts) for part in parts]


type Block = Heading | Headline | Paragraph | Table | Chart


def say(*parts: str | Link | Text) -> Paragraph:
    return Paragraph(Text(*parts))


def note(*parts: str | Link | Text) -> Paragraph:
    return Paragraph(Text(*parts), "note")


def warn(*parts: str | Link | Text) -> Paragraph:
    return Paragraph(Text(*parts), "warning")


def row(*cells: str | Link | Text) -> list[Text]:
    return [Text(cell) for cell in cells]
