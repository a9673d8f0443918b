"""Which doubts can move a film's share most, and how far it could still move.

A voice is a woman's with a probability that follows from its lines' confidence, from that of the
voices that sound like it, and from the film's *bias*: a poor track pushes all its voices towards
one gender. Each answer says something about the bias, and so about the voices not yet heard.
"""

import math
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ml.arrays import Floats, sigmoid
from ml.characters.cast import typical_lines
from ml.characters.likeness import Sounds
from ml.characters.lines import Line, by_voice, main_label, seconds_of
from ml.segments import GENDERS, Label

WORTH_ASKING = 0.001  # of the share, that an answer is expected to put right
PLAYED = 5  # lines of a voice
SMALL, TOGETHER = 0.03, 3  # so many voices, each with less of all speech, can share a question
_BIASES = np.linspace(-2.5, 2.5, 31)  # in standard deviations
_DRAWS = 1000
_SMALL_CAST = 4.0  # where the largest eigenvalue of likeness is less, likeness counts for less
_SURE = 8.0  # log-odds
# That a voice which is called a child's is a woman's. Confidence is no guide on a poor track.
_CHILD_DOUBT = 0.5


@dataclass(frozen=True)
class Weights:
    """Fitted on the `dev` films of `benchmark review`. All but the last three are on log-odds."""

    voice: float = 0.7  # of a voice's mean lean
    alike: float = 1.3  # of the leans of the voices that sound like it
    bias: float = 4.5  # its standard deviation over films
    gap: float = 0.3  # against a bias, for each voice that it would leave in full doubt
    mixed: float = 3.0  # against one that would leave the cast with a single gender
    purity: float = 4.0  # that a line has its voice's gender
    line: float = 0.5  # of how far a line's lean is from its voice's
    surprise: float = 0.03  # the least doubt about a voice, so that the largest are always heard
    # The share's standard error from speech that was missed or invented, or is in the wrong voice.
    unheard: float = 0.0125
    hidden: float = 0.03  # and its growth, for each part of the speech that had to be corrected


@dataclass(frozen=True)
class Question:
    voices: tuple[str, ...]  # that the answer settles; none for a question about one line
    lines: list[Line]  # to be played
    stake: float  # the part of all speech that the answer is expected to put right

    @property
    def key(self) -> str:
        return "-".join(self.voices) or f"{self.lines[0].start:.3f}"

    @property
    def is_worth_asking(self) -> bool:
        return self.stake >= WORTH_ASKING


class Review:
    """`confirmed` are the voices that a person has labelled."""

    def __init__(
        self,
        lines: Sequence[Line],
        confirmed: Collection[str] = (),
        sounds: Sounds | None = None,
        weights: Weights = Weights(),
    ) -> None:
        self._weights, self._sounds = weights, sounds
        spoken = [line for line in lines if line.label in GENDERS]
        self._total = seconds_of(spoken)
        self._female = seconds_of(line for line in spoken if line.label == Label.FEMALE)
        self._corrected = seconds_of(x for x in spoken if x.found and x.found.label != x.label)
        self._voices = by_voice(lines)
        self._confirmed = confirmed
        self._children = [x for x in lines if x.label == Label.CHILD and not x.is_checked]
        self._open = [x for x in spoken if x.found and (x.voice in confirmed or not x.by_voice)]

        # By line. One with no voice is a group by itself.
        self._seconds = np.array([line.duration for line in self._open])
        self._is_female = np.array([line.label == Label.FEMALE for line in self._open], bool)
        leans = np.array([_lean(line) for line in self._open])
        # Systems differ in how sure they ever get, so leans are measured against the film's surest.
        leans *= _SURE / max(np.quantile(np.abs(leans), 0.9) if self._open else 0, _SURE / 2)
        keys = [line.voice or f" {place}" for place, line in enumerate(self._open)]
        self._keys, self._group = np.unique(np.array(keys, str), return_inverse=True)
        has_voice = np.array([bool(line.voice) for line in self._open], bool)
        mean_leans = self._sum(self._seconds * leans) / self._sum(self._seconds)
        apart = weights.line * (leans - mean_leans[self._group])
        self._if_woman = np.where(has_voice, sigmoid(apart + weights.purity), 1)
        self._if_man = np.where(has_voice, sigmoid(apart - weights.purity), 0)

        # By bias and group: the probability of a woman's voice.
        odds = weights.voice * mean_leans + weights.alike * self._by_likeness(mean_leans)
        self._woman = sigmoid(odds + weights.bias * _BIASES[:, None])
        self._is_answered = is_answered = np.isin(self._keys, list(confirmed))
        answers = self._sum(self._is_female)[is_answered] > 0
        fits = np.where(answers, self._woman[:, is_answered], 1 - self._woman[:, is_answered])
        # Few voices lie on the border between the genders, and most casts have both.
        cast = self._woman[:, self._sum(has_voice) > 0]
        on_border, women = 4 * (cast * (1 - cast)).sum(axis=1), cast.sum(axis=1)
        both = (women + 0.5) * (cast.shape[1] - women + 0.5)
        prior = weights.mixed * np.log(both) - weights.gap * on_border - _BIASES**2 / 2
        log_chances = np.log(fits + 1e-3).sum(axis=1) + prior
        self._chances = np.exp(log_chances - np.logaddexp.reduce(log_chances))
        self._woman[:, is_answered] = answers

    def questions(self, skipped: Collection[str] = ()) -> Iterator[Question]:
        """The highest stake first, without those whose keys are `skipped`."""
        surprise = self._weights.surprise * ~self._is_answered
        woman = (surprise + (1 - 2 * surprise) * (self._chances @ self._woman))[self._group]
        female = woman * self._if_woman + (1 - woman) * self._if_man
        wrong = self._seconds * np.where(self._is_female, 1 - female, female)
        still_wrong = self._seconds * (woman * (1 - self._if_woman) + (1 - woman) * self._if_man)
        stakes = dict(zip(self._keys.tolist(), self._sum(wrong - still_wrong), strict=True))
        # A line of a voice is worth only the doubt that an answer about the voice would leave.
        alone = np.array([not line.voice for line in self._open], bool)
        single = list(zip(np.where(alone, wrong, still_wrong).tolist(), self._open, strict=True))
        for line in self._children:
            stake = line.duration * _CHILD_DOUBT
            stakes[line.voice] = stakes.get(line.voice, 0) + stake
            single.append((0 if line.voice else stake, line))
        stakes = {
            voice: stake
            for voice, stake in stakes.items()
            if voice in self._voices and voice not in self._confirmed and voice not in skipped
        }
        asked: list[tuple[float, tuple[str, ...] | Line]] = [
            *((stake, (voice,)) for voice, stake in stakes.items()),
            *self._together(stakes, skipped),
            *single,
        ]
        for stake, subject in sorted(asked, key=lambda entry: -entry[0]):
            part = stake / max(self._total, stake, 1e-9)
            if isinstance(subject, Line):
                question = Question((), [subject], part)
            else:
                question = Question(subject, self._to_play(subject), part)
            if question.key not in skipped:
                yield question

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
            grown += seconds_of(own) * (rng.random(_DRAWS) < _CHILD_DOUBT)
        shares = (women + grown) / (self._total + grown)
        error = self._weights.unheard + self._weights.hidden * self._corrected / self._total
        shares += error * rng.standard_normal(_DRAWS)
        low, high = np.quantile(shares, (0.025, 0.975)).clip(0, 1).tolist()
        now = self._female / self._total
        return min(low, now), max(high, now)

    def _together(
        self, stakes: dict[str, float], skipped: Collection[str]
    ) -> Iterator[tuple[float, tuple[str, ...]]]:
        """Small voices that are probably wrong in the same way can share one answer, once."""
        tried = {voice for key in skipped for voice in key.split("-")}
        stakes = {voice: stake for voice, stake in stakes.items() if voice not in tried}
        seconds = {voice: seconds_of(self._voices[voice]) for voice in stakes}
        wrong = {voice: stake / seconds[voice] for voice, stake in stakes.items()}
        likely = [v for v in stakes if wrong[v] > 0.5 and seconds[v] < SMALL * self._total]
        likely.sort(key=lambda voice: -stakes[voice] * wrong[voice])
        for label in GENDERS:
            own = [voice for voice in likely if main_label(self._voices[voice]) == label]
            for count in range(2, min(len(own), TOGETHER) + 1):
                voices = tuple(own[:count])
                all_wrong = math.prod(wrong[voice] for voice in voices)
                yield all_wrong * sum(seconds[voice] for voice in voices), voices

    def _to_play(self, voices: tuple[str, ...]) -> list[Line]:
        """Two lines of each. Of a single voice, those of both speakers if it holds two."""
        if len(voices) > 1:
            return [line for voice in voices for line in typical_lines(self._voices[voice], 2)]
        lines = self._voices[voices[0]]
        other = self._sounds.other_speaker(lines) if self._sounds else []
        starts = {line.start for line in other}
        played = typical_lines(other, PLAYED // 2)
        played += typical_lines([x for x in lines if x.start not in starts], PLAYED - len(played))
        return sorted(played, key=lambda line: line.start)

    def _by_likeness(self, leans: Floats) -> Floats:
        """How far each group leans beyond the film's average, by the voices that sound like it.

        Gender is the main way in which a cast's voices differ, even on a poor track. Squaring
        their likeness keeps that and little else.
        """
        predicted = np.zeros(len(leans))
        if self._sounds and (voices := np.isin(self._keys, list(self._sounds.voices))).any():
            likeness = self._sounds.likeness(self._keys[voices].tolist())
            likeness /= max(np.linalg.eigvalsh(likeness)[-1], _SMALL_CAST)
            predicted[voices] = likeness @ (likeness @ (leans[voices] - leans[voices].mean()))
        return predicted

    def _sum(self, by_line: Floats | np.ndarray) -> Floats:
        return np.bincount(self._group, by_line, len(self._keys)).astype(float)


def _lean(line: Line) -> float:
    """The model's log-odds that the line is a woman's and not a man's."""
    assert line.found
    sureness = min(max(line.found.confidence, 0.5), 0.9999)
    sign = -1 if line.found.label == Label.MALE else 1
    return sign * math.log(sureness / (1 - sureness))
