"""Exchanges between two women. Only a person can say what they talk about."""

import math
import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import groupby

from ml.characters.conversations import close_runs, turns_of
from ml.characters.corrections import MOST, Action, Correction
from ml.characters.lines import Line, Passage, by_voice, seconds_of
from ml.segments import Label
from ml.timeline import Span
from ml.translation import gettext

SURE = 0.9  # a confidence; lower than this, a line may be a woman's. Chosen on `dev` films.
# In English; in other languages only the names of a film's men count.
_WORDS_FOR_MEN = frozenset(
    """he him his himself man men guy guys boy boys boyfriend husband father dad daddy son
    brother mr sir""".split()  # noqa: SIM905
)


class Bechdel(StrEnum):
    PASSES = "passes"
    FAILS = "fails"
    CANDIDATES = "candidates found"
    NONE = "none found"

    @property
    def description(self) -> str:
        return {
            Bechdel.PASSES: gettext("Passes"),
            Bechdel.FAILS: gettext("Fails"),
            Bechdel.CANDIDATES: gettext("Candidates found"),
            Bechdel.NONE: gettext("None found"),
        }[self]


@dataclass(frozen=True)
class Exchange(Passage):
    passes: bool | None = None  # a person's answer

    def promise(self, words: str = "", mens_names: Collection[str] = ()) -> float:
        """Grows with the replies and the second woman's time, and falls with talk of men."""
        women = [line for line in self.lines if line.label == Label.FEMALE]
        times = sorted(map(seconds_of, by_voice(women).values()), reverse=True)
        second = times[1] if len(times) > 1 else 0.0
        sureness = sum(line.confidence * line.duration for line in women) / seconds_of(self.lines)
        said = Counter(re.findall(r"\w+", words.casefold()))
        men = _WORDS_FOR_MEN | {part for name in mens_names for part in name.casefold().split()}
        mentions = sum(said[word] for word in men)
        return math.log1p(len(turns_of(women))) * math.log(1.2 + second) * sureness / (1 + mentions)


def find_exchanges(lines: Sequence[Line], corrections: Sequence[Correction] = ()) -> list[Exchange]:
    """With the latest answer about each."""
    answers = [
        (c.spans[0], c.passes) for c in corrections if c.action == Action.BECHDEL and c.spans
    ]
    return [
        Exchange(own, next((p for span, p in reversed(answers) if _is_about(span, own)), None))
        for run in close_runs(lines)
        for own in _candidates_in(run)
    ]


def outcome(exchanges: Sequence[Exchange], corrections: Sequence[Correction]) -> Bechdel:
    """A verdict stands even if a new analysis no longer finds the exchange that it rests on."""
    answers = [c for c in corrections if c.action == Action.BECHDEL]
    verdicts = [
        answer
        for place, answer in enumerate(answers)
        if not answer.spans
        or (answer.passes and not any(_overlap(answer, later) for later in answers[place + 1 :]))
    ]
    if verdicts:
        return Bechdel.PASSES if verdicts[-1].passes else Bechdel.FAILS
    is_open = any(exchange.passes is None for exchange in exchanges)
    return Bechdel.CANDIDATES if is_open else Bechdel.NONE


def _candidates_in(lines: Sequence[Line]) -> Iterator[list[Line]]:
    """Of one conversation. A person rejects a wrong candidate, but never hears a missed one.

    So a doubtful line beside a woman's is taken in, a line with no voice may be anyone's, and
    where two women are present, one's line may have been given to the other's voice.
    """
    women = {line.voice for line in lines if line.label == Label.FEMALE}
    for _, own in groupby(lines, lambda x: x.label == Label.FEMALE or x.confidence < SURE):
        run = list(own)
        speakers = len(run) if len(women) > 1 else len({x.voice or id(x) for x in run})
        if speakers > 1 and any(line.label == Label.FEMALE for line in run):
            yield run


def _is_about(span: Span, lines: Sequence[Line]) -> bool:
    start, end = lines[0].start, lines[-1].end
    return min(end, span[1]) - max(start, span[0]) > MOST * (end - start)


def _overlap(one: Correction, other: Correction) -> bool:
    return any(max(a, c) < min(b, d) for a, b in one.spans for c, d in other.spans)
