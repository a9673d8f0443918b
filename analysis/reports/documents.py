"""A report as a file: HTML, PDF or Word, all from the same blocks."""

import base64
import json
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

from django.template.loader import render_to_string
from django.utils import timezone
from django.utils.dateformat import format as format_date
from django.utils.translation import get_language, gettext, pgettext

from analysis.dashboards.drawing import svg
from analysis.dashboards.drawing.blocks import Block, Headline, Paragraph, Table, warn
from analysis.dashboards.drawing.charts import Chart
from analysis.dashboards.drawing.lettering import NO_FONT, printable, without_controls
from analysis.dashboards.drawing.typesetting import typeset
from analysis.films.invented import notice
from analysis.reports import word
from analysis.reports.sections import Draft

TALLEST_CHART = 640  # pixels; one with more rows goes on in another figure
_LAYOUT = Path(__file__).with_name("report.typ")


@dataclass(frozen=True)
class Document:
    title: str
    organisation: str
    logo: bytes
    subtitle: str
    blocks: Sequence[Block]

    @classmethod
    def of(cls, draft: Draft) -> Document:
        report, today = draft.report, format_date(timezone.localdate(), "j F Y")
        films = f"{draft.selection.describe()}. " if draft.selection.filters.parts() else ""
        blocks = [
            part
            for section in draft.sections
            for block in draft.blocks(section)
            for part in (block.in_parts(TALLEST_CHART) if isinstance(block, Chart) else [block])
        ]
        made = gettext("Made with MediaGender on {date}.").format(date=today)
        subtitle = f"{notice()}{films}{made}"
        return without_controls(
            cls(report.title, report.organisation, bytes(report.logo), subtitle, blocks)
        )

    @property
    def page_number(self) -> list[str]:
        """The footer's words, with the names of its two numbers at the odd places."""
        return re.split(r"\{(page|pages)\}", gettext("Page {page} of {pages}"))

    def captioned(self) -> Iterator[tuple[Block, str]]:
        """Each block, with "Figure 1" or "Table 1" where it has such a name."""
        counts, names = Counter[str](), caption_names()
        for block in self.blocks:
            word = names.get(block.kind)
            counts[word or ""] += 1
            yield block, f"{word} {counts[word]}" if word else ""


def caption_names() -> dict[str, str]:
    return {Chart.kind: pgettext("caption", "Figure"), Table.kind: pgettext("caption", "Table")}


class File(NamedTuple):
    data: bytes
    unprintable: Sequence[str] = ()  # words for which the server has no font


def as_html(document: Document) -> File:
    """It needs no other file."""
    context = {"document": document, "logo": base64.b64encode(document.logo).decode()}
    return File(render_to_string("reports/document.html", context).encode())


def as_pdf(document: Document) -> File:
    document, unprintable = printable(document)
    where = gettext("The Word file and the web page show them.")
    blocks = [*_no_font(unprintable, where), *document.blocks]
    files = {
        f"{n}.svg": svg.draw(own).encode() for n, own in enumerate(blocks) if isinstance(own, Chart)
    }
    content = {
        "title": document.title,
        "organisation": document.organisation,
        "subtitle": document.subtitle,
        "names": caption_names(),
        "page": document.page_number,
        "language": (get_language() or "en").partition("-")[0],
        "has_logo": bool(document.logo),
        "blocks": [{"kind": own.kind} | _plain(own) for own in blocks],
    }
    files |= {"report.json": json.dumps(content).encode(), "logo.png": document.logo}
    return File(typeset(_LAYOUT.read_text("utf-8"), files, format="pdf"), unprintable)


def as_word(document: Document) -> File:
    """Word has fonts of its own for the text, but the charts are pictures that we draw."""
    charts, unprintable = printable([own for own in document.blocks if isinstance(own, Chart)])
    blocks = [*_no_font(unprintable, gettext("The tables show them.")), *document.blocks]
    return File(word.write(replace(document, blocks=blocks), map(svg.draw, charts)), unprintable)


class Format(NamedTuple):
    media_type: str
    write: Callable[[Document], File]


FORMATS = {
    "html": Format("text/html; charset=utf-8", as_html),
    "pdf": Format("application/pdf", as_pdf),
    "docx": Format(
        "application/vnd.openxmlformats-officedocument.wordprocessingml.document", as_word
    ),
}


def _no_font(unprintable: Sequence[str], where: str) -> list[Block]:
    words = gettext("{mark} stands for words in a script for which the server has no font.")
    return [warn(words.format(mark=NO_FONT), where)] if unprintable else []


def _plain(block: Block) -> dict[str, Any]:
    match block:
        case Table(title, columns, rows, words):
            cells = [[str(cell) for cell in row] for row in rows]
            return {
                "title": title,
                "columns": columns,
                "rows": cells,
                "words": words,
                "widths": block.widths,
            }
        case Chart():
            return {"title": block.title, "text": block.small_print}
        case Paragraph(text, style):
            return {"text": str(text), "style": style}
        case Headline(figure, text):
            return {"figure": figure, "text": text}
    return {"text": block.text}
