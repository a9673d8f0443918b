"""A spreadsheet of films, as people really save it."""

import re
import unicodedata
from dataclasses import dataclass

from ml.errors import InputError
from ml.formats.cells import key_of, parse_time
from ml.formats.grid import Line, read_grid

MAX_FIELDS = 60
_HEADINGS = {
    "title": "title film movie name filmtitle movietitle filmname moviename primarytitle "
    "titre titel titulo titolo",
    "year": "year releaseyear released releasedate date startyear yearofrelease "
    "productionyear annee jahr ano anno",
    "genres": "genre genres genero generos genere",
    "file": "file filename path filepath fichier datei dateiname archivo",
    "imdb": "imdb imdbid imdburl imdblink tconst const",
    "runtime": "runtime runtimemin runtimemins runtimeminutes "
    "runningtime runningtimemin duration durationmin minutes duree",
    "series": "series show serie",
}
_ROLES = {word: role for role, words in _HEADINGS.items() for word in words.split()}
_BLANKS = {"", "-", "–", "?", "n/a", "#n/a", "\\n", "null", "nan", "(no genres listed)"}


@dataclass(frozen=True)
class SheetRow:
    line: int
    title: str
    year: int | None
    genres: tuple[str, ...]
    file: str
    imdb_id: str
    minutes: float | None
    series: str
    facts: dict[str, str]  # every other column


def match_key(text: str) -> str:
    """Without case, accents or punctuation."""
    return key_of(unicodedata.normalize("NFKD", text.replace("&", "and")))


def split_genres(text: str) -> tuple[str, ...]:
    names = (" ".join(part.strip(" []'\"").split()) for part in re.split(r"[,;|/\n]", text))
    genres = tuple({name.casefold(): name for name in names if name}.values())
    if any(len(name) > 60 for name in genres):
        raise InputError("A genre's name has at most 60 characters.")
    return genres


def read_film_sheet(data: bytes) -> list[SheetRow]:
    lines, _ = read_grid(data, _merit)
    position = max(range(min(len(lines), 30)), key=lambda index: _known(lines[index][1]), default=0)
    number, header = lines[position] if lines else (1, [])
    roles = [_ROLES.get(match_key(cell)) for cell in header]
    if not {"title", "file", "imdb"} & set(roles):
        raise InputError("No column is headed Title, File or IMDb id, so no film can be matched.")
    # Of two columns for one role the plainer heading has it (Year over Date); the other is a field.
    columns = {}
    for role, words in _HEADINGS.items():
        found = [
            i for word in words.split() for i, cell in enumerate(header) if match_key(cell) == word
        ]
        columns.update({role: found[0]} if found else {})
    names = [" ".join(cell.split()).casefold() for cell in header if cell]
    if repeated := next((name for name in names if names.count(name) > 1), None):
        raise InputError(f'Line {number}: two columns are headed "{repeated}". Rename one.')
    if len(names) > MAX_FIELDS:
        raise InputError(f"The sheet has {len(names)} columns; the limit is {MAX_FIELDS}.")
    rows = []
    for number, cells in lines[position + 1 :]:
        try:
            if cells != header and not _is_footer(cells, roles):
                rows.append(_row(number, header, cells, columns))
        except InputError as error:
            raise InputError(f"Line {number}: {error}") from error
    return rows


def _is_footer(cells: list[str], roles: list[str | None]) -> bool:
    """A row of sums. A film called Total would have a year, a file or an id."""
    identified = any(
        cell for cell, role in zip(cells, roles, strict=False) if role in ("year", "file", "imdb")
    )
    return match_key(cells[0]) in ("total", "sum", "average", "mean") and not identified


def _known(cells: list[str]) -> tuple[int, int]:
    count = len({_ROLES[key] for cell in cells if (key := match_key(cell)) in _ROLES})
    return count, len(cells) if count else 0


def _merit(lines: list[Line]) -> int:
    best = max((_known(cells) for _, cells in lines[:30]), default=(0, 0))
    return 1000 * best[0] + best[1]


def _row(number: int, header: list[str], cells: list[str], columns: dict[str, int]) -> SheetRow:
    if len(cells) > len(header):
        raise InputError("it has more cells than the header. Put quotes around cells with commas.")
    if any(len(cell) > 5000 for cell in cells):
        raise InputError("a cell has more than 5,000 characters. Is a quotation mark left open?")
    values = ["" if cell.casefold() in _BLANKS else cell for cell in cells] + [""] * len(header)
    own = {role: values[columns[role]] if role in columns else "" for role in _HEADINGS}
    imdb = re.search(r"tt(\d{1,10})\b|^(\d{1,10})$", own["imdb"], re.I)
    if own["imdb"] and not imdb:
        raise InputError(f'"{own["imdb"][:40]}" is not an IMDb id such as tt0113277.')
    if not (own["title"] or own["file"] or imdb):
        raise InputError("it has no title, file name or IMDb id.")
    title, year = " ".join(own["title"].split()), _year(own["year"])
    if not year and (dated := re.fullmatch(r"(.+) \(((?:18|19|20)\d\d)\)", title)):
        title, year = dated[1], int(dated[2])
    return SheetRow(
        line=number,
        title=title[:300],
        year=year,
        genres=split_genres(own["genres"]),
        file=own["file"],
        imdb_id=f"tt{int(imdb[1] or imdb[2]):07}" if imdb else "",
        minutes=_minutes(own["runtime"]),
        series=own["series"][:300],
        facts={
            " ".join(name.split())[:100]: " ".join(values[index].split())[:300]
            for index, name in enumerate(header)
            if name and index not in columns.values() and values[index]
        },
    )


def _year(text: str) -> int | None:
    if not text:
        return None
    bare = re.sub(r"^([12])[ ,.'’\u00a0\u202f](\d{3})$", r"\1\2", text)  # 1,995
    if match := re.search(r"(?<!\d)(18[89]\d|19\d\d|20\d\d)(?=[01]\d[0-3]\d$|\D|$)", bare):
        return int(match[1])
    raise InputError(f'"{text[:40]}" has no year of four digits.')


def _minutes(text: str) -> float | None:
    if not text:
        return None
    if clock := re.fullmatch(r"(\d):([0-5]\d)(?::([0-5]\d))?", text):  # 1:58 is hours and minutes
        return int(clock[1]) * 60 + int(clock[2]) + int(clock[3] or 0) / 60
    if clock := re.fullmatch(r"(\d\d):([0-5]\d):([0-5]\d)", text):
        return int(clock[1]) * 60 + int(clock[2]) + int(clock[3]) / 60
    if re.fullmatch(r"[\d.,]+e[-+]?\d+", text, re.I):
        return parse_time(text)
    spelt = re.fullmatch(
        r"(?:(\d{1,3}) ?h[a-z]*\.? ?)?(?:(\d+(?:[.,]\d{1,2})?) ?(?:m[a-z]*\.?|')?)?", text, re.I
    )
    if not spelt:
        raise InputError(f'"{text[:40]}" is not a running time. Write it in minutes.')
    return int(spelt[1] or 0) * 60 + float((spelt[2] or "0").replace(",", "."))
