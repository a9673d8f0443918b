"""NIST's RTTM: who speaks when."""

import re

from ml.errors import InputError
from ml.formats.cells import labels_of_names, parse_label
from ml.formats.rows import Row, refuse_too_many, time_in
from ml.segments import Label
from ml.translation import gettext

_KINDS = ("SPEAKER", "SPKR-INFO", "NOSCORE")
_SUBTYPES = (Label.FEMALE, Label.MALE, Label.CHILD)
_BLANK = r"(?:<?n/?a>?|none|null|[-_])"
# Names of files and speakers may have spaces, so the times are found by the blank after them.
_LINE = re.compile(
    rf"(?P<kind>\S+) (?P<recording>.+?) \S+ (?:{_BLANK} {_BLANK}|(?P<start>[-.\d]\S*) "
    rf"(?P<duration>[-.\d]\S*))(?: {_BLANK} (?P<subtype>\S+) (?P<rest>.+)|(?: {_BLANK})*)",
    re.I,
)


def is_rttm(text: str) -> bool:
    return bool(
        re.search(r"^[ \t]*(SPEAKER|NOSCORE)[ \t].*\d[ \t]+[-.\d]\S*[ \t]+[<nN_-]", text, re.M)
    )


def read_rttm(text: str) -> list[Row]:
    """A speaker's gender is in their subtype or their name; others are just speech."""
    refuse_too_many(text.count("\n") // 2)
    lines = [
        (
            gettext("Line {number}").format(number=number),
            _fields(gettext("Line {number}").format(number=number), words),
        )
        for number, words in enumerate(map(str.split, text.split("\n")), 1)
        if words and words[0].upper() in _KINDS
    ]
    named = labels_of_names({fields["name"] for _, fields in lines if fields["kind"] == "SPEAKER"})
    stated = {
        (fields["recording"], fields["name"]): label
        for _, fields in lines
        if (label := parse_label(fields["subtype"])) in _SUBTYPES
    }
    rows = []
    for place, fields in lines:
        if fields["kind"] == "SPKR-INFO":
            continue
        recording, name = fields["recording"], fields["name"]
        if fields["kind"] == "NOSCORE":
            source, label = "NOSCORE", Label.IGNORE
        else:
            source = gettext("Speaker {name}").format(name=name)
            label = stated.get((recording, name)) or named[name] or Label.SPEECH
        start = time_in(place, fields["start"])
        end = start + time_in(place, fields["duration"])
        rows.append(Row(place, start, end, source, label, recording=recording))
    return rows


def _fields(place: str, words: list[str]) -> dict[str, str]:
    match = _LINE.fullmatch(" ".join(words)) if len(words) < 50 else None
    kind = words[0].upper()
    if not match or not (match["rest"] or kind == "NOSCORE"):
        raise InputError(
            gettext(
                '{place}: an RTTM line has ten fields, as in "SPEAKER film 1 2.5 4.0 <NA> '
                '<NA> anna <NA> <NA>".'
            ).format(place=place)
        )
    fields = match.groupdict("")
    name = fields["rest"].split()
    for _ in ("lookahead", "confidence"):
        if len(name) > 1 and re.fullmatch(rf"{_BLANK}|[-.\d]+", name[-1], re.I):
            name.pop()
    return fields | {"kind": kind, "name": " ".join(name)}
