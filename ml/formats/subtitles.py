"""Reads subtitles of any known format, recognised by their content."""

import re
from collections.abc import Callable
from functools import partial

import pysubs2

from ml.cues import Cue, refuse_too_many_cues
from ml.errors import InputError
from ml.formats import broadcast
from ml.formats.subrip import read_subrip
from ml.formats.text import decode, refuse_too_large
from ml.media.limits import MAX_SECONDS
from ml.translation import gettext

FORMAT_NAMES = gettext("SubRip, WebVTT, ASS, SSA, TTML, EBU-STL, SCC, SBV, SAMI or MicroDVD")
_HOUR = 3600
_EVENT_FIELDS = "Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text"
# What the libraries raise on a damaged file.
_DAMAGE = (
    pysubs2.Pysubs2Error,
    ArithmeticError,
    AttributeError,
    LookupError,
    RuntimeError,
    TypeError,
    ValueError,
)


def read_subtitles(data: bytes, encoding: str | None = None) -> list[Cue]:
    """Every timed cue, in order, with its text but no markup. There is at least one."""
    refuse_too_large(len(data))
    try:
        cues = broadcast.read_stl(data) if broadcast.is_stl(data) else _read(decode(data, encoding))
    except pysubs2.UnknownFPSError as error:
        raise InputError(
            gettext(
                "These subtitles count frames, and do not state their frame rate. Save them "
                "as SubRip."
            )
        ) from error
    except _DAMAGE as error:
        raise InputError(
            gettext("The subtitles cannot be read: {error}").format(error=str(error)[:200])
        ) from error
    refuse_too_many_cues(len(cues))
    # A conversion from a broadcaster's file keeps its timecodes, and its title card at zero.
    first = min((cue.start for cue in cues if cue.start > broadcast.LEADER), default=0)
    if 10 * _HOUR - broadcast.LEADER <= first < 11 * _HOUR:
        cues = broadcast.from_programme_start(cues, _HOUR)
    cues = [
        cue._replace(start=round(max(cue.start, 0), 3), end=round(max(cue.end, 0), 3))
        for cue in cues
        if cue.start >= 0 or cue.end > 0
    ]
    if not cues:
        raise InputError(gettext("The file has no cues: there is no text with times in it."))
    if any(max(cue.start, cue.end) > MAX_SECONDS for cue in cues):
        raise InputError(
            gettext("A cue is timed later than {limit} hours.").format(limit=MAX_SECONDS // _HOUR)
        )
    return sorted(cues, key=lambda cue: cue.start)


def _read(text: str) -> list[Cue]:
    # The mark that comes first decides, since a cue may quote another format's.
    readers: dict[str, Callable[[str], list[Cue]]] = {
        r"WEBVTT|-?\d.{0,40}?\d:\d.{0,20}?(?:>|→|[-, ]\d+:\d\d:\d)": read_subrip,
        r".*?<(?:\w+:)?tt[\s>]": broadcast.read_ttml,
        r"Scenarist_SCC|\d\d:\d\d:\d\d[:;]\d\d\s+[\da-f]{4}\b": broadcast.read_scc,
        r"\[(?:Script Info|Events)\]|Dialogue:.*\d:\d": _read_substation,
        r"<SAMI": _read_sami,
        r"\{\d+\}\{\d+\}": partial(_read_events, kind="microdvd"),
        r"\[\d+\]\[\d+\]": partial(_read_events, kind="mpl2"),
        r"-?[\d:.,]+ *-+>": read_subrip,
    }
    for line in text[:100_000].split("\n"):
        for mark, read in readers.items():
            if re.match(mark, line.lstrip()[:2000] + "\n", re.I):
                return read(text)
    raise InputError(
        gettext("These are not subtitles in {format_names}.").format(format_names=FORMAT_NAMES)
    )


def _read_substation(text: str) -> list[Cue]:
    """Only the events, so that a fault in a style or a font stops nothing."""
    stated = re.search(r"^[ \t]*Format:(.*\bText)[ \t]*$", text, re.M | re.I)
    names = re.findall(r"\w+", (stated[1] if stated else _EVENT_FIELDS).lower())
    lines = []
    for event in re.findall(r"^[ \t]*Dialogue:[ \t]*(.*)", text, re.M | re.I):
        if len(values := event.split(",", len(names) - 1)) < len(names):
            raise InputError(
                gettext('The line of dialogue "{event}" has too few fields.').format(
                    event=event[:60]
                )
            )
        fields = dict(zip(names, values, strict=True))
        name = fields.get("name") or fields.get("actor", "")
        lines.append("Dialogue: 0,{start},{end},,{0},0,0,0,,{text}".format(name, **fields))
    return _read_events("\n".join(lines), "ass")


def _read_sami(text: str) -> list[Cue]:
    """A caption stays until the next mark. pysubs2 would guess its end from its length."""
    parts = re.split(r"<SYNC\s+Start\s*=\s*[\"']?(\d{1,9})[^<>]*>", text, flags=re.I)
    refuse_too_many_cues(len(parts) // 4)
    starts = [int(milliseconds) / 1000 for milliseconds in parts[1::2]]
    ends = [*starts[1:], *(start + broadcast.LONGEST_OPEN_CUE for start in starts[-1:])]
    cues = map(Cue.from_markup, starts, ends, parts[2::2], strict=True)
    return [cue for cue in cues if cue.text]


def _read_events(text: str, kind: str) -> list[Cue]:
    refuse_too_many_cues(text.count("\n") // 2)
    return [
        Cue.from_markup(e.start / 1000, e.end / 1000, "" if e.is_drawing else e.text, e.name)
        for e in pysubs2.SSAFile.from_string(text, format_=kind)
    ]
