"""SubRip and WebVTT: a line of times, then the text."""

import re
from collections.abc import Iterator

from ml.cues import Cue, refuse_too_many_cues
from ml.errors import InputError
from ml.formats.cells import parse_time
from ml.translation import gettext

_ARROW = r"(?:[-–—]{1,3} ?>|→)"
_TIME = r"-?\d{1,4}(?: ?[:;] ?\d{1,3}){1,3}(?:[.,] ?\d{1,9})?"
_FULL_TIME = r"\d{1,2}:\d\d:\d\d[.,]\d{1,3}"
_TIMES = re.compile(rf"(?:\d+\s+)?({_TIME})\s*{_ARROW}\s*({_TIME})(?:\s.*)?")
_TIMES_WITHOUT_ARROW = re.compile(rf"({_FULL_TIME})[-–,\s]+({_FULL_TIME})")  # as in YouTube's SBV
_MEANT_AS_TIMES = re.compile(rf"^-?\d+:\d.*-->|-->\s*\d+:\d|^{_FULL_TIME}[-\s]*$|^[\d.,]+ *--> *\d")


def has_cue_times(text: str) -> bool:
    return bool(re.search(rf"\d[ \t]*{_ARROW}[ \t]*-?\d+ ?:", text))


def read_subrip(text: str) -> list[Cue]:
    """With the times as they are written, which may be negative."""
    is_webvtt = text.lstrip().startswith("WEBVTT")
    lines = text.split("\n")
    timed = list(_timed_lines(lines))
    refuse_too_many_cues(len(timed))
    if not timed:
        return []
    is_numbered = any(line.strip().isdecimal() for line in lines[: timed[0][0]])
    cues = []
    stops = [index for index, _, _ in timed[1:]] + [len(lines)]
    for (index, start, end), stop in zip(timed, stops, strict=True):
        body = "\n".join(lines[index + 1 : stop])
        if is_webvtt:  # an empty line ends the cue; notes and the next cue's name follow it
            body = f"\n{body}".partition("\n\n")[0]
        elif stop < len(lines):
            rest, _, last = body.rstrip().rpartition("\n")
            if last.strip().isdecimal() and (is_numbered or rest.endswith("\n")):
                body = rest
        cues.append(Cue.from_markup(start, end, body))
    return cues


def _timed_lines(lines: list[str]) -> Iterator[tuple[int, float, float]]:
    for index, line in enumerate(map(str.strip, lines)):
        head = line[:200]
        if match := _TIMES.fullmatch(head) or _TIMES_WITHOUT_ARROW.fullmatch(head):
            start, end = _seconds(match[1]), _seconds(match[2])
            if start is not None and end is not None:
                yield index, start, end
                continue
        if match or _MEANT_AS_TIMES.search(head):
            raise InputError(
                gettext(
                    'Line {number}: the times "{times}" cannot be read. Write them as '
                    "00:01:02,500 --> 00:01:04,000."
                ).format(number=index + 1, times=line[:60])
            )


def _seconds(text: str) -> float | None:
    bare = re.sub(r":(\d{3})$", r".\1", text.replace(" ", "").removeprefix("-"))
    seconds = parse_time(bare)
    return -seconds if seconds and text.startswith("-") else seconds
