"""A delimited text file or a workbook, as numbered lines of cells."""

import csv
import io
import re
import unicodedata
import zipfile
from collections.abc import Callable
from datetime import timedelta
from itertools import islice
from typing import Any

from ml.errors import InputError
from ml.formats.rows import MAX_ROWS, refuse_too_many
from ml.formats.text import MAX_BYTES, decode, refuse_too_large
from ml.translation import gettext

Line = tuple[int, list[str]]
Merit = Callable[[list[Line]], int]  # how much some first lines look like what the caller wants

SPACES = " "
MAX_UNPACKED_BYTES = 5 * MAX_BYTES
_SAMPLE_LINES = 200


def is_workbook(data: bytes) -> bool:
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError(
            gettext(
                "This is an old .xls workbook, or one with a password. Save it as .xlsx or CSV."
            )
        )
    return data.startswith(b"PK\x03\x04")


def read_grid(data: bytes, merit: Merit) -> tuple[list[Line], str]:
    """The lines that hold anything, and their separator."""
    return (
        (split_workbook(data, merit), "")
        if is_workbook(data)
        else split_text(decode(data), merit, "\t;|,")
    )


def split_text(text: str, merit: Merit, separators: str) -> tuple[list[Line], str]:
    refuse_too_many(text.count("\n") // 2)
    sample = "\n".join(text.split("\n", _SAMPLE_LINES)[:_SAMPLE_LINES])
    present = [mark for mark in separators if mark in sample] or ["\t"]
    separator = max(present, key=lambda mark: merit(_split(sample, mark, strict=False)))
    return _split(text, separator, strict=True), separator


def split_workbook(data: bytes, merit: Merit) -> list[Line]:
    import openpyxl  # slow to import

    refuse_too_large(len(data))
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise InputError(
                    gettext("The workbook unpacks to more than {limit} MB.").format(
                        limit=MAX_UNPACKED_BYTES // 10**6
                    )
                )
        book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
        wanted = [sheet for sheet in book if merit(_sheet_lines(sheet, _SAMPLE_LINES))]
        lines = _sheet_lines(wanted[0], MAX_ROWS + 1) if len(wanted) == 1 else []
    except (zipfile.BadZipFile, KeyError, OSError, SyntaxError, ValueError) as error:
        raise InputError(
            gettext("This is not an Excel workbook that can be read. Save it as CSV.")
        ) from error
    if len(wanted) > 1:
        one, other = (sheet.title for sheet in wanted[:2])
        raise InputError(
            gettext(
                'The sheets "{one}" and "{other}" could both be meant. Save one on its own.'
            ).format(one=one, other=other)
        )
    refuse_too_many(len(lines))
    return lines


def _sheet_lines(sheet: Any, most: int) -> list[Line]:
    sheet.reset_dimensions()  # some programs state them wrongly
    rows = enumerate(islice(sheet.iter_rows(max_col=200, values_only=True), 1 << 20), 1)
    filled = (
        (n, [_cell_text(v) for v in row]) for n, row in rows if any(v is not None for v in row)
    )
    return _filled(list(islice(filled, most)))


def _cell_text(value: object) -> str:
    if isinstance(value, timedelta):
        minutes, seconds = divmod(value.total_seconds(), 60)
        return f"{minutes // 60:.0f}:{minutes % 60:02.0f}:{seconds:06.3f}".removesuffix(".000")
    return "" if value is None else str(value)


def _split(text: str, separator: str, strict: bool) -> list[Line]:
    if separator == SPACES:
        return _filled([(number, line.split()) for number, line in enumerate(text.split("\n"), 1)])
    if separator == "\t" and (unquoted := _split_unquoted(text)):
        return unquoted
    reader = csv.reader(io.StringIO(text + "\n\0"), delimiter=separator, skipinitialspace=True)
    lines: list[Line] = []
    begins = 1
    try:
        for cells in reader:
            lines.append((begins, cells))
            begins = reader.line_num + 1
    except csv.Error:
        lines.append((begins, []))
    # An open quote swallows every later line, and with them the mark that we put at the end.
    number, last = lines.pop()
    if strict and last != ["\0"]:
        raise InputError(
            gettext("Line {number}: a quotation mark is never closed.").format(number=number)
        )
    return _filled(lines)


def _split_unquoted(text: str) -> list[Line]:
    """IMDb's tables never quote, so a title may begin with a quotation mark and never close it."""
    lines = [(n, line.split("\t")) for n, line in enumerate(text.split("\n"), 1) if line.strip()]
    if '"' not in text or len({len(cells) for _, cells in lines}) > 1 or len(lines[0][1]) < 2:
        return []
    for _, cells in lines:
        for index, cell in enumerate(cells):
            if quoted := re.fullmatch(r'\s*"((?:[^"]|"")*)"\s*', cell):
                cells[index] = quoted[1].replace('""', '"')
    return _filled(lines)


def _filled(lines: list[Line]) -> list[Line]:
    kept = []
    for number, cells in lines:
        stripped = [unicodedata.normalize("NFC", cell).strip() for cell in cells]
        while stripped and not stripped[-1]:
            stripped.pop()
        if stripped and not stripped[0].startswith("```"):  # the fence around a pasted table
            kept.append((number, stripped))
    return kept
