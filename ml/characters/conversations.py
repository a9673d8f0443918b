"""Runs of lines that follow one another closely, and who talks with whom in them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from itertools import groupby, pairwise

from ml.characters.cast import Character
from ml.characters.lines import Line, Passage, seconds_of
from ml.segments import Label
from ml.translation import gettext

LONGEST_GAP = 4.0  # s between two lines of one conversation


class Company(StrEnum):
    WOMEN = "among women"
    MEN = "among men"
    MIXED = "mixed"

    @property
    def description(self) -> str:
        return {
            Company.WOMEN: gettext("Among women"),
            Company.MEN: gettext("Among men"),
            Company.MIXED: gettext("Mixed"),
        }[self]


@dataclass(frozen=True)
class Conversation(Passage):
    speakers: list[Character]  # in the order in which they first speak

    @property
    def seconds(self) -> float:
        """Of speech, without the pauses."""
        return seconds_of(self.lines)

    @cached_property
    def company(self) -> Company:
        labels = {speaker.label for speaker in self.speakers}
        labels |= {line.label for line in self.lines if not line.voice}
        alone = {Label.FEMALE: Company.WOMEN, Label.MALE: Company.MEN}
        return alone.get(labels.pop(), Company.MIXED) if len(labels) == 1 else Company.MIXED

    @cached_property
    def replies(self) -> Counter[frozenset[str]]:
        """For each pair of voices, how often one speaks straight after the other."""
        return Counter(map(frozenset, pairwise(turns_of(self.lines))))


def turns_of(lines: Sequence[Line]) -> list[str]:
    """The voices in the order in which they take over."""
    return [voice for voice, _ in groupby(line.voice for line in lines if line.voice)]


def close_runs(lines: Sequence[Line]) -> Iterator[list[Line]]:
    run: list[Line] = []
    for line in lines:
        if line.is_dialogue:
            if run and line.start - run[-1].end > LONGEST_GAP:
                yield run
                run = []
            run.append(line)
    if run:
        yield run


def find_conversations(lines: Sequence[Line], cast: Sequence[Character]) -> list[Conversation]:
    """One voice alone makes no conversation."""
    by_key = {character.key: character for character in cast}
    found = (
        Conversation(run, [by_key[key] for key in dict.fromkeys(turns_of(run))])
        for run in close_runs(lines)
    )
    return [talk for talk in found if len(talk.speakers) > 1]


@dataclass(frozen=True)
class TalkFigures:
    among_women_seconds: float
    among_men_seconds: float
    mixed_seconds: float

    @classmethod
    def of(cls, conversations: Sequence[Conversation]) -> TalkFigures:
        return cls(
            *(
                round(sum(talk.seconds for talk in conversations if talk.company == company), 3)
                for company in Company
            )
        )
