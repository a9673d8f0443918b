"""A film's lines, as corrections change them."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from ml.arrays import Floats
from ml.segments import SPEECH_LABELS, Label, Segment
from ml.timeline import Span, seconds_before


@dataclass(slots=True)
class Line:
    start: float
    end: float
    label: Label
    voice: str  # its character's key, or empty
    found: Segment | None = None  # as the model gave it; None once a person has fixed this line
    by_voice: bool = False  # its label is the one that a person gave to its voice
    stray: bool = False  # a person gave it another label than its voice had

    @classmethod
    def of(cls, segment: Segment) -> Line:
        return cls(segment.start, segment.end, segment.label, segment.voice_name, segment)

    @property
    def duration(self) -> float:
        return self.end - self.start

    @property
    def span(self) -> Span:
        return self.start, self.end

    @property
    def is_checked(self) -> bool:
        return self.by_voice or not self.found

    @property
    def confidence(self) -> float:
        return self.found.confidence if self.found and not self.by_voice else 1.0

    @property
    def is_dialogue(self) -> bool:
        return self.label in SPEECH_LABELS

    @property
    def segment(self) -> Segment:
        return Segment(self.start, self.end, self.label, self.confidence)


@dataclass(frozen=True)
class Passage:
    """Lines that follow one another."""

    lines: list[Line]

    @property
    def start(self) -> float:
        return self.lines[0].start

    @property
    def end(self) -> float:
        return self.lines[-1].end


def seconds_of(lines: Iterable[Line]) -> float:
    return sum(line.end - line.start for line in lines)


def main_label(lines: Iterable[Line]) -> Label | None:
    """The one that holds the most time."""
    seconds: dict[Label, float] = defaultdict(float)
    for line in lines:
        seconds[line.label] += line.end - line.start
    return max(seconds, key=seconds.__getitem__, default=None)


def by_voice(lines: Iterable[Line]) -> dict[str, list[Line]]:
    voices = defaultdict(list)
    for line in lines:
        if line.voice:
            voices[line.voice].append(line)
    return dict(voices)


def edges_of(lines: Sequence[Line]) -> Floats:
    """(lines, 2): each one's start and end."""
    return np.array([[line.start for line in lines], [line.end for line in lines]], float).T


def part_within(edges: Floats, spans: Iterable[Span]) -> Floats:
    """For each line, how much of it lies within the spans, from 0 to 1."""
    return np.diff(seconds_before(spans, edges)).ravel() / np.diff(edges).ravel()
