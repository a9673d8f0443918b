"""Applies people's corrections to the lines of any result for the same sound.

A correction knows nothing of one result's lines or voices. It names times on the film's clock,
either its own or those of a character, so it holds after any new analysis or grouping.
Corrections apply in the order in which they were made.
"""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from itertools import compress
from operator import attrgetter

import numpy as np

from ml.characters.lines import Line, by_voice, edges_of, main_label, part_within, seconds_of
from ml.segments import SPEECH_LABELS, Label, Segment
from ml.timeline import Span

MOST = 0.5  # of a line or a voice
SHORTEST = 1e-6  # s; less is left over only by rounding


class Action(StrEnum):
    FIX = "fix"  # `spans` are really `label`
    LABEL = "label"  # all of `character` is `label`
    NAME = "name"  # `character` is called `name`
    MERGE = "merge"  # `character` is the same as `into`
    MOVE = "move"  # the lines at `spans` are spoken by `into`, who may be new
    BECHDEL = "bechdel"  # the exchange at `spans`, or with none the film, `passes` or does not


@dataclass(frozen=True)
class Correction:
    action: Action
    spans: Sequence[Span] = ()
    character: int | None = None
    into: int | None = None
    label: Label | None = None
    name: str = ""
    passes: bool | None = None


class Corrected:
    """`characters` gives the times at which each spoke when a person first touched its voice."""

    def __init__(
        self,
        segments: Iterable[Segment],
        characters: Mapping[int, Sequence[Span]] = {},
        corrections: Iterable[Correction] = (),
        excluded: Iterable[Span] = (),
    ) -> None:
        self.lines = [Line.of(segment) for segment in segments]  # in order, and not overlapping
        self.has_voices = any(line.voice for line in self.lines)
        self.names: dict[str, str] = {}
        self.labels: dict[str, Label] = {}  # those that people gave
        self.keys = _recognise(self.lines, characters)
        self._merged: dict[str, str] = {}
        self._before = {key: [line.span for line in own] for key, own in self.voices().items()}
        self.corrections = list(corrections)
        self.applied = [self._apply(correction) for correction in self.corrections]
        self._release_strays()
        for span in excluded:
            self._replace(span, [])

    def voices(self) -> dict[str, list[Line]]:
        return by_voice(self.lines)

    def current_key(self, key: str) -> str:
        """After any merges."""
        while key in self._merged:
            key = self._merged[key]
        return key

    def uncorrected_spans(self, key: str) -> list[Span]:
        """By which to know this voice again. Moves and merges stay apart, so each can be undone."""
        return self._before[key]

    def _apply(self, correction: Correction) -> bool:
        """False if this result has nothing that it could change."""
        key, into = self._key_of(correction.character), self._key_of(correction.into)
        match correction:
            case Correction(action=Action.FIX, label=Label() as label):
                for span in correction.spans:
                    self._fix(span, label)
                return True
            case Correction(action=Action.LABEL, label=Label() as label):
                self.labels[key] = label
                return _relabel([line for line in self._own(key) if not line.stray], label)
            case Correction(action=Action.NAME):
                self.names[key] = correction.name
                return bool(self._own(key))
            case Correction(action=Action.MERGE):
                return key != into and self._merge(key, into)
            case Correction(action=Action.MOVE):
                inside = part_within(edges_of(self.lines), correction.spans) > MOST
                return self._move(list(compress(self.lines, inside)), into)
        return True

    def _key_of(self, character: int | None) -> str:
        return "" if character is None else self.current_key(self.keys[character])

    def _own(self, key: str) -> list[Line]:
        return [line for line in self.lines if line.voice == key]

    def _fix(self, span: Span, label: Label) -> None:
        """The new line keeps the voice that it mostly replaces."""
        fixed = Line(*span, label, voice="")
        old = self._replace(span, [] if label == Label.NONE else [fixed])
        if label in SPEECH_LABELS:
            for key, own in by_voice(old).items():
                if seconds_of(own) > MOST * fixed.duration:
                    fixed.stray = main_label(self._own(key)) not in (label, None)
                    fixed.voice = key

    def _replace(self, span: Span, new: list[Line]) -> list[Line]:
        """Returns what was there."""
        start, end = span
        first = bisect_right(self.lines, start + SHORTEST, key=attrgetter("end"))
        last = max(first, bisect_left(self.lines, end - SHORTEST, key=attrgetter("start")))
        old = self.lines[first:last]
        self.lines[first:last] = [
            *(replace(line, end=start) for line in old if line.start < start - SHORTEST),
            *new,
            *(replace(line, start=end) for line in old if line.end > end + SHORTEST),
        ]
        return [replace(line, start=max(line.start, start), end=min(line.end, end)) for line in old]

    def _merge(self, key: str, into: str) -> bool:
        """The name and label are those of `into`. Where it has none, the other's stay."""
        moved, staying = self._own(key), self._own(into)
        self._merged[key] = into
        self.names[into] = self.names.get(into) or self.names.get(key, "")
        if key in self.labels:
            self.labels.setdefault(into, self.labels[key])
        if into in self.labels:
            _relabel([line for line in moved + staying if not line.stray], self.labels[into])
        elif (label := main_label(staying)) and label != main_label(moved):
            _relabel([line for line in moved if not line.stray], label)
        for line in moved:
            line.voice = into
        return bool(moved and staying)

    def _move(self, moved: list[Line], into: str) -> bool:
        if label := self.labels.get(into) or main_label(self._own(into)):
            _relabel(moved, label)
        for line in moved:
            line.voice, line.stray = into, False
        return bool(moved)

    def _release_strays(self) -> None:
        """A line that a person heard as a man's is not a woman character's."""
        for own in self.voices().values():
            if strays := [line for line in own if line.stray]:
                label = main_label(line for line in own if not line.stray)
                for line in strays:
                    if label not in (line.label, None):
                        line.voice = ""


def _relabel(lines: list[Line], label: Label) -> bool:
    for line in lines:
        line.label, line.by_voice = label, True
    return bool(lines)


def _recognise(lines: list[Line], characters: Mapping[int, Sequence[Span]]) -> dict[int, str]:
    """Gives each character the lines at its times, and the other lines of voices that are mostly
    its own. Returns their keys: a character keeps the key of its largest voice."""
    if not characters:
        return {}
    edges, numbers = edges_of(lines), list(characters)
    within = np.array([part_within(edges, spans) for spans in characters.values()])
    owners = [
        numbers[best] if part > MOST and line.is_dialogue else None
        for line, best, part in zip(lines, within.argmax(0), within.max(0), strict=True)
    ]
    totals = {voice: seconds_of(own) for voice, own in by_voice(lines).items()}
    shared: dict[tuple[str, int], float] = defaultdict(float)
    for line, owner in zip(lines, owners, strict=True):
        if line.voice and owner is not None:
            shared[line.voice, owner] += line.duration
    heirs = {
        voice: owner
        for voice, owner in sorted(shared, key=shared.__getitem__)
        if shared[voice, owner] > MOST * totals[voice]
    }
    keys = {number: f"c{number}" for number in numbers} | {n: voice for voice, n in heirs.items()}
    for line, owner in zip(lines, owners, strict=True):
        if (number := heirs.get(line.voice) if owner is None else owner) is not None:
            line.voice = keys[number]
    return keys
