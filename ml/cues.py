"""A subtitle cue, and which of its text is spoken."""

import html
import re
from typing import NamedTuple

from ml.errors import InputError

MAX_CUES = 50_000

_DESCRIPTION = re.compile(r"\[[^\[\]]*\]|\([^()]*\)|（[^（）]*）|【[^【】]*】|\*[^*]*\*")
# From a note to the next note or speaker's dash; lyrics often run over both lines of a cue.
_LYRICS = re.compile(r"[♪♫♬]+.*?(?:[♪♫♬]+|(?=\n\s*[-–])|\Z)|^[-– ]*#\s.*?(?:#|\Z)", re.S | re.M)
_SPEAKER = re.compile(r"^[-– ]*[A-ZÀ-Þ][A-ZÀ-Þ\d .'#]*:", re.M)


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
        raise InputError(f"The file has more cues than the limit of {MAX_CUES:,}.")


class Cue(NamedTuple):
    start: float
    end: float
    text: str

    @classmethod
    def from_markup(cls, start: float, end: float, marked_up: str) -> Cue:
        return cls(start, end, plain_text(marked_up))

    @property
    def spoken(self) -> str:
        """The text without sound descriptions, song lyrics and speakers' names."""
        text = _DESCRIPTION.sub("", self.text)
        if len(re.findall("[♪♫♬]", text)) == 1 and text.rstrip().endswith(tuple("♪♫♬")):
            return ""  # the end of a lyric that began in an earlier cue
        return _SPEAKER.sub("", _LYRICS.sub("", text))

    @property
    def is_dialogue(self) -> bool:
        return self.end > self.start and any(character.isalnum() for character in self.spoken)
