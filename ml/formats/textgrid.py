"""Praat's TextGrid, in its long and short forms."""

import re
from collections.abc import Iterator

from ml.errors import InputError
from ml.formats.rows import MAX_ROWS, refuse_too_many
from ml.formats.tiers import Interval, Tier
from ml.translation import gettext

# Praat reads only quoted texts and free-standing numbers. The long form's words are comments.
_TOKEN = re.compile(
    r'"(?P<text>(?:[^"]|"")*+)"|!.*|\[[ \d]*\]'
    r"|(?<![^\s=])(?P<number>[-+−]?(?:\d++[.,]?\d*+|\.\d++)(?:[eE][-+]?\d++)?)(?![^\s!])"
)


def read_textgrid(text: str) -> list[Tier]:
    tokens = (match for match in _TOKEN.finditer(text) if match.lastgroup)

    def take(kind: str) -> str:
        token = next(tokens, None)
        if token is None or token.lastgroup != kind:
            line = text.count("\n", 0, token.start() if token else len(text.rstrip())) + 1
            raise InputError(
                gettext(
                    "The TextGrid is damaged or cut short: something is missing at line {line}."
                ).format(line=line)
            )
        return token[kind].replace('""', '"').strip()

    def number() -> float:
        return float(take("number").replace("−", "-").replace(",", "."))

    def counted() -> range:
        """A grid and a tier both give their start, their end and how many things follow."""
        _, _, size = number(), number(), number()
        refuse_too_many(int(min(abs(size), MAX_ROWS + 1)))
        return range(int(size))

    def interval_tiers() -> Iterator[Tier]:
        for _ in counted():
            kind, name = take("text"), take("text")
            if kind == "IntervalTier":
                yield Tier(name, [Interval(number(), number(), take("text")) for _ in counted()])
            else:
                for _ in counted():  # points have no length
                    number(), take("text")

    if "chronological" in take("text") or take("text") != "TextGrid":
        raise InputError(gettext("In Praat, select the TextGrid and choose Save as text file."))
    tiers = list(interval_tiers())
    if next(tokens, None):
        raise InputError(
            gettext("The TextGrid is damaged or cut short: it holds more than its sizes say.")
        )
    return tiers
