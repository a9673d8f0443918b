"""Which doubts can move a film's share most, and how far it could still move.

A voice is a woman's with a probability that follows from its lines' confidence and from the
film's *bias*: a poor track pushes all its voices towards one gender. Each answer about a voice
says something about the bias, and so about the voices that nobody has heard yet.
"""

import math
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ml.arrays import Floats, sigmoid
from ml.characters.cast import typical_lines
from ml.characters.lines import Line, by_voice, seconds_of
from ml.segments import GENDERS, Label

WORTH_ASKING = 0.001  # of the share, that an answer is expected to put right
PLAYED = 5  # lines of a voice
_BIASES = np.linspace(-3, 3, 25)  # in standard deviations
_DRAWS = 1000


@dataclass(frozen=True)
class Weights:
    """Fitted on the `dev` films of `benchmark review`. All but the last are on log-odds."""

    voice: float = 1.0  # of a voice's mean lean
    bias: float = 2.0  # its standard deviation over films
    purity: float = 3.0  # that a line has its voice's gender
    line: float = 0.5  # of a line's own lean
    unheard: float = 0.01  # the share's standard error from speech that was missed or invented


@dataclass(frozen=True)
class Question:
    voice: str  # empty for a question about one line
    lines: list[Line]  # to be played
    stake: float  # the part of all speech that the answer is expected to put right

    @property
    def key(self) -> str:
        return self.voice or f"{self.lines[0].start:.3f}"

    @property
    def is_worth_asking(self) -> bool:
        return self.stake >= WORTH_ASKING


class Review:
    """`confirmed` are the voices that a person has labelled."""

    def __init__(
        self, lines: Sequence[Line], confirmed: Collection[str] = (), weights: Weights = Weights()
    ) -> None:
        self._weights = weights
        spoken = [line for line in lines if line.label in GENDERS]
        self._total = seconds_of(spoken)
        self._female = seconds_of(line for line in spoken if line.label == Label.FEMALE)
        self._voices = by_voice(lines)
        self._confirmed = confirmed
        self._children = [x for x in lines if x.label == Label.CHILD and not x.is_checked]
        self._open = [x for x in spoken if x.found and (x.voice in confirmed or not x.by_voice)]

        # By line. One with no voice is a group by itself.
        self._seconds = np.array([line.duration for line in self._open])
        self._is_female = np.array([line.label == Label.FEMALE for line in self._open], bool)
        leans = np.array([_lean(line) for line in self._open])
        keys = [line.voice or f" {place}" for place, line in enumerate(self._open)]
        self._keys, self._group = np.unique(np.array(keys, str), return_inverse=True)
        has_voice = np.array([bool(line.voice) for line in self._open], bool)
        self._if_woman = np.where(has_voice, sigmoid(weights.line * leans + weights.purity), 1)
        self._if_man = np.where(has_voice, sigmoid(weights.line * leans - weights.purity), 0)

        # By bias and group: the probability of a woman's voice.
        mean_leans = self._sum(self._seconds * leans) / self._sum(self._seconds)
        self._woman = sigmoid(weights.voice * mean_leans + weights.bias * _BIASES[:, None])
        is_answered = np.isin(self._keys, list(confirmed))
        answers = self._sum(self._is_female)[is_answered] > 0
        fits = np.where(answers, self._woman[:, is_answered], 1 - self._woman[:, is_answered])
        log_chances = np.log(fits + 1e-3).sum(axis=1) - _BIASES**2 / 2
        self._chances = np.exp(log_chances - np.logaddexp.reduce(log_chances))
        self._woman[:, is_answered] = answers

    def questions(self) -> Iterator[Question]:
        """The highest stake first."""
        woman = (self._chances @ self._woman)[self._group]
        female = woman * self._if_woman + (1 - woman) * self._if_man
        wrong = self._seconds * np.where(self._is_female, 1 - female, female)
        still_wrong = self._seconds * (woman * (1 - self._if_woman) + (1 - woman) * self._if_man)
        stakes = dict(zip(self._keys.tolist(), self._sum(wrong - still_wrong), strict=True))
        # A line of a voice is worth only the doubt that an answer about the voice would leave.
        alone = np.array([not line.voice for line in self._open], bool)
        single = list(zip(np.where(alone, wrong, still_wrong).tolist(), self._open, strict=True))
        for line in self._children:
            stake = line.duration * (1 - line.confidence)
            stakes[line.voice] = stakes.get(line.voice, 0) + stake
            single.append((0 if line.voice else stake, line))
        asked: list[tuple[float, str | Line]] = [
            (stake, voice)
            for voice, stake in stakes.items()
            if voice in self._voices and voice not in self._confirmed
        ]
        for stake, subject in sorted([*asked, *single], key=lambda entry: -entry[0]):
            part = stake / max(self._total, stake, 1e-9)
            if isinstance(subject, str):
                yield Question(subject, typical_lines(self._voices[subject], PLAYED), part)
            else:
                yield Question("", [subject], part)

    def range(self) -> tuple[float, float] | None:
        """Meant to hold the true share at least 95 times in 100. It always holds today's."""
        if not self._total:
            return None
        rng = np.random.default_rng(0)
        biases = rng.choice(len(_BIASES), _DRAWS, p=self._chances)
        is_woman = rng.random((_DRAWS, len(self._keys)), np.float32) < self._woman[biases]
        outcomes = self._if_woman, self._if_man
        as_woman, as_man = (self._sum(self._seconds * female) for female in outcomes)
        variance = max(np.sum(self._seconds**2 * female * (1 - female)) for female in outcomes)
        heard = self._female - self._seconds[self._is_female].sum()
        women = heard + as_man.sum() + is_woman @ (as_woman - as_man)
        women += np.sqrt(variance) * rng.standard_normal(_DRAWS)
        # A child's voice may be a woman's, and then all of it is.
        grown = np.zeros(_DRAWS)
        for own in by_voice(self._children).values():
            doubt = np.average([1 - x.confidence for x in own], weights=[x.duration for x in own])
            grown += seconds_of(own) * (rng.random(_DRAWS) < doubt)
        shares = (women + grown) / (self._total + grown)
        shares += self._weights.unheard * rng.standard_normal(_DRAWS)
        low, high = np.quantile(shares, (0.025, 0.975)).clip(0, 1).tolist()
        now = self._female / self._total
        return min(low, now), max(high, now)

    def _sum(self, by_line: Floats | np.ndarray) -> Floats:
        return np.bincount(self._group, by_line, len(self._keys)).astype(float)


def _lean(line: Line) -> float:
    """The model's log-odds that the line is a woman's and not a man's."""
    assert line.found
    sureness = min(max(line.found.confidence, 0.5), 0.999)
    sign = -1 if line.found.label == Label.MALE else 1
    return sign * math.log(sureness / (1 - sureness))
