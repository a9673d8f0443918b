"""The cells of a column that describes films: numbers, dates and choices."""

import re
from collections.abc import Collection, Sequence
from contextlib import suppress
from datetime import date
from enum import StrEnum

from ml.words import fold, value_key

MAX_LENGTH = 300
_ENOUGH = 0.7  # of a column's cells must fit a kind; the rest are odd cells such as TBC
_LISTS = re.compile(
    r"\b(countr(y|ies)|languages?|tags|keywords|themes|pays|langues?|lander|land|pais(es)?)\b"
)
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_SCALES = {"k": 1e3, "m": 1e6, "mn": 1e6, "mio": 1e6, "million": 1e6, "bn": 1e9, "billion": 1e9}
_ASCII = {code + 0xFEE0: code for code in range(0x21, 0x7F)} | {
    ord("−"): ord("-")
}  # from full width
_MONEY = r"[$€£¥]|EUR|USD|GBP"


class Kind(StrEnum):
    CHOICE = "choice"
    CHOICES = "choices"
    NUMBER = "number"
    DATE = "date"
    TEXT = "text"


def guess_kind(heading: str, cells: Sequence[str]) -> Kind:
    """Of a column's filled cells."""
    enough = max(1, _ENOUGH * len(cells))
    if sum(any(read_date(c, first) for first in (True, False)) for c in cells) >= enough:
        return Kind.DATE
    worded = [c for c in cells if read_number(c, ".") is None]
    # A few cells say little, so any number among words for "not known" makes a number.
    if len(cells) - len(worded) >= enough or (
        len(worded) < len(cells) and all(fold(c) in ("tbc", "tbd", "unknown") for c in worded)
    ):
        return Kind.NUMBER
    if sum(map(len, cells)) > 60 * len(cells) or fold(heading) in ("note", "notes", "comments"):
        return Kind.TEXT
    lists = [values for cell in cells if len(values := split_values(cell)) > 1]
    # "Mann, Michael" is one value: its halves stand alone nowhere.
    alone = set(map(value_key, cells))
    recurs = any(value_key(value) in alone for values in lists for value in values)
    is_list = recurs or _LISTS.search(fold(heading)) or any("|" in cell for cell in cells)
    return Kind.CHOICES if lists and is_list else Kind.CHOICE


def split_values(text: str, whole: Collection[str] = ()) -> list[str]:
    """`whole` has the keys of known values, such as "Korea, Republic of", which stay in one."""
    if value_key(text) in whole:
        return [text]
    separator = next((mark for mark in (r"\|", r"[;\n]") if re.search(mark, text)), None)
    parts = re.split(separator or r",|/(?!/)(?<!//)", text) if "://" not in text else [text]
    if text.startswith("[") and text.endswith("]"):  # a list as Python prints it
        parts = [part.strip(" []'\"") for part in parts]
    values = (" ".join(part.split()) for part in parts)
    return list({value_key(value): value for value in values if value}.values())


def decimal_mark(cells: Sequence[str]) -> str:
    """The one that the column's clear cells show, or none if they show neither or both."""
    marks = set()
    for cell in cells:
        if decimal := re.search(r"([.,])(\d{1,2}|\d{4,})(?![\d.,])|^0([.,])", cell):
            marks.add(decimal[1] or decimal[3])
        elif grouped := re.search(r"([.,])(\d{3}\1\d{3}|000)", cell):
            marks.add("." if grouped[1] == "," else ",")
    return marks.pop() if len(marks) == 1 else ""


def read_number(text: str, mark: str = "") -> float | None:
    """7.5, 7,5, $60,000, 60 000 000 or €1.2m. Only the decimal `mark` decides what 7.125 is."""
    bare = re.sub(rf"^({_MONEY}) ?| ?({_MONEY}|%)$", "", " ".join(text.translate(_ASCII).split()))
    scale = 1.0
    scaled = re.fullmatch(r"(.*\d) ?([a-z]+)\.?", bare, re.I)
    if scaled and scaled[2].lower() in _SCALES and (bare != text or scaled[2] != "m"):  # or metres
        bare, scale = scaled[1], _SCALES[scaled[2].lower()]
    if unclear := re.fullmatch(r"-?[1-9]\d{0,2}([.,])(?!000)\d{3}", bare):
        if not (mark or re.search(_MONEY, text)):
            return None
        is_decimal = unclear[1] == mark or (not mark and scale > 1)
        bare = bare.replace(unclear[1], "." if is_decimal else "")
    elif grouped := re.fullmatch(
        r"(-?[1-9]\d{0,2}([,. '’])\d{3}(?:\2\d{3})*)(?:[.,](\d{1,2}))?", bare
    ):
        bare = f"{grouped[1].replace(grouped[2], '')}.{grouped[3] or 0}"
    if not re.fullmatch(r"-?\d{1,15}([.,]\d+)?(e[-+]?\d{1,2})?", bare, re.I):
        return None
    return round(float(bare.replace(",", ".")) * scale, 9)


def day_comes_first(cells: Sequence[str]) -> bool | None:
    """As in 31/12/2020. None if the column does not show it."""
    fits = [sum(bool(read_date(cell, first)) for cell in cells) for first in (True, False)]
    return None if fits[0] == fits[1] else fits[0] > fits[1]


def read_date(text: str, day_first: bool | None = None) -> str | None:
    """As 2020-12-31. Without `day_first`, 03/04/2020 could be either, and is not read."""
    text = re.sub(r"[ T]\d\d?:\d\d\S*$", "", text.strip())
    if match := re.fullmatch(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)", text):
        readings = [(match[1], match[2], match[3])]
    elif match := re.fullmatch(r"(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4})", text):
        readings = [(match[4], match[3], match[1]), (match[4], match[1], match[3])]
        if match[2] == "." or day_first is not None:
            del readings[1 if match[2] == "." or day_first else 0]
    elif match := re.fullmatch(
        r"(?:(\d\d?)[a-z]{0,2}[ -]([a-z]{3})[a-z]*\.?|([a-z]{3})[a-z]*\.? (\d\d?)[a-z]{0,2})"
        r",?[ -](\d{4})",
        text.lower(),
    ):
        month = match[2] or match[3]
        number = _MONTHS.index(month) + 1 if month in _MONTHS else 0
        readings = [(match[5], str(number), match[1] or match[4])]
    else:
        return None
    dates = set()
    for reading in readings:
        with suppress(ValueError):
            dates.add(date(*map(int, reading)).isoformat())
    return dates.pop() if len(dates) == 1 else None
