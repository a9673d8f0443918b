"""A spreadsheet of films, as people really save it."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ml.errors import InputError
from ml.formats.field_values import Kind, guess_kind, split_values
from ml.formats.film_cells import detail_reader, field_reader
from ml.formats.film_columns import (
    DETAILS,
    IGNORE,
    NAMING,
    detail_for,
    guess_details,
    kind_of,
    slot_of,
)
from ml.formats.grid import Line, is_workbook, read_grid, split_workbook
from ml.formats.serial_dates import has_serials, says_date, spelt_out
from ml.translation import gettext
from ml.words import article_first, fold, value_key

MAX_COLUMNS = 200
MAX_FIELDS = 60
_BLANKS = {"", "-", "–", "?", "n/a", "#n/a", "\\n", "null", "nan", "(no genres listed)"}
_TOTAL = re.compile(r"(sub|grand )?totals?( .*)?|sum|summe|gesamt|average|mean")
_NOTE = re.compile(r"(?i)[*†#]|(notes?|sources?|nb|n\.b\.|key|last updated|updated)\b.*:")
_EXPORT_MARKS = {"film_id", "title", "female_share"}
_OTHER_TABLES = ({"start", "end", "label"}, {"film_id", "label"}, {"table", "column", "meaning"})
_EXPORT_DETAILS = {"film_id": "film-id", "collections": "collections"}


@dataclass(frozen=True)
class Column:
    heading: str
    name: str  # of the field that it fills, if it does
    reading: str  # one of `film_columns.READINGS`
    examples: tuple[str, ...]


@dataclass(frozen=True)
class FilmRow:
    line: int
    details: dict[str, Any]  # by reading, for its filled cells
    fields: dict[str, list[str]]  # by the column's name
    is_note: bool = False  # or a total, by its looks

    def __str__(self) -> str:
        own = self.details
        number = "".join(
            f"{key[0].upper()}{own[key]:02}" for key in ("season", "episode") if key in own
        )
        names = [
            own.get("series") if number or "title" not in own else "",
            own.get("title"),
            number,
        ]
        name = " ".join(filter(None, names)) or own.get("file") or own.get("imdb", "")
        return f"{name} ({own['year']})" if "year" in own else name


class OddCell(NamedTuple):
    line: int
    heading: str  # empty if the whole row is left out
    text: str
    why: str


@dataclass(frozen=True)
class FilmSheet:
    columns: list[Column]
    rows: list[FilmRow]
    odd_cells: list[OddCell]
    is_export: bool  # of MediaGender's own

    @property
    def fault(self) -> str:
        """Why it has no rows until a column is read in another way."""
        return _fault(self.columns)


class KnownField(NamedTuple):
    kind: Kind
    values: Collection[str]  # their keys


@dataclass(frozen=True)
class Known:
    """What the library has already. Keys are `value_key`s."""

    readings: Mapping[str, str] = field(default_factory=dict)  # as a person chose, by heading
    fields: Mapping[str, KnownField] = field(default_factory=dict)
    names: Collection[str] = ()  # of genres and collections
    figures: Collection[str] = ()  # the headings of our own export


def read_film_sheet(data: bytes, known: Known = Known()) -> FilmSheet:
    lines, separator = _grid(data)
    width = _width(lines[:200])
    position = max(range(min(len(lines), 30)), key=lambda index: _fit(lines[index][1], width))
    header, body = lines[position][1], lines[position + 1 :]
    if len(header) > MAX_COLUMNS:
        raise InputError(
            gettext("The spreadsheet has {count} columns; the limit is {limit}.").format(
                count=len(header), limit=MAX_COLUMNS
            )
        )
    is_export = set(header) >= _EXPORT_MARKS
    headings = _unique(header)
    body = [(number, cells) for number, cells in body if cells != header]
    odd = [_too_wide(line) for line in body if len(line[1]) > len(header)]
    table = {
        number: _filled(number, headings, cells, is_export and bool(separator), is_export)
        for number, cells in body
        if len(cells) <= len(header)
    }
    cells = {own: [row[own] for row in table.values() if own in row] for own in headings if own}
    columns = _columns(cells, known, is_export)
    if _fault(columns):
        return FilmSheet(columns, [], [], is_export)
    # Semicolons go with decimal commas, but not always.
    mark = "" if separator == ";" else "."
    used = [column for column in columns if column.reading != IGNORE]
    readers = {column: _reader(column, cells[column.heading], known, mark) for column in used}
    rows = []
    for number, filled in table.items():
        if row := _row(number, filled, readers, odd, is_export):
            rows.append(row)
    return FilmSheet(columns, rows, sorted(odd), is_export)


def _grid(data: bytes) -> tuple[list[Line], str]:
    if is_workbook(data) and (lines := split_workbook(data, _is_our_films)):
        return lines, ""
    lines, separator = read_grid(data, _merit)
    if not _merit(lines):  # no heading is one that we know
        lines, separator = read_grid(data, _width)
    if not lines:
        raise InputError(gettext("The spreadsheet is empty."))
    if any(marks <= set(lines[0][1]) for marks in _OTHER_TABLES):
        raise InputError(
            gettext("This table from MediaGender has no row for each film. Export the films.")
        )
    return lines, separator


def _is_our_films(lines: list[Line]) -> bool:
    return bool(lines) and set(lines[0][1]) >= _EXPORT_MARKS


def _fit(cells: list[str], usual_width: int = MAX_COLUMNS) -> tuple[int, int]:
    """Of a line as the header."""
    details = {fit[1] for cell in cells[:MAX_COLUMNS] if (fit := detail_for(cell))}
    return len(details), min(len(cells), usual_width)


def _merit(lines: list[Line]) -> int:
    details, width = max((_fit(cells) for _, cells in lines[:30]), default=(0, 0))
    return 1000 * details + width if details else 0


def _width(lines: list[Line]) -> int:
    """The one that most lines have."""
    return Counter(len(cells) for _, cells in lines).most_common(1)[0][0] if lines else 0


def _unique(header: list[str]) -> list[str]:
    seen, headings = Counter[str](), []
    for cell in header:
        heading = " ".join(cell.split())[:90]
        seen[key := value_key(heading)] += 1
        headings.append(f"{heading} ({seen[key]})" if heading and seen[key] > 1 else heading)
    return headings


def _too_wide(line: Line) -> OddCell:
    why = gettext("It has more cells than the header. Put quotes around cells with commas.")
    return OddCell(line[0], "", ", ".join(line[1])[:80], why)


def _filled(
    number: int, headings: list[str], cells: list[str], is_defused: bool, is_export: bool
) -> dict[str, str]:
    if any(len(cell) > 5000 for cell in cells):
        raise InputError(
            gettext(
                "Line {number}: a cell has more than 5,000 characters. Is a quotation mark "
                "left open?"
            ).format(number=number)
        )
    return {
        heading: _undefused(cell) if is_defused else cell
        for heading, cell in zip(headings, cells, strict=False)
        if heading and cell and (is_export or cell.casefold() not in _BLANKS)
    }


def _undefused(cell: str) -> str:
    """Our CSV puts an apostrophe before what a spreadsheet would take for a formula."""
    return re.sub(r"^'(?=\s*[-=+@])", "", cell)


def _columns(cells: dict[str, list[str]], known: Known, is_export: bool) -> list[Column]:
    chosen = {
        own: known.readings[key] for own in cells if (key := value_key(own)) in known.readings
    }
    if is_export:
        ours = {own: cells[own] for own in known.figures if own in cells and own != "duration"}
        guessed = dict.fromkeys(known.figures, IGNORE) | guess_details(ours) | _EXPORT_DETAILS
    else:
        guessed = guess_details({own: cells[own] for own in cells if own not in chosen})
    taken = {slot_of(reading) for reading in chosen.values() if reading in DETAILS}
    readings = {own: way for own, way in guessed.items() if slot_of(way) not in taken} | chosen
    columns = []
    for heading, own in cells.items():
        name = _undefused(heading).removesuffix(" (sheet)") if is_export else heading
        reading = readings.get(heading) or _kind(name, own, known, is_export)
        examples = tuple(text[:60] for text in list(dict.fromkeys(own))[:3])
        columns.append(Column(heading, name, reading, examples))
    return columns


def _kind(name: str, cells: Sequence[str], known: Known, is_export: bool) -> str:
    if not (stored := known.fields.get(value_key(name))):
        if says_date(name) and has_serials(cells):
            cells = list(map(spelt_out, cells))
        return guess_kind(name, cells).value if cells else IGNORE
    # So far no film had two. If one has "Mann, Michael", a person has let that stand.
    may_grow = stored.kind == Kind.CHOICE and all(len(split_values(v)) < 2 for v in stored.values)
    grows = may_grow and not is_export and guess_kind(name, cells) == Kind.CHOICES
    return (Kind.CHOICES if grows else stored.kind).value


def _fault(columns: list[Column]) -> str:
    slots = Counter(slot_of(column.reading) for column in columns if column.reading in DETAILS)
    if not set(NAMING) & set(slots):
        return gettext(
            "No column is read as Title, File name or IMDb id, so no film can be matched."
        )
    if twice := next((slot for slot, count in slots.items() if count > 1), None):
        return gettext(
            "Two columns are read as {details}. Read one of them in another way."
        ).format(details=DETAILS[twice])
    if (count := sum(bool(kind_of(column.reading)) for column in columns)) > MAX_FIELDS:
        return gettext(
            "The spreadsheet has {count} fields; the limit is {limit}. Leave some out."
        ).format(count=count, limit=MAX_FIELDS)
    return ""


def _reader(column: Column, cells: list[str], known: Known, mark: str) -> Callable[[str], Any]:
    is_dated = column.reading == "year" and says_date(column.name)
    if (is_dated or kind_of(column.reading) == Kind.DATE) and has_serials(cells):
        read = _reader(column, list(map(spelt_out, cells)), known, mark)
        return lambda text: read(spelt_out(text))
    if column.reading in DETAILS:
        return detail_reader(column.reading, known.names)
    stored = known.fields.get(value_key(column.name))
    whole = stored.values if stored and stored.kind == Kind.CHOICES else ()
    return field_reader(column.reading, cells, whole, mark)


def _row(
    number: int,
    filled: dict[str, str],
    readers: Mapping[Column, Callable[[str], Any]],
    odd: list[OddCell],
    is_export: bool,
) -> FilmRow | None:
    details: dict[str, Any] = {}
    fields, unused = {}, []
    for column, read in readers.items():
        if text := filled.get(column.heading):
            try:
                value = read(text)
            except InputError as error:
                unused.append(OddCell(number, column.heading, text[:80], str(error)))
                continue
            if value != [] and column.reading in DETAILS:
                details[slot_of(column.reading)] = value
            elif value != []:
                fields[column.name] = value
    if not set(NAMING) & set(details):
        if details or fields or unused:
            text = ", ".join(filled.values())[:80]
            odd.append(OddCell(number, "", text, gettext("It has no title, file name or IMDb id.")))
        return None
    if "title" in details and not is_export:
        dated = re.fullmatch(r"(.+) \(((?:18|19|20)\d\d)\)", details["title"])
        if dated and details.setdefault("year", int(dated[2])) == int(dated[2]):
            details["title"] = dated[1]
        details["title"] = article_first(details["title"])
    is_note = not is_export and _is_note(details, len(filled))
    odd += [] if is_note else unused
    return FilmRow(number, details, fields, is_note)


def _is_note(details: dict[str, Any], cell_count: int) -> bool:
    """A film called Total would have a year, a file or an id."""
    title = details.get("title", "")
    if {"year", "imdb", "episode"} & set(details) or (title and "file" in details):
        return False
    text = title or details.get("file", "")
    is_total = _TOTAL.fullmatch(fold(text)) and (" " not in text or re.search(r"[\d:(]", text))
    is_sum = is_total or fold(text) == "grand total"
    return bool(is_sum or (cell_count == 1 and (_NOTE.match(text) or len(text.split()) > 14)))
