"""Scores over time. Seconds are added up first and divided last, so films pool with `+`."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import permutations, product

import numpy as np

from ml.arrays import Floats
from ml.segments import GENDERS, SPEECH_LABELS, Label, Segment
from ml.timeline import CODES, Span, covered, label_codes, pieces, spans_of, union
from ml.totals import share

ANY = tuple(Label)
NOT_SPEECH = (Label.NONE, Label.SINGING)
_VOICES = {Label.FEMALE: {"f"}, Label.MALE: {"m"}, Label.BOTH: {"f", "m"}}


def ratio(part: float, whole: float) -> float | None:
    return part / whole if whole > 1e-9 else None


def mean_of_all(values: Sequence[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return sum(known) / len(known) if len(known) == len(values) else None


def speech_edges(segments: Sequence[Segment]) -> list[float]:
    """Where speech starts, stops or changes its label. Splitting a row adds none."""
    return [
        edge
        for label in SPEECH_LABELS
        for joined in union(spans_of(s for s in segments if s.label == label))
        for edge in joined
    ]


def collars_of(segments: Sequence[Segment], width: float) -> list[Span]:
    return [(e - width / 2, e + width / 2) for e in speech_edges(segments)] if width else []


@dataclass(frozen=True)
class Confusion:
    """Seconds by reference label (rows) and output label (columns)."""

    matrix: Floats = field(default_factory=lambda: np.zeros((len(Label), len(Label))))

    @classmethod
    def of(
        cls, reference: Sequence[Segment], output: Sequence[Segment], span: Span, collar: float = 0
    ) -> Confusion:
        """`collar` is the whole width left unscored around each edge of the reference's speech."""
        collars = collars_of(reference, collar)
        middles, lengths = pieces([span, *collars, *spans_of(reference), *spans_of(output)])
        rows, columns = label_codes(reference, middles), label_codes(output, middles)
        scored = (
            covered([span], middles) & ~covered(collars, middles) & (rows != CODES[Label.IGNORE])
        )
        columns[columns == CODES[Label.IGNORE]] = CODES[Label.NONE]
        confusion = cls()
        np.add.at(confusion.matrix, (rows[scored], columns[scored]), lengths[scored])
        return confusion

    def to_json(self) -> dict[str, dict[str, float]]:
        """By the labels' names, so that it outlasts a new label."""
        return {
            truth: {
                answer: seconds for answer in Label if (seconds := self.seconds([truth], [answer]))
            }
            for truth in Label
        }

    @classmethod
    def from_json(cls, stored: Mapping[str, Mapping[str, float]]) -> Confusion:
        confusion = cls()
        for truth, answers in stored.items():
            for answer, seconds in answers.items():
                confusion.matrix[CODES[Label(truth)], CODES[Label(answer)]] = seconds
        return confusion

    def __add__(self, other: Confusion) -> Confusion:
        return Confusion(self.matrix + other.matrix)

    def seconds(self, reference: Collection[Label], output: Collection[Label] = ANY) -> float:
        return float(np.vdot(self.matrix, _cells(tuple(reference), tuple(output))))

    @property
    def spoken_seconds(self) -> float:
        return self.seconds(SPEECH_LABELS)

    @property
    def missed_seconds(self) -> float:
        return self.seconds(SPEECH_LABELS, NOT_SPEECH)

    @property
    def invented_seconds(self) -> float:
        return self.seconds(NOT_SPEECH, SPEECH_LABELS)

    @property
    def confused_seconds(self) -> float:
        """A woman's or a man's speech that was given to the other, or to a child."""
        return sum(
            self.seconds([one], [other, Label.CHILD]) for one, other in permutations(GENDERS)
        )

    @property
    def identification_error(self) -> float | None:
        """Missed, invented and confused seconds over the reference's speech.

        As in pyannote.metrics, `both` is two voices. Reference speech of no stated gender is
        left out, since no answer can be called right or wrong there.
        """
        wrong, spoken = (float(np.vdot(self.matrix, costs)) for costs in _voices_wrong_and_spoken())
        return ratio(wrong, spoken)

    @property
    def miss_rate(self) -> float | None:
        return ratio(self.missed_seconds, self.spoken_seconds)

    @property
    def invented(self) -> float | None:
        """Invented speech over the reference's speech."""
        return ratio(self.invented_seconds, self.spoken_seconds)

    @property
    def accuracy(self) -> float | None:
        """Of telling speech from the rest, as are the next four."""
        right = self.seconds(SPEECH_LABELS, SPEECH_LABELS) + self.seconds(NOT_SPEECH, NOT_SPEECH)
        return ratio(right, self.seconds(ANY))

    @property
    def precision(self) -> float | None:
        return ratio(self.seconds(SPEECH_LABELS, SPEECH_LABELS), self.seconds(ANY, SPEECH_LABELS))

    @property
    def speech_recall(self) -> float | None:
        return None if self.miss_rate is None else 1 - self.miss_rate

    @property
    def f1(self) -> float | None:
        either = self.seconds(SPEECH_LABELS) + self.seconds(ANY, SPEECH_LABELS)
        return ratio(2 * self.seconds(SPEECH_LABELS, SPEECH_LABELS), either)

    @property
    def false_alarm_rate(self) -> float | None:
        return ratio(self.seconds(NOT_SPEECH, SPEECH_LABELS), self.seconds(NOT_SPEECH))

    def missed(self, gender: Label) -> float | None:
        return ratio(self.seconds([gender], NOT_SPEECH), self.seconds([gender]))

    def recall(self, gender: Label) -> float | None:
        """Missed speech counts as wrong."""
        return ratio(self.seconds([gender], [gender]), self.seconds([gender]))

    @property
    def uwa_where_found(self) -> float | None:
        """Only the speech that was found is scored, as Hebbar et al. do."""
        return mean_of_all(
            [ratio(self.seconds([g], [g]), self.seconds([g], GENDERS)) for g in GENDERS]
        )

    @property
    def reference_share(self) -> float | None:
        return share(*(self.seconds([gender]) for gender in GENDERS))

    @property
    def output_share(self) -> float | None:
        return share(*(self.seconds(ANY, [gender]) for gender in GENDERS))

    @property
    def share_error(self) -> float | None:
        if self.output_share is None or self.reference_share is None:
            return None
        return self.output_share - self.reference_share


@cache
def _cells(reference: tuple[Label, ...], output: tuple[Label, ...]) -> Floats:
    return np.array(
        [[row in reference and column in output for column in Label] for row in Label], float
    )


@cache
def _voices_wrong_and_spoken() -> Floats:
    """For each cell of the matrix, how many voices are wrong in it, and how many speak."""
    counts = np.zeros((2, len(Label), len(Label)))
    for truth, answer in product((*_VOICES, *NOT_SPEECH), Label):
        voices = _VOICES.get(truth, set())
        heard = _VOICES.get(answer, {"?"} if answer in SPEECH_LABELS else set())
        wrong = max(len(voices), len(heard)) - len(voices & heard)
        counts[:, CODES[truth], CODES[answer]] = wrong, len(voices)
    return counts
