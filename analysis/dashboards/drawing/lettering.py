"""Letters for which the server has no font. Printed as they are, they would be empty boxes."""

import re
from collections.abc import Callable
from dataclasses import fields, is_dataclass, replace
from enum import Enum
from typing import Any

from analysis.dashboards.drawing.blocks import Text
from analysis.dashboards.drawing.svg import NOT_IN_XML
from analysis.dashboards.drawing.typesetting import typeset

NO_FONT = "[no font]"


def without_controls[T](blocks: T) -> T:
    """Without the invisible characters that no document may hold."""
    return _with_texts(blocks, lambda text: NOT_IN_XML.sub(" ", text))


def printable[T](blocks: T) -> tuple[T, list[str]]:
    """With `NO_FONT` in place of such letters, and the words that held them."""
    texts: list[str] = []

    def collect(text: str) -> str:
        texts.append(text)
        return text

    _with_texts(blocks, collect)
    if not (letters := _missing_letters("".join(texts))):
        return blocks, []
    letter = f"[{re.escape(letters)}]"
    words = re.compile(f"{letter}(?: ?{letter})*")
    found = dict.fromkeys(words.findall("\n".join(texts)))
    return _with_texts(blocks, lambda text: words.sub(NO_FONT, text)), list(found)


def _missing_letters(text: str) -> str:
    import typst  # slow to import

    # Its own fonts have the letters of western Europe, and the usual punctuation.
    unusual = sorted(set(re.findall("[^\x00-\xff‘’“”–−—…]", text)))
    try:
        if unusual:  # an archival PDF may hold no empty box, and the error names each one
            files = {"text": " ".join(unusual).encode()}
            typeset('#read("text")', files, format="pdf", pdf_standards="a-2b")
    except typst.TypstError as error:
        named = "".join(re.findall(r'the text `"(.*?)"` could not', error.diagnostic))
        named = re.sub(r"\\u\{(\w+)\}", lambda code: chr(int(code[1], 16)), named)
        return "".join(letter for letter in unusual if letter in named)
    return ""


def _with_texts(value: Any, change: Callable[[str], str]) -> Any:
    """A copy with every text changed, however deep it lies."""
    match value:
        case Enum():
            return value
        case str():
            return change(value)
        case Text():
            return Text(change(str(value)))
        case dict():
            return {key: _with_texts(own, change) for key, own in value.items()}
        case tuple() if hasattr(value, "_make"):
            return value._make(_with_texts(own, change) for own in value)
        case list() | tuple():
            return [_with_texts(own, change) for own in value]
    if is_dataclass(value) and not isinstance(value, type):
        own = {
            field.name: _with_texts(getattr(value, field.name), change) for field in fields(value)
        }
        return replace(value, **own)
    return value
