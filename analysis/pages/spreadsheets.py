"""Rows as CSV or xlsx, in constant memory. Users' text stays text, and never becomes a formula."""

import csv
import io
import re
import tempfile
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import batched
from typing import IO, NamedTuple

from django.http import (
    HttpResponseBase,
    StreamingHttpResponse,
)

from analysis.pages.shortcuts import as_download
from analysis.snapshots import snapshot

MAX_XLSX_ROWS = 1 << 20  # Excel's own limit


class Formatted(NamedTuple):
    """A cell that Excel holds as a number or a date, and shows in a format."""

    in_csv: object
    value: object
    number_format: str


def csv_chunks(rows: Iterable[Sequence[object]]) -> Iterator[str]:
    for batch in batched(rows, 2000, strict=False):
        text = io.StringIO()
        csv.writer(text, lineterminator="\n").writerows(
            [_defused(cell) for cell in row] for row in batch
        )
        yield text.getvalue()


def xlsx_file(sheets: Mapping[str, Iterable[Sequence[object]]]) -> IO[bytes]:
    import openpyxl  # slow to import
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE

    def as_cell(given: object) -> object:
        if isinstance(given, Formatted):
            cell = WriteOnlyCell(sheet, given.value)
            cell.number_format = given.number_format
        elif isinstance(given, str) and given:
            cell = WriteOnlyCell(sheet, ILLEGAL_CHARACTERS_RE.sub(" ", given))
            cell.data_type = "s"
        else:
            return given
        return cell

    book = openpyxl.Workbook(write_only=True)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        sheet.freeze_panes = "A2"
        for row in rows:
            sheet.append(list(map(as_cell, row)))
    file = tempfile.TemporaryFile()  # noqa: SIM115  (the response closes it)
    book.save(file)
    file.seek(0)
    return file


def _defused(cell: object) -> object:
    if not isinstance(cell, str):
        if isinstance(cell, Formatted):
            return _defused(cell.in_csv)
        return cell
    is_formula = cell.lstrip().startswith(("=", "+", "-", "@")) and not re.fullmatch(
        r"-[\d.,]+", cell
    )
    return "'" * is_formula + cell.replace("\r", "\n")


def csv_response(name: str, rows: Callable[[], Iterable[Sequence[object]]]) -> HttpResponseBase:
    def body() -> Iterator[str]:
        yield "\ufeff"  # without the mark, Excel garbles accents
        with snapshot():  # the request's own has ended when the body is sent
            yield from csv_chunks(rows())

    return as_download(StreamingHttpResponse(body(), "text/csv; charset=utf-8"), f"{name}.csv")
