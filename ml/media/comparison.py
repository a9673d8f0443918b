"""Whether two signals are sides of one programme, or hold speech of their own.

Their likeness cannot tell: two languages may share loud music, and one voice may lie under wide
music. So each is cut down to what the other lacks, and the question is whether that is speech.
"""

from collections.abc import Callable, Sequence
from enum import Enum, auto
from functools import cached_property

import numpy as np

from ml.arrays import Floats, Mask, close_gaps, correlations, drop_runs, moving_sum
from ml.clock import FRAME_RATE
from ml.media.spectra import HOP, from_spectra, to_spectra

# From samples to whether each of their frames holds speech.
SpeechFinder = Callable[[Floats], Mask]

LOUDER = 4.0  # times the other's power, for a sound to be a signal's own
OWN_SHARE = 0.1  # of an excerpt's power at some moment; less is not worth the model's time
ENOUGH = FRAME_RATE  # frames; less speech proves nothing
PHRASE = FRAME_RATE  # frames; a listener's "yes" or an early start is shorter
FIRST_LOOK = 2  # excerpts of each signal
_SPEECH_BINS = slice(8, 320)  # 100 Hz to 4 kHz


class Relation(Enum):
    SAME = auto()  # any speech in both is the same speech
    ADDS = auto()  # one has the other's speech, and more
    TURNS = auto()  # they take turns: a microphone for each speaker, or a narrator alone
    OVERLAPS = auto()  # they sometimes speak at once, as people in a lively conversation do
    TALKS_OVER = auto()  # for whole phrases, though less often than strangers would
    CLASHES = auto()  # for whole phrases as often as strangers would, or far more often, as dubs do


class Signal:
    def __init__(self, excerpts: Floats, find_speech: SpeechFinder) -> None:
        """`excerpts` is (excerpts, samples), each a whole number of frames."""
        self.excerpts = excerpts
        self.find_speech = find_speech
        self.power = float(np.square(excerpts).mean()) if excerpts.size else 0.0

    @cached_property
    def speech(self) -> Mask:
        return self.find_speech(self.excerpts.ravel())

    @property
    def speaks(self) -> bool:
        return bool(self.power and self.speech.sum() >= ENOUGH)

    def energy_during(self, frames: Mask) -> float:
        return float(np.square(self.excerpts.reshape(-1, HOP)[frames]).sum())

    @property
    def is_bass(self) -> bool:
        power = np.square(np.abs(to_spectra(self.excerpts))).sum(axis=(0, 1))
        return bool(power[20:].sum() < 0.02 * power.sum())  # from 250 Hz


def compare(one: Signal, other: Signal) -> Relation:
    """The model is asked only as far as the cheaper evidence leaves the answer open."""
    if not (one.power and other.power) or np.array_equal(one.excerpts, other.excerpts):
        return Relation.SAME
    spectra = [to_spectra(signal.excerpts) for signal in (one, other)]
    ours, theirs = (_smoothed_power(spectrum) for spectrum in spectra)
    parts = _OwnSound(spectra[0], ours, theirs), _OwnSound(spectra[1], theirs, ours)
    if not _may_speak(parts, one.find_speech):
        return Relation.SAME
    own = [part.speech(one.find_speech) for part in parts]
    if max(speech.sum() for speech in own) < ENOUGH or not (one.speaks and other.speaks):
        return Relation.SAME
    own = [own[0] & one.speech, own[1] & other.speech]
    at_once = (own[0] & own[1]).sum()
    if at_once >= ENOUGH and _in_step(ours, theirs, own[0] & own[1]) > 0.6:
        return Relation.SAME  # in a room's echo, two microphones get different tones of one voice
    by_chance = own[0].sum() * own[1].mean()
    is_mostly_own = at_once > 0.3 * (one.speech & other.speech).sum()
    # Chance is a rough guide in a minute or two of sound. But people who hear each other give way.
    at_length = drop_runs(close_gaps(own[0] & own[1], FRAME_RATE // 5), PHRASE).sum() > at_once / 4
    if (
        at_once >= 2 * ENOUGH
        and is_mostly_own
        and at_once > (0.6 if at_length else 1.5) * by_chance
    ):
        return Relation.CLASHES
    if at_once >= ENOUGH and at_once > 0.3 * by_chance:
        return Relation.TALKS_OVER if at_length and is_mostly_own else Relation.OVERLAPS
    # A voice that is panned to one side is still heard on the other.
    alone = [
        (speech & (moving_sum(opposite.speech, FRAME_RATE // 4) == 0)).sum() >= ENOUGH
        for speech, opposite in zip(own, (other, one), strict=True)
    ]
    return (Relation.SAME, Relation.ADDS, Relation.TURNS)[sum(alone)]


def is_stereo(one: Signal, other: Signal, relation: Relation) -> bool:
    """Whether the sound between the lines shows two sides, whatever the voices do.

    A narrator alone has none of the film's sound, and a described film has just the same.
    """
    pauses = np.repeat(moving_sum(one.speech | other.speech, FRAME_RATE // 4) == 0, HOP)
    ours, theirs = (signal.excerpts.ravel()[pauses] for signal in (one, other))
    energies = np.square(ours).sum(), np.square(theirs).sum()
    if min(energies) <= 1e-3 * pauses.sum() * max(one.power, other.power):
        return False
    likeness = abs((ours * theirs).sum()) / np.sqrt(energies[0] * energies[1])
    return bool(likeness < 0.85 if relation is Relation.ADDS else likeness > 0.3)


def _smoothed_power(spectra: Floats) -> Floats:
    """Smoothed, since a room's echo alone makes two microphones differ from bin to bin."""
    power = np.square(np.abs(spectra))
    for axis in (1, 2):
        power = power + np.roll(power, 1, axis) + np.roll(power, -1, axis)
    return power / (power[..., _SPEECH_BINS].mean() + 1e-30)


def _in_step(ours: Floats, theirs: Floats, frames: Mask) -> float:
    """How alike the two signals' syllables are in these frames, in a dozen broad bands."""
    levels = []
    for power in (ours, theirs):
        bands = np.log(power[..., _SPEECH_BINS].reshape(len(frames), 12, -1).sum(axis=2) + 1e-3)
        changes = (bands - np.roll(bands, 3, axis=0))[frames]
        levels.append((changes - changes.mean(axis=0)).ravel())
    return float(correlations(levels[0], levels[1], 0)[0])


class _OwnSound:
    """The tones in which a signal is much louder than its rival."""

    def __init__(self, spectra: Floats, power: Floats, rival: Floats) -> None:
        self._spectra = spectra
        self._is_own = power > LOUDER * rival
        whole, own = (part[..., _SPEECH_BINS].sum(axis=2) for part in (power, power * self._is_own))
        shares = own / (whole + 0.01 * whole.mean())
        self._worthwhile = (shares > OWN_SHARE).sum(axis=1) >= ENOUGH // 2
        # For each excerpt: syllables come and go, where most music holds its share.
        changes = np.abs(shares - np.roll(shares, 3, axis=1))
        self.promise = (shares + changes).mean(axis=1) * self._worthwhile

    def samples(self, excerpts: Mask | int) -> Floats:
        return from_spectra(self._spectra[excerpts] * self._is_own[excerpts]).ravel()

    def speech(self, find_speech: SpeechFinder) -> Mask:
        speech = np.zeros(self._is_own.shape[:2], bool)
        if self._worthwhile.any():
            found = find_speech(self.samples(self._worthwhile))
            speech[self._worthwhile] = found.reshape(-1, speech.shape[1])
        return speech.ravel()


def _may_speak(parts: Sequence[_OwnSound], find_speech: SpeechFinder) -> bool:
    """A look at the likeliest excerpts, which is all that wide music usually needs."""
    likeliest = [
        part.samples(int(excerpt))
        for part in parts
        for excerpt in np.argsort(part.promise)[-FIRST_LOOK:]
        if part.promise[excerpt]
    ]
    return bool(likeliest and find_speech(np.concatenate(likeliest)).sum() >= ENOUGH // 2)
