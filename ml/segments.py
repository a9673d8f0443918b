"""Labels and segments: one type for predictions, annotations, fusion, scoring and exports."""

from dataclasses import dataclass
from enum import StrEnum

LONGEST_PAUSE = 0.3  # s; a shorter pause belongs to the speech around it


class Label(StrEnum):
    FEMALE = "female"
    MALE = "male"
    BOTH = "both"
    CHILD = "child"
    SPEECH = "speech"  # gender not given or not clear
    SINGING = "singing"
    NONE = "none"
    IGNORE = "ignore"  # not scored


GENDERS = (Label.FEMALE, Label.MALE)
SPEECH_LABELS = (*GENDERS, Label.BOTH, Label.CHILD, Label.SPEECH)


@dataclass(frozen=True, order=True, slots=True)
class Segment:
    start: float  # s
    end: float
    label: Label
    confidence: float = 1.0  # the probability that the label is right
    voice: int | None = None  # 1 is the voice with the most speech

    @property
    def duration(self) -> float:
        return self.end - self.start

    @property
    def voice_name(self) -> str:
        return "" if self.voice is None else f"v{self.voice}"
