"""The cells that give a film's details. Each reader says why it cannot use a cell."""

import re
from collections.abc import Callable, Collection, Sequence
from typing import Any

from ml.errors import InputError
from ml.formats.cells import parse_time
from ml.formats.field_values import (
    MAX_LENGTH,
    Kind,
    day_comes_first,
    decimal_mark,
    read_date,
    read_number,
    split_values,
)
from ml.formats.film_columns import kind_of
from ml.translation import gettext

MAX_MINUTES = 24 * 60
MAX_NAME = 100


def read_names(text: str, whole: Collection[str] = ()) -> list[str]:
    """Of genres or collections."""
    names = [text]
    for _ in range(3):  # people mix the three kinds of separator
        names = [name for own in names for name in split_values(own, whole)]
    if any(len(name) > MAX_NAME for name in names):
        raise InputError(gettext("A name has at most {limit} characters.").format(limit=MAX_NAME))
    return names


def read_year(text: str) -> int:
    bare = re.sub(r"^([12])[ ,.'’\u00a0\u202f](\d{3})$", r"\1\2", text)  # 1,995
    if match := re.search(r"(?<!\d)(18[89]\d|19\d\d|20\d\d)(?=[01]\d[0-3]\d$|\D|$)", bare):
        return int(match[1])
    raise InputError(gettext("It has no year of four digits."))


def read_imdb_id(text: str) -> str:
    if match := re.search(r"tt(\d{1,10})\b|^(\d{1,10})$", text, re.I):
        return f"tt{int(match[1] or match[2]):07}"
    raise InputError(gettext("It is not an IMDb id such as tt0113277."))


def read_count(text: str) -> int:
    """A season's or an episode's number, as 3, E03 or Season 3."""
    if match := re.fullmatch(r"[^\W\d]*\.? ?(\d{1,4})(\.0+)?", text):
        return int(match[1])
    raise InputError(gettext("It is not a whole number."))


def read_film_id(text: str) -> int:
    if re.fullmatch(r"\d{1,9}", text):
        return int(text)
    raise InputError(gettext("It is not a film's number."))


def read_minutes(text: str, unit: float = 1) -> float:
    """`unit` is the minutes in a bare 1."""
    minutes = None
    if clock := re.fullmatch(r"(\d|\d\d(?=:\d\d:)):([0-5]\d)(?::([0-5]\d))?", text):  # 1:58 is 118
        minutes = int(clock[1]) * 60 + int(clock[2]) + int(clock[3] or 0) / 60
    elif re.fullmatch(r"\d\d:[0-5]\d", text):
        raise InputError(
            gettext("It could be hours or minutes. Write it in minutes, or like 0:12:30.")
        )
    elif re.fullmatch(r"\d+([.,]\d+)?(e[-+]?\d+)?", text, re.I):
        minutes = (parse_time(text) or 0) * unit
    elif spelt := re.fullmatch(
        r"(?:(\d{1,3}) ?h[a-z]*\.? ?)?(?:(\d{1,4}(?:[.,]\d{1,2})?) ?(?:m[a-z]*\.?|')?)?", text, re.I
    ):
        minutes = int(spelt[1] or 0) * 60 + float((spelt[2] or "0").replace(",", "."))
    if not minutes:
        raise InputError(gettext("It is not a running time. Write it in minutes."))
    if minutes > MAX_MINUTES:
        raise InputError(gettext("As minutes, it is more than a day. Is the column in seconds?"))
    return minutes


def detail_reader(reading: str, whole: Collection[str]) -> Callable[[str], Any]:
    readers: dict[str, Callable[[str], Any]] = {
        "year": read_year,
        "imdb": read_imdb_id,
        "season": read_count,
        "episode": read_count,
        "film-id": read_film_id,
        "minutes": read_minutes,
        "seconds": lambda text: read_minutes(text, 1 / 60),
        "genres": lambda text: read_names(text, whole),
        "collections": lambda text: read_names(text, whole),
        "file": str,
    }
    return readers.get(reading, _as_line)


def field_reader(
    reading: str, cells: Sequence[str] = (), whole: Collection[str] = (), usual_mark: str = "."
) -> Callable[[str], list[str]]:
    """Gives a cell's values as they are stored. The column's other `cells` settle 1.234 or 3/4."""
    kind = kind_of(reading)
    if kind == Kind.NUMBER:
        stated = {"number-point": ".", "number-comma": ","}.get(reading)
        mark = stated or decimal_mark(cells) or usual_mark
        return lambda text: [_number(_as_line(text), mark)]
    if kind == Kind.DATE:
        day_first = {"date-day": True, "date-month": False}.get(reading, day_comes_first(cells))
        return lambda text: [_date(text, day_first)]
    if kind == Kind.CHOICES:
        return lambda text: list(map(_as_line, split_values(text, whole)))
    return lambda text: [_as_line(text)]


def _as_line(text: str) -> str:
    return " ".join(text.split())[:MAX_LENGTH].strip()


def _number(text: str, mark: str) -> str:
    """As it was written, unless that reads otherwise with a decimal point."""
    if (number := read_number(text, mark)) is not None:
        return text if number == read_number(text, ".") else f"{number:.15g}"
    if read_number(text, ".") is not None:
        raise InputError(
            gettext(
                "Its point or comma could mark either decimals or thousands. Choose how the "
                "column is written."
            )
        )
    raise InputError(gettext("It is not a number."))


def _date(text: str, day_first: bool | None) -> str:
    if date := read_date(text, day_first):
        return date
    if day_first is None and read_date(text, True):
        raise InputError(gettext("The day or the month may come first. Write it like 2020-12-31."))
    raise InputError(gettext("It is not a date such as 2020-12-31."))
