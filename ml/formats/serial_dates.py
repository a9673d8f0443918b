"""Excel holds a date as a count of days, and saves that number where a cell has lost its format."""

import re
from collections.abc import Sequence
from datetime import date, timedelta

from ml.words import fold

_DAY_ZERO = date(1899, 12, 30)
# From 1927 to 2091, with any time of day. A count of four digits could as well be a year.
_SERIAL = re.compile(r"([1-6]\d{4})(?:[.,]\d+)?")
_DATE_WORDS = re.compile(
    r"(\w+ ){0,2}(?<!to )((release|air)?date|\w*datum)|(date|datum|fecha|дата)( \w+){1,3}"
    r"|fecha|дата|released|(first )?aired|premiered?"
)


def has_serials(cells: Sequence[str]) -> bool:
    """Whether there are numbers among the cells, and all of them can be dates."""
    numbers = [cell for cell in cells if re.fullmatch(r"[\d.,]+", cell) and cell.count(".") < 2]
    return bool(numbers) and all(map(_SERIAL.fullmatch, numbers))


def says_date(heading: str) -> bool:
    """Which "Gross to date" and "Premiere viewers" do not."""
    return bool(_DATE_WORDS.fullmatch(fold(heading)))


def spelt_out(cell: str) -> str:
    """43831 as 2020-01-01. Any other cell stays as it is."""
    serial = _SERIAL.fullmatch(cell)
    return (_DAY_ZERO + timedelta(int(serial[1]))).isoformat() if serial else cell
