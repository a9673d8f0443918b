"""Reads SubRip, WebVTT, ASS/SSA and TTML."""

import re
from xml.etree.ElementTree import ParseError

import pysubs2

from ml.cues import MAX_CUES, Cue, plain_text
from ml.errors import InputError
from ml.formats.text import decode
from ml.media.limits import MAX_SECONDS

_FORMATS = {
    "vtt": r"\A\s*WEBVTT",
    "ass": r"(?i)^\[v4\+ styles\]",
    "ssa": r"(?i)^\[(script info|events)\]",
    "ttml": r"<(\w+:)?tt[\s>]",
    "srt": r"\d *--> *\d",
}


def read_subtitles(data: bytes) -> list[Cue]:
    """Every timed cue, in order, with its text but no markup."""
    text = decode(data)
    kind = next((name for name, mark in _FORMATS.items() if re.search(mark, text, re.M)), None)
    if kind is None:
        raise InputError("These are not subtitles in SubRip, WebVTT, ASS, SSA or TTML.")
    if kind == "vtt":
        # pysubs2 would leave notes and cue names in the text, and take karaoke times for cues.
        blocks = (re.search(r"^.*-->[\s\S]*", block, re.M) for block in text.split("\n\n"))
        text = "WEBVTT\n\n" + "\n\n".join(re.sub(r"<[\d:.]+>", "", b[0]) for b in blocks if b)
    try:
        events = pysubs2.SSAFile.from_string(text, format_=kind)
    except (
        pysubs2.Pysubs2Error,
        ParseError,
        NotImplementedError,
        ValueError,
        LookupError,
    ) as error:
        raise InputError(f"The subtitles cannot be read: {error}") from error
    cues = [
        Cue(e.start / 1000, e.end / 1000, "" if e.is_drawing else plain_text(e.text))
        for e in events
        if not e.is_comment
    ]
    if kind in ("srt", "vtt") and len(cues) < len(re.findall(_FORMATS["srt"], text)):
        whole = r"(\d+:)?\d+:\d+[.,]\d+ *--> *(\d+:)?\d+:\d+[.,]\d+"
        timings = [line.strip() for line in text.splitlines() if re.search(_FORMATS["srt"], line)]
        culprit = next((line for line in timings if not re.match(whole, line)), timings[0])
        raise InputError(f'The times "{culprit[:60]}" cannot be read. Write 00:01:02,500.')
    if len(cues) > MAX_CUES:
        raise InputError(f"The file has {len(cues):,} cues; the limit is {MAX_CUES:,}.")
    if any(max(cue.start, cue.end) > MAX_SECONDS for cue in cues):
        raise InputError(f"A cue is timed later than {MAX_SECONDS // 3600} hours.")
    return sorted(cues, key=lambda cue: cue.start)
