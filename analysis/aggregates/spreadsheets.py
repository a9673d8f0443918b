"""Rows as CSV or xlsx, in constant memory. Users' text stays text, and never becomes a formula."""

import csv
import io
import re
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import IO

MAX_XLSX_ROWS = 1 << 20  # Excel's own limit


def csv_chunks(rows: Iterable[Sequence[object]]) -> Iterator[str]:
    remaining = iter(rows)
    while batch := list(islice(remaining, 2000)):
        text = io.StringIO()
        csv.writer(text, lineterminator="\n").writerows(
            [_defused(cell) for cell in row] for row in batch
        )
        yield text.getvalue()


def xlsx_file(sheets: Mapping[str, Iterable[Sequence[object]]]) -> IO[bytes]:
    import openpyxl  # slow to import
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE

    def as_text(text: str) -> object:
        cell = WriteOnlyCell(sheet, ILLEGAL_CHARACTERS_RE.sub(" ", text))
        cell.data_type = "s"
        return cell

    book = openpyxl.Workbook(write_only=True)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        sheet.freeze_panes = "A2"
        for row in rows:
            sheet.append(
                [as_text(cell) if isinstance(cell, str) and cell else cell for cell in row]
            )
    file = tempfile.TemporaryFile()  # noqa: SIM115  (the response closes it)
    book.save(file)
    file.seek(0)
    return file


def _defused(cell: object) -> object:
    if not isinstance(cell, str):
        return cell
    is_formula = cell.lstrip().startswith(("=", "+", "-", "@")) and not re.fullmatch(
        r"-[\d.,]+", cell
    )
    return "'" * is_formula + cell.replace("\r", "\n")
