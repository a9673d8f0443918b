# ruff: noqa: F811
import re
from string import Formatter

import pytest
from django.utils.translation import _trans

from analysis.dashboards.drawing.blocks import Heading, Headline, Paragraph, Table
from analysis.dashboards.exploration import PAGES, Exploration
from analysis.dashboards.selection import Selection
from analysis.models import Section
from analysis.reports import starting_points
from analysis.reports.documents import Document, as_pdf, as_word
from tests.dashboards.invented import library  # noqa: F401
from tests.reports.test_reports import pdf_text, word_text


def shouted(message):
    return "".join(
        words.upper() + (f"{{{name}:{form}}}".replace(":}", "}") if name else "")
        for words, name, form, _ in Formatter().parse(message)
    )


@pytest.fixture
def in_capitals(library, monkeypatch):
    """A language whose words are the English ones in capitals."""
    monkeypatch.setattr(_trans, "gettext", shouted)
    monkeypatch.setattr(_trans, "pgettext", lambda context, message: shouted(message))
    monkeypatch.setattr(_trans, "ngettext", lambda one, many, n: shouted(one if n == 1 else many))


def words_of(block):
    match block:
        case Heading() | Headline() | Paragraph():
            return [str(block.text)]
        case Table():
            return [block.title, *block.columns]
    return [block.title, block.about, block.note, block.scale.title]


def test_a_report_can_be_translated_whole(in_capitals):
    draft = starting_points.yearly(Selection("unless=genre:War"), 2025, ["genre"])
    draft.sections.extend(Section(kind=kind) for kind in ("overview", "periods", "films"))
    document = Document.of(draft)
    texts = [document.title, document.subtitle, *(w for b in document.blocks for w in words_of(b))]
    assert [text for text in texts if re.search(r"\b[a-z]{2,} [a-z]{2,}\b", text)] == []
    assert all(words in pdf_text(as_pdf(document).data) for words in ("PAGE 2 OF", "TABLE 1."))
    assert "FIGURE" in word_text(as_word(document).data)


def test_an_address_is_the_same_in_every_language(library, request):
    def links():
        charts = (Exploration(page, "where=year:2021 or later").finding.chart for page in PAGES)
        return [(m.url, m.value) for chart in charts for own in chart.series for m in own.marks]

    in_english = links()
    request.getfixturevalue("in_capitals")
    assert links() == in_english
