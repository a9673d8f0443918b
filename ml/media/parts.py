"""Files that by their names hold only a part of a film."""

import re
from pathlib import PurePath
from typing import NamedTuple

from ml.translation import gettext

_MARKED = re.compile(
    r"(?i)(?P<before>|.*?[\W_])(?P<word>cd|dvd|dis[ck]|part|pt|reel|teil)(?P<gap>[ ._-]?)"
    r"(?P<number>\d\d?)(?: ?of ?\d\d?)?(?P<after>|[\W_].*)"
)
_DATED = re.compile(r"(?i).[\W_]((18|19|20)\d\d|s\d+e\d+)[\W_]")
_DVD_PIECE = re.compile(r"(?i)(vts_\d\d)_([1-9])\.vob")
_FULL_DVD_PIECE = 1_000_000_000  # bytes; a DVD cuts its titles at just under 1 GiB
ONLY_A_PART = gettext(
    "By its name, this file is only a part of a film, so it counts as cut short. Add the "
    "other parts to the library, and they are analysed together."
)


class PartName(NamedTuple):
    whole: str  # the file's name without its number, which the film's parts share
    number: int
    is_sure: bool  # otherwise it is a part only if another lies beside it


def part_name(file_name: str) -> PartName | None:
    """The Godfather Part 2 (1974) is a film, and Long Road (2020) part 2 is half of one."""
    if piece := _DVD_PIECE.fullmatch(file_name):
        return PartName(f"{piece[1]}_1.vob", int(piece[2]), piece[2] != "1")
    path = PurePath(file_name)
    if not (marked := _MARKED.fullmatch(path.stem)) or not int(marked["number"]):
        return None
    word, follows_year = marked["word"].lower(), bool(_DATED.search(marked["before"]))
    is_tight = not marked["gap"] and not _DATED.search(f"x{marked['after']} ")
    if word in ("part", "pt", "teil") and not (follows_year or is_tight):
        return None
    whole = marked["before"].rstrip(" ._-([") + marked["after"].lstrip(")]") + path.suffix
    is_sure = word == "cd" or (word in ("part", "pt") and follows_year and not marked["gap"])
    return PartName(whole, int(marked["number"]), is_sure)


def is_a_part(file_name: str, size: int) -> bool:
    """Of a file on its own. "Part 2" and "Disc 1" are often whole films."""
    is_full_piece = bool(_DVD_PIECE.fullmatch(file_name)) and size > _FULL_DVD_PIECE
    return is_full_piece or bool((name := part_name(file_name)) and name.is_sure)
