"""Times and labels as people and tools write them."""

import re
import unicodedata
from collections.abc import Collection
from functools import lru_cache

from ml.segments import Label

_SPELLINGS = {
    Label.FEMALE: "f female woman women w fem femme frau weiblich adultfemale",
    Label.MALE: "m male mal man men homme mann männlich adultmale",
    Label.BOTH: "both mf fm malefemale femalemale",
    Label.CHILD: "child children kid boy girl chi kchi och",
    Label.SPEECH: "speech undefgender unknown unk unclear voice "
    "cleanspeech speechwithmusic speechwithnoise",
    Label.SINGING: "singing song sung",
    Label.NONE: "none nospeech nonspeech silence sil music noise noenergy",
    Label.IGNORE: "ignore skip",
}
_LABELS = {word: label for label, words in _SPELLINGS.items() for word in words.split()}
_TIME = re.compile(
    r"(?:(?:(\d+):)?(\d+):)?(\d+(?:[.,]\d*)?|[.,]\d+)(e[-+]?\d{1,2})?\s*(?:s|sec)?", re.I
)
_FULL_WIDTH = str.maketrans("０１２３４５６７８９．，：", "0123456789.,:")
_GROUPED = re.compile(r"\d{1,2}(?:(,)\d{3}\.|(\.)\d{3},|([ '’\u00a0\u202f])\d{3}[.,]?)\d*")


def key_of(text: str) -> str:
    """Without case, spaces or punctuation."""
    return "".join(character for character in text.casefold() if character.isalnum())


@lru_cache(maxsize=256)
def parse_label(text: str) -> Label | None:
    return _LABELS.get(key_of(unicodedata.normalize("NFKC", text)))


def is_code(text: str) -> bool:
    """Whether a label is cut so short that it may as well be initials, or another scheme's code."""
    return key_of(text) in ("f", "m", "w", "mf", "fm", "fem", "mal", "chi")


def labels_of_names(names: Collection[str]) -> dict[str, Label | None]:
    """What speakers' or tiers' names say. Among A, B and C, an F is only the sixth speaker."""
    found = {name: parse_label(name if is_code(name) else _unnumbered(name)) for name in names}
    other_lengths = {len(name) for name, label in found.items() if not label}
    return {
        name: None if is_code(name) and len(name) in other_lengths else label
        for name, label in found.items()
    }


def _unnumbered(name: str) -> str:
    """female_2 is a woman, but M2 may be a microphone."""
    word = name.rstrip("0123456789")
    return name if is_code(word) else word


def parse_time(text: str) -> float | None:
    """Seconds, from 62.5, 62,5, 1:02.5 or 00:01:02,500."""
    text = text.translate(_FULL_WIDTH)
    if grouped := _GROUPED.fullmatch(text):  # 1,234.5
        text = text.replace(next(mark for mark in grouped.groups() if mark), "", 1)
    if not (match := _TIME.fullmatch(text)) or len(text) > 40:
        return None
    hours, minutes, seconds, exponent = match.groups()
    value = float(seconds.replace(",", ".") + (exponent or ""))
    if (minutes and value >= 60) or (hours and int(minutes) >= 60):
        return None
    return int(hours or 0) * 3600 + int(minutes or 0) * 60 + value
