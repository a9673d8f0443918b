"""Label tables: with a header in any spelling, or without one in the field's usual layouts."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from ml.errors import InputError
from ml.formats.cells import key_of, parse_label, parse_time
from ml.formats.grid import SPACES, Line
from ml.formats.rows import Row, refuse_too_many, time_in, worded_row
from ml.translation import gettext

_HEADINGS = {
    "start": "start starttime begin begintime onset from tmin in tcin début debut",
    "end": "end endtime stop stoptime offset to tmax out tcout fin",
    "duration": "duration dur length",
    "time": "time",
    "gender": "speakergender gender sex",
    "activity": "voiceactivity",
    "label": "label labels class category annotation tag",
    "speaker": "speaker",
    "confidence": "confidence conf",
    "recording": "video videoid file filename uri recording film movie",
}
_TIMES = ("start", "end", "duration", "time")
_WORDS = ("gender", "activity", "label", "speaker")
_UNITS = {
    "": 1,
    "s": 1,
    "sec": 1,
    "secs": 1,
    "seconds": 1,
    "hhmmss": 1,
    "ms": 1000,
    "msec": 1000,
    "milliseconds": 1000,
}
# Cells as t for a time or number and w for a word.
_BARE_LAYOUTS = {
    "tw": ("time", "label"),  # Lehner et al.
    "ttw": ("start", "end", "label"),  # SAIL, Audacity
    "ttwt": ("start", "end", "label", "confidence"),
    "wtt": ("label", "start", "end"),
    "wttw": ("recording", "start", "end", "label"),  # AVA-Speech
}
_CTM = ("recording", "channel", "start", "duration", "label", "confidence")

Columns = dict[str, tuple[int, int]]  # by role: its index, and its units in a second


@dataclass(frozen=True)
class Table:
    rows: list[Row]
    is_open_ended: bool = False  # rows were change points, so the last has no length yet

    def __post_init__(self) -> None:
        refuse_too_many(len(self.rows))


def label_merit(lines: list[Line]) -> int:
    """The right separator brings out times and labels."""
    total = 0
    for _, cells in lines:
        times = sum(parse_time(cell) is not None for cell in cells)
        total += (times > 1) + 2 * (times > 0 and any(map(parse_label, cells)))
        total += {"start", "end"} <= {key_of(cell) for cell in cells}
    return total


def read_table(lines: list[Line], separator: str = "") -> Table:
    # Audacity's lines of frequencies, and NIST's comments.
    lines = [line for line in lines if not line[1][0].startswith(("\\", ";;"))]
    if not lines:
        raise InputError(gettext("The file is empty."))
    columns, body = _with_header(lines) or _without_header(lines, separator)
    _refuse_thousands(body, columns)
    if "start" in columns:
        return Table(
            [
                _row(gettext("Line {number}").format(number=number), cells, columns)
                for number, cells in body
            ]
        )
    return Table(list(_between_changes(body, columns)), is_open_ended=True)


def _with_header(lines: list[Line]) -> tuple[Columns, list[Line]] | None:
    known = {
        word + unit: (role, per_second)
        for role, words in _HEADINGS.items()
        for word in words.split()
        for unit, per_second in (_UNITS if role in _TIMES else {"": 1}).items()
    }
    for position, (number, header) in enumerate(lines[:50]):
        found = [
            (*known[key_of(cell)], i) for i, cell in enumerate(header) if key_of(cell) in known
        ]
        columns = {role: (index, per_second) for role, per_second, index in found}
        if not ({"start", "time"} & set(columns) and len(columns) > 1):
            continue
        if len(found) > len(columns):
            raise InputError(
                gettext("Line {number}: two columns mean the same thing. Remove one.").format(
                    number=number
                )
            )
        if not set(_WORDS) & set(columns):
            raise InputError(
                gettext("Line {number}: no column is headed label, gender or speaker.").format(
                    number=number
                )
            )
        if {"end", "duration"} & set(columns):
            columns.setdefault("start", columns.get("time", (0, 1)))
        elif "start" in columns:
            raise InputError(
                gettext("Line {number}: no column is headed end or duration.").format(number=number)
            )
        body = [line for line in lines[position + 1 :] if line[1] != header]
        for number, cells in body:
            if len(cells) > len(header):
                raise InputError(
                    gettext(
                        "Line {number} has more cells than the header. If it has decimal "
                        "commas, separate the columns with semicolons."
                    ).format(number=number)
                )
        return _with_units(columns, body)
    return None


def _with_units(columns: Columns, body: list[Line]) -> tuple[Columns, list[Line]]:
    """The row under the header may give the units of the times."""
    first = body[0][1] if body else []
    units = {role: key_of(_cell(first, columns, role)) for role in _TIMES if role in columns}
    if not set(units.values()) <= _UNITS.keys() or any(map(parse_label, first)):
        return columns, body
    stated = {role: (columns[role][0], _UNITS[unit]) for role, unit in units.items() if unit}
    return columns | stated, body[1:]


def _without_header(lines: list[Line], separator: str) -> tuple[Columns, list[Line]]:
    for position, (number, cells) in enumerate(lines[:50]):
        shape = "".join("w" if parse_time(cell) is None else "t" for cell in cells)
        has_label = any(map(parse_label, cells))
        is_row = ("t" in shape and has_label) or "tt" in shape or cells[0].count(":") >= 3
        if not (is_row or any(_are_alike(cells, c) for _, c in lines[position + 1 : position + 2])):
            continue  # a title
        is_ctm = separator == SPACES and shape[2:] in ("ttw", "ttwt")
        roles = _CTM if is_ctm else _BARE_LAYOUTS.get(shape)
        if roles is None:
            if cells[0].count(":") == 3:
                time_in(gettext("Line {number}").format(number=number), cells[0])
            raise InputError(
                gettext(
                    "Line {number}: it is not clear what the columns are. Add a header with "
                    "start, end and label, and use semicolons if there are decimal commas."
                ).format(number=number)
            )
        for later, its_cells in lines[position:]:
            if len(its_cells) > len(roles):
                raise InputError(
                    gettext("Line {later} has more cells than line {number}.").format(
                        later=later, number=number
                    )
                )
        return {role: (index, 1) for index, role in enumerate(roles)}, lines[position:]
    raise InputError(gettext("No labels were found. A table needs start, end and label columns."))


def _are_alike(cells: list[str], following: list[str]) -> bool:
    """A first row with a faulty cell is no title: its other cells match the next row's."""
    return len(cells) == len(following) > 1 and any(
        parse(cell) is not None and parse(below) is not None
        for cell, below in zip(cells, following, strict=True)
        for parse in (parse_time, parse_label)
    )


def _refuse_thousands(body: list[Line], columns: Columns) -> None:
    """1,200 is a decimal only if the file's other times bear that out."""
    roles = [role for role in _TIMES if role in columns]
    times = [(number, _cell(cells, columns, role)) for number, cells in body for role in roles]
    digits = "{0,2}" if any(columns[role][1] > 1 for role in roles) else "?"  # ms run higher
    unclear = re.compile(rf"[1-9]\d{digits}[.,]\d{{3}}")
    clear = [text for _, text in times if ":" not in text and not unclear.fullmatch(text)]
    decimal_marks = {match[1] for text in clear if (match := re.search(r"([.,])\d+$", text))}
    has_hundreds = any(len(text) > 2 and text.isdecimal() for text in clear)
    for number, text in times:
        if (
            unclear.fullmatch(text)
            and text[-4] not in decimal_marks
            and (decimal_marks or has_hundreds)
        ):
            raise InputError(
                gettext(
                    'Line {number}: "{text}" may be a decimal or have a thousands separator. '
                    "Save the times without thousands separators."
                ).format(number=number, text=text)
            )


def _cell(cells: list[str], columns: Columns, role: str) -> str:
    return cells[columns[role][0]] if role in columns and columns[role][0] < len(cells) else ""


def _time(place: str, cells: list[str], columns: Columns, role: str) -> float:
    return time_in(place, _cell(cells, columns, role)) / columns[role][1]


def _word(cells: list[str], columns: Columns) -> str:
    """The most telling column that is filled in: inaGVAD gives a gender only for speech."""
    texts = (_cell(cells, columns, role) for role in _WORDS)
    return next(filter(None, texts), "")


def _row(place: str, cells: list[str], columns: Columns) -> Row:
    start = _time(place, cells, columns, "start")
    end = (
        _time(place, cells, columns, "end")
        if "end" in columns
        else start + _time(place, cells, columns, "duration")
    )
    stated = _cell(cells, columns, "confidence") or "1"
    confidence = parse_time(stated.removesuffix("%").strip())
    if confidence is not None and stated.endswith("%"):
        confidence /= 100
    if confidence is None or confidence > 1:
        raise InputError(
            gettext('{place}: the confidence "{stated}" is not between 0 and 1.').format(
                place=place, stated=stated[:40]
            )
        )
    return worded_row(
        place,
        start,
        end,
        _word(cells, columns),
        confidence,
        _cell(cells, columns, "recording"),
    )


def _between_changes(body: list[Line], columns: Columns) -> Iterator[Row]:
    """Each label holds until the next row."""
    for (number, cells), (next_number, next_cells) in pairwise([*body, *body[-1:]]):
        start = _time(gettext("Line {number}").format(number=number), cells, columns, "time")
        end = _time(
            gettext("Line {next_number}").format(next_number=next_number),
            next_cells,
            columns,
            "time",
        )
        yield worded_row(
            gettext("Line {number}").format(number=number), start, end, _word(cells, columns)
        )
