"""Files that by their names hold only a part of a film."""

import re

_CD = re.compile(r"(?i)(^|[\W_])cd[ ._-]?\d($|[\W_])")
_DVD_PIECE = re.compile(r"(?i)vts_\d\d_(\d)\.vob")
_FULL_DVD_PIECE = 1_000_000_000  # bytes; a DVD cuts its titles at just under 1 GiB
ONLY_A_PART = (
    "By its name, this file is only a part of a film, so it counts as cut short. "
    "Join the parts into one file, and add that."
)


def is_a_part(file_name: str, size: int) -> bool:
    """Of a film that is in several files. "Part 2" and "Disc 1" are often whole films."""
    if piece := _DVD_PIECE.fullmatch(file_name):
        return piece[1] != "1" or size > _FULL_DVD_PIECE
    return bool(_CD.search(file_name))
