"""A subtitle cue, and which of its text is spoken."""

import html
import re
from collections.abc import Sequence
from itertools import zip_longest
from typing import NamedTuple

from ml.errors import InputError
from ml.translation import gettext

MAX_CUES = 50_000

_DESCRIPTION = re.compile(r"\[[^\[\]]*\]|\([^()]*\)|（[^（）]*）|【[^【】]*】|\*[^*]*\*")
# From a note to the next note or speaker's dash; lyrics often run over both lines of a cue.
_LYRICS = re.compile(r"[♪♫♬]+.*?(?:[♪♫♬]+|(?=\n\s*[-–])|\Z)|^[-– ]*#\s.*?(?:#|\Z)", re.S | re.M)
_SOUND_MARKS = re.compile(r"[\[(（【*♪♫♬#]")
_SPEAKER = re.compile(r"[-– ]*([^\W\d_][\w .'’#-]*):(?!\d)")
_VOICE = re.compile(r"<v(?:\.[^\s<>]*)?\s+([^<>]*)>|</v>")  # WebVTT


def plain_text(marked_up: str) -> str:
    """Without ASS or HTML tags. Every subtitle reader that we use gives ASS's line breaks."""
    marked_up = re.sub(r"<br ?/?>", "\n", marked_up, flags=re.I)
    bare = re.sub(
        r"\{[^{}]*\}|</?[a-zA-Z][^<>]*>|< ?/? ?[biu] ?>|<\d[\d:.]+>", "", marked_up
    ).replace("\\h", " ")
    lines = (" ".join(line.split()) for line in re.split(r"\\[nN]|\n", html.unescape(bare)))
    return "\n".join(filter(None, lines))


def refuse_too_many_cues(count: int) -> None:
    if count > MAX_CUES:
        raise InputError(
            gettext("The file has more cues than the limit of {limit:,}.").format(limit=MAX_CUES)
        )


class Utterance(NamedTuple):
    speaker: str  # empty where the subtitles name nobody
    words: str


class Cue(NamedTuple):
    start: float
    end: float
    text: str
    speakers: Sequence[str] = ()  # for each line of the text, if the file's markup names any

    @classmethod
    def from_markup(cls, start: float, end: float, marked_up: str, speaker: str = "") -> Cue:
        parts = _VOICE.split(marked_up)
        lines = [
            (plain_text(name or ""), line)
            for name, part in zip([speaker, *parts[1::2]], parts[::2], strict=True)
            for line in plain_text(part).splitlines()
        ]
        speakers = tuple(name for name, _ in lines)
        text = "\n".join(line for _, line in lines)
        return cls(start, end, text, speakers if any(speakers) else ())

    @property
    def utterances(self) -> list[Utterance]:
        """Who says what, without sound descriptions and song lyrics."""
        text = self.text
        if _SOUND_MARKS.search(text):  # few cues have any, and a long film has thousands
            text = _without_sounds(text)
        found: list[Utterance] = []
        lines = text.split("\n")
        for line, marked in zip_longest(lines, self.speakers, fillvalue=""):
            if (named := _SPEAKER.match(line)) and named[1].isupper():
                found.append(Utterance(marked or named[1].strip(), line[named.end() :]))
            elif not found or line.startswith(("-", "–")) or marked not in ("", found[-1].speaker):
                found.append(Utterance(marked, line.lstrip("-–")))
            else:
                found[-1] = Utterance(found[-1].speaker, f"{found[-1].words} {line}")
        return [
            Utterance(speaker, " ".join(words.split()))
            for speaker, words in found
            if any(map(str.isalnum, words))
        ]

    @property
    def spoken(self) -> str:
        return "\n".join(utterance.words for utterance in self.utterances)

    @property
    def is_dialogue(self) -> bool:
        return self.end > self.start and bool(self.utterances)


def _without_sounds(text: str) -> str:
    text = _DESCRIPTION.sub(_keep_line_breaks, text)
    if len(re.findall("[♪♫♬]", text)) == 1 and text.rstrip().endswith(tuple("♪♫♬")):
        return ""  # the end of a lyric that began in an earlier cue
    return _LYRICS.sub(_keep_line_breaks, text)


def _keep_line_breaks(match: re.Match[str]) -> str:
    return "\n" * match[0].count("\n")
