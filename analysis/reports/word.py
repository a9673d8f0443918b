"""A report as a Word file, with Word's own styles, captions and page numbers."""

import io
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from django.utils.translation import gettext

from analysis.dashboards.drawing import blocks
from analysis.dashboards.drawing.charts import Chart
from analysis.dashboards.drawing.typesetting import png

if TYPE_CHECKING:
    from analysis.reports.documents import Document

_CM, _PT = 360_000, 12_700  # in Word's units
_WIDTH = int(16.4 * _CM)  # of the text
_INK, _MUTED = "1D2321", "5A635F"
# Each one's size, colour, whether it is bold, and the space before and after it.
_STYLES = {
    "Normal": (11, _INK, False, 0, 8),
    "Title": (26, _INK, True, 6, 6),
    "Subtitle": (11, _MUTED, False, 0, 12),
    "Heading 1": (15, _INK, True, 20, 8),
    "Caption": (10, _INK, True, 12, 4),
    "Footer": (9, _MUTED, False, 0, 0),
    "Headline": (36, "B86A00", True, 0, 0),
    "Note": (9, _MUTED, False, 4, 8),
    "Warning": (11, "8A4B00", True, 4, 8),
    "Cell": (9.5, _INK, False, 2, 2),
}


def write(document: Document, charts: Iterable[str]) -> bytes:
    """`charts` has an SVG for each of the document's charts."""
    import docx  # slow to import

    file, pictures = docx.Document(), iter(charts)
    _set_up(file, document)
    for block, name in document.captioned():
        match block:
            case blocks.Heading(text):
                file.add_heading(text)
            case blocks.Headline(figure, text):
                file.add_paragraph(figure, "Headline").paragraph_format.keep_with_next = True
                file.add_paragraph(text)
            case blocks.Paragraph(text, style):
                file.add_paragraph(str(text), {"note": "Note", "warning": "Warning"}.get(style))
            case blocks.Table():
                _caption(file, name, block.title)
                _table(file, block)
            case Chart():
                _caption(file, name, block.title)
                picture = file.add_picture(io.BytesIO(png(next(pictures))), _WIDTH)
                _describe(picture, block.title)
                file.paragraphs[-1].paragraph_format.keep_with_next = True
                file.add_paragraph(block.small_print, "Note").paragraph_format.keep_together = True
    file.save(saved := io.BytesIO())
    return saved.getvalue()


def _set_up(file: Any, document: Document) -> None:
    from docx.enum.style import WD_STYLE_TYPE
    from docx.enum.text import WD_TAB_ALIGNMENT
    from docx.shared import RGBColor

    properties = file.core_properties
    properties.title, properties.author = document.title, document.organisation
    properties.comments = properties.last_modified_by = ""
    for name, (size, colour, is_bold, before, after) in _STYLES.items():
        if name not in file.styles:
            file.styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH).base_style = file.styles["Normal"]
        style = file.styles[name]
        for given in style.element.xpath("w:rPr | w:pPr/w:pBdr | w:pPr/w:tabs"):  # the blue theme
            given.getparent().remove(given)
        style.font.name, style.font.size, style.font.bold = "Cambria", int(size * _PT), is_bold
        style.font.color.rgb = RGBColor.from_string(colour)
        spacing = style.paragraph_format
        spacing.space_before, spacing.space_after = before * _PT, after * _PT
        spacing.line_spacing = 1.05

    page = file.sections[0]
    page.page_width, page.page_height = 21 * _CM, int(29.7 * _CM)
    page.left_margin = page.right_margin = page.top_margin = (page.page_width - _WIDTH) // 2
    footer = page.footer.paragraphs[0]
    footer.paragraph_format.tab_stops.add_tab_stop(_WIDTH, WD_TAB_ALIGNMENT.RIGHT)
    footer.add_run(f"{document.title}\t")
    for place, words in enumerate(document.page_number):
        if place % 2:
            _field(footer, {"page": "PAGE", "pages": "NUMPAGES"}[words], "1")
        elif words:
            footer.add_run(words)

    if document.logo:
        logo = file.add_picture(io.BytesIO(document.logo))
        scale = min(4.5 * _CM / logo.width, 1.8 * _CM / logo.height)
        logo.width, logo.height = int(logo.width * scale), int(logo.height * scale)
        _describe(logo, gettext("Logo"))
    if document.organisation:
        file.add_paragraph(document.organisation, "Subtitle")
    file.add_paragraph(document.title, "Title")
    file.add_paragraph(document.subtitle, "Subtitle")


def _describe(picture: Any, words: str) -> None:
    picture._inline.docPr.set("descr", words)
    picture._inline.attrib.update({"distL": "0", "distR": "0"})  # or LibreOffice indents it


def _add(parent: Any, tag: str, **attributes: str) -> Any:
    """For what python-docx has no method for."""
    from docx.oxml import OxmlElement
    from docx.oxml.ns import qn

    element = OxmlElement(f"w:{tag}", {qn(f"w:{name}"): v for name, v in attributes.items()})
    parent.append(element)
    return element


def _field(paragraph: Any, instruction: str, shown: str) -> None:
    """A number that Word keeps up to date."""
    run = paragraph.add_run(shown)
    _add(paragraph._p, "fldSimple", instr=instruction).append(run._r)


def _caption(file: Any, name: str, title: str) -> None:
    word, number = name.rsplit(" ", 1)
    caption = file.add_paragraph(f"{word} ", "Caption")
    _field(caption, f"SEQ {word} \\* ARABIC", number)
    caption.add_run(f". {title}")
    caption.paragraph_format.keep_with_next = True


def _table(file: Any, block: blocks.Table) -> None:
    from docx.enum.text import WD_ALIGN_PARAGRAPH

    lines = [list(block.columns), *([str(cell) for cell in row] for row in block.rows)]
    table = file.add_table(len(lines), len(block.columns))
    table.autofit, widths = False, [int(_WIDTH * part) for part in block.widths]
    borders = table._tbl.tblPr.xpath("w:tblLayout")[0]
    borders.addprevious(borders := _add(table._tbl.tblPr, "tblBorders"))
    for side in ("bottom", "insideH"):
        _add(borders, side, val="single", sz="4", color="D8D5CC")
    for column, width in zip(table.columns, widths, strict=True):
        column.width = width
    style, last_kept = file.styles["Cell"].style_id, len(lines) - 1 if len(lines) <= 11 else 2
    for number, (row, texts) in enumerate(zip(table.rows, lines, strict=True)):
        _add(row._tr.get_or_add_trPr(), "cantSplit")
        if number == 0:
            _add(row._tr.trPr, "tblHeader")  # repeated on each page
        for place, (cell, text) in enumerate(zip(row.cells, texts, strict=True)):
            cell.width, paragraph = widths[place], cell.paragraphs[0]
            paragraph._p.style = style  # by name it would be looked up for every cell
            run = paragraph.add_run(text)
            if number == 0:
                run.bold = True
            if number < last_kept:
                paragraph.paragraph_format.keep_with_next = True
            if place not in block.words:
                paragraph.alignment = WD_ALIGN_PARAGRAPH.RIGHT
            elif place:  # apart from the number before it
                paragraph.paragraph_format.left_indent = 8 * _PT
    file.add_paragraph(style="Cell")
