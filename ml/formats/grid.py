"""A delimited text file or a workbook, as numbered lines of cells."""

import csv
import io
import zipfile
from datetime import timedelta
from itertools import islice
from typing import Any

from ml.errors import InputError
from ml.formats.cells import parse_label, parse_time
from ml.formats.rows import MAX_ROWS, refuse_too_many
from ml.formats.text import MAX_BYTES

Line = tuple[int, list[str]]

SPACES = " "


def split_text(text: str) -> tuple[list[Line], str]:
    """The lines that hold anything, and the separator: whichever brings out times and labels."""

    def merit(separator: str) -> int:
        total = 0
        for _, cells in _split(sample, separator):
            times = sum(parse_time(cell) is not None for cell in cells)
            total += (times > 1) + 2 * (times > 0 and any(map(parse_label, cells)))
        return total

    refuse_too_many(text.count("\n") // 2)
    sample = "\n".join(text.split("\n", 200)[:200])
    separators = [mark for mark in "\t;|," if mark in sample]
    separator = max([*separators, SPACES], key=merit)
    return _split(text, separator), separator


def split_workbook(data: bytes) -> list[Line]:
    import openpyxl  # slow to import

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(part.file_size for part in archive.infolist()) > 5 * MAX_BYTES:
                raise InputError(
                    f"The workbook unpacks to more than {5 * MAX_BYTES // 1_000_000} MB."
                )
        sheets = []
        for sheet in openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True):
            rows = list(islice(sheet.iter_rows(max_col=100, values_only=True), 2 * MAX_ROWS + 1))
            refuse_too_many(len(rows) // 2 + len(rows) % 2)
            sheets.append(
                _filled(
                    [(n, [_cell_text(value) for value in row]) for n, row in enumerate(rows, 1)]
                )
            )
    except (zipfile.BadZipFile, KeyError, OSError, SyntaxError, ValueError) as error:
        raise InputError(
            "This is not an Excel workbook that can be read. Save it as CSV."
        ) from error
    with_labels = [
        lines for lines in sheets if any(_has_time_and_label(cells) for _, cells in lines[:200])
    ]
    if len(with_labels) > 1:
        raise InputError(
            "The workbook has labels on several sheets. Save each as a file of its own."
        )
    return (with_labels or sheets)[0]


def _has_time_and_label(cells: list[str]) -> bool:
    return any(map(parse_label, cells)) and any(parse_time(cell) is not None for cell in cells)


def _cell_text(value: object) -> str:
    if isinstance(value, timedelta):
        return str(value.total_seconds())
    return "" if value is None else str(value)


def _split(text: str, separator: str) -> list[Line]:
    if separator == SPACES:
        return _filled([(number, line.split()) for number, line in enumerate(text.split("\n"), 1)])
    # Labelling tools write tabs and no quotes, so there a stray quote must not swallow lines.
    quoting: Any = csv.QUOTE_NONE if separator == "\t" else csv.QUOTE_MINIMAL
    reader = csv.reader(
        io.StringIO(text), delimiter=separator, skipinitialspace=True, quoting=quoting, strict=False
    )
    try:
        lines = [(reader.line_num, cells) for cells in reader]
    except csv.Error as error:
        raise InputError(f"Line {reader.line_num}: {error}.") from error
    for number, cells in lines:
        if any(
            _has_time_and_label(part.split(separator))
            for cell in cells
            for part in cell.split("\n")[1:]
        ):
            raise InputError(f"Line {number} or earlier: a quotation mark is never closed.")
    return _filled(lines)


def _filled(lines: list[Line]) -> list[Line]:
    """Without empty lines, or the comments and frequency lines of labelling tools."""
    kept = []
    for number, cells in lines:
        stripped = [cell.strip().strip('"') for cell in cells]
        while stripped and not stripped[-1]:
            stripped.pop()
        if stripped and not stripped[0].startswith(("\\", ";;")):
            kept.append((number, stripped))
    return kept
