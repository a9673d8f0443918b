"""A person who reviews a constructed film, and hears only what the page plays."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from benchmarks.casts import Turn
from benchmarks.degraded_films import AnalysedFilm
from ml.characters.corrections import Action, Corrected, Correction
from ml.characters.likeness import Sounds
from ml.characters.lines import Line
from ml.characters.review import Question, Review
from ml.segments import GENDERS, Label
from ml.timeline import Span


class Truth:
    def __init__(self, turns: Sequence[Turn]) -> None:
        self._turns = turns
        self._starts, self._ends = np.array([(turn.start, turn.end) for turn in turns]).T

    def within(self, lines: Iterable[Line]) -> Counter[Turn]:
        """The seconds for which each turn is heard in these lines."""
        heard: Any = Counter()  # of seconds, where its type allows only whole numbers
        for line in lines:
            first = self._ends.searchsorted(line.start, "right")
            for turn in self._turns[first : self._starts.searchsorted(line.end)]:
                heard[turn] += min(turn.end, line.end) - max(turn.start, line.start)
        return Counter(heard)

    def most_heard(self, lines: Iterable[Line], fact: str) -> str:
        """The `label` or `speaker` with the most time in these lines; empty if nobody speaks."""
        seconds = Counter[str]()
        for turn, own in self.within(lines).items():
            seconds[getattr(turn, fact)] += own
        return max(seconds, key=seconds.__getitem__, default="")


class Listener:
    """Stores each answer as the site does, and never mishears."""

    def __init__(self, film: AnalysedFilm) -> None:
        self._analysed, self._truth = film, Truth(film.turns)
        self._characters: dict[int, Sequence[Span]] = {}
        self._corrections: list[Correction] = []
        self.film = Corrected(film.segments)
        self.skipped: list[str] = []

    @property
    def sounds(self) -> Sounds:
        embeddings = self._analysed.detection.embeddings
        assert embeddings
        return Sounds(self.film.lines, embeddings.spans, embeddings.vectors)

    def review(self) -> Review:
        return Review(self.film.lines, self.film.labels, self.sounds)

    def answer(self, question: Question) -> None:
        """Hearing both a woman and a man, they say so, and that counts as an answer too."""
        label = Label(self._truth.most_heard(question.lines, "label") or Label.IGNORE)
        heard = {self._truth.most_heard([line], "label") for line in question.lines}
        is_mixed = heard >= set(GENDERS)
        match question.voices:
            case []:
                self._save(Correction(Action.FIX, [question.lines[0].span], label=label))
            case [_, _, *_] if is_mixed:
                self.skipped.append(question.key)
            case [one] if is_mixed and (
                moved := self.sounds.other_speaker(self.film.voices()[one])
            ):
                self._save(Correction(Action.MOVE, [x.span for x in moved], into=self._record([])))
            case voices:
                numbers = map(self._character, voices)
                self._save(*(Correction(Action.LABEL, character=n, label=label) for n in numbers))

    def _save(self, *corrections: Correction) -> None:
        self._corrections += corrections
        self.film = Corrected(self._analysed.segments, self._characters, self._corrections)

    def _character(self, voice: str) -> int:
        known = [number for number, key in self.film.keys.items() if key == voice]
        return known[0] if known else self._record(self.film.uncorrected_spans(voice))

    def _record(self, spans: Sequence[Span]) -> int:
        self._characters[len(self._characters)] = spans
        return len(self._characters) - 1
