"""A film's characters, and the figures that they come down to."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import batched

from ml.characters.corrections import Corrected
from ml.characters.lines import Line, main_label, seconds_of
from ml.segments import GENDERS, SPEECH_LABELS, Label
from ml.totals import share
from ml.translation import gettext

A_MINUTE = 60.0  # s
TOP = 5
GOOD_LENGTH = 2.5  # s, of a line to play


@dataclass(frozen=True)
class Character:
    """Or a voice that nobody has named yet."""

    key: str
    name: str
    label: Label
    is_confirmed: bool  # a person gave the label
    lines: list[Line]
    seconds: float

    @property
    def is_dialogue(self) -> bool:
        return self.label in SPEECH_LABELS

    def __str__(self) -> str:
        number = self.key[1:]
        return self.name or (
            gettext("Voice {number}").format(number=number)
            if self.key.startswith("v")
            else gettext("New voice {number}").format(number=number)
        )


def cast_of(corrected: Corrected) -> list[Character]:
    """Those who speak most come first."""
    cast = [
        Character(
            key=key,
            name=corrected.names.get(key, ""),
            label=main_label(lines) or Label.SPEECH,
            is_confirmed=key in corrected.labels,
            lines=lines,
            seconds=round(seconds_of(lines), 3),
        )
        for key, lines in corrected.voices().items()
    ]
    return sorted(cast, key=lambda character: -character.seconds)


def typical_lines(lines: Sequence[Line], count: int = 3) -> list[Line]:
    """From all through a voice's speech, and long enough to judge it by."""
    size = max(1, math.ceil(len(lines) / count))
    return [
        min(part, key=lambda line: abs(line.duration - GOOD_LENGTH))
        for part in batched(lines, size, strict=False)
    ]


@dataclass(frozen=True)
class CastFigures:
    lead_label: str
    women_over_a_minute: int
    men_over_a_minute: int
    women_in_top_five: int
    share_without_lead: float | None

    @classmethod
    def of(cls, cast: Sequence[Character], lines: Sequence[Line]) -> CastFigures:
        """A voice that is not dialogue, such as a narrator who was left out, plays no part."""
        speakers = [character for character in cast if character.is_dialogue]
        talkative = [character.label for character in speakers if character.seconds > A_MINUTE]
        rest = [line for line in lines if not speakers or line.voice != speakers[0].key]
        return cls(
            lead_label=str(speakers[0].label) if speakers else "",
            women_over_a_minute=talkative.count(Label.FEMALE),
            men_over_a_minute=talkative.count(Label.MALE),
            women_in_top_five=[character.label for character in speakers[:TOP]].count(Label.FEMALE),
            share_without_lead=share(
                *(seconds_of(line for line in rest if line.label == label) for label in GENDERS)
            ),
        )
