"""Turns read speech into song, rap, shouts and whispers with the WORLD vocoder.

Real recordings of these are scarce. Vocoded speech stays labelled as speech, so the vocoder's
own sound tells the model nothing.
"""

import itertools
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pyworld
import scipy.signal
from joblib import Parallel, delayed
from numpy.random import Generator
from scipy.ndimage import gaussian_filter1d

from ml.arrays import Floats, Mask, runs
from ml.clock import FRAME_RATE, SAMPLE_RATE, SAMPLES_PER_FRAME
from ml.training.corpus import Recording

STEPS_PER_SECOND = 100
STEPS_PER_FRAME = STEPS_PER_SECOND // FRAME_RATE
SIXTEENTHS = (0.14, 0.16, 0.18, 0.21)  # s, in rap of 107 to 71 beats a minute
SCALES = ((0, 2, 4, 5, 7, 9, 11), (0, 2, 3, 5, 7, 8, 10), (0, 2, 4, 7, 9), (0, 3, 5, 7, 10))


@dataclass(frozen=True)
class Voice:
    pitch: Floats  # (steps,) Hz, 0 where unvoiced
    envelope: Floats  # (steps, bins)
    breathiness: Floats  # (steps, bins)
    active: Mask  # (steps,)

    @classmethod
    def of(cls, clip: Recording) -> Voice:
        samples = clip.samples.astype(np.float64)
        rough, times = pyworld.dio(samples, SAMPLE_RATE, frame_period=1000 / STEPS_PER_SECOND)
        pitch = pyworld.stonemask(samples, rough, times, SAMPLE_RATE)
        steps = len(clip.active) * STEPS_PER_FRAME
        return cls(
            pitch[:steps],
            pyworld.cheaptrick(samples, pitch, times, SAMPLE_RATE)[:steps],
            pyworld.d4c(samples, pitch, times, SAMPLE_RATE)[:steps],
            clip.active.repeat(STEPS_PER_FRAME),
        )

    def at(self, positions: Floats) -> Voice:
        """The voice re-timed: step i of the result is step `positions[i]` of this one."""
        positions = np.clip(positions, 0, len(self.pitch) - 1.001)
        before, nearest = positions.astype(int), positions.round().astype(int)
        share = (positions - before)[:, None]
        envelope = self.envelope[before] * (1 - share) + self.envelope[before + 1] * share
        return Voice(self.pitch[nearest], envelope, self.breathiness[nearest], self.active[nearest])

    def brightened(self, decibels: float) -> Voice:
        """More vocal effort puts more energy above the first formant."""
        hertz = np.linspace(0, SAMPLE_RATE / 2, self.envelope.shape[1])
        gain = np.interp(hertz, (0, 300, 1200, 3500, 8000), (-0.5, -0.2, 0.8, 1, 0.4)) * decibels
        return replace(self, envelope=self.envelope * 10 ** (gain / 10))

    def opened(self, stretch: float) -> Voice:
        """An open mouth or an open glottis raises the first formant by the factor `stretch`."""
        hertz = np.linspace(0, SAMPLE_RATE / 2, self.envelope.shape[1])
        source = np.interp(hertz, (0, 600 * stretch, 3000, hertz[-1]), (0, 600, 3000, hertz[-1]))
        return replace(self, envelope=self.envelope[:, (source / hertz[1]).round().astype(int)])

    def vowelness(self) -> Floats:
        return self.loudness() * (self.pitch > 0)

    def loudness(self) -> Floats:
        return np.asarray(gaussian_filter1d(np.sqrt(self.envelope[:, 10:200].sum(axis=1)), 1.5))

    def render(self) -> Floats:
        parts = self.pitch, self.envelope, self.breathiness
        pitch, envelope, breath = (np.ascontiguousarray(part, np.float64) for part in parts)
        samples = pyworld.synthesize(pitch, envelope, breath, SAMPLE_RATE, 1000 / STEPS_PER_SECOND)
        return np.asarray(samples / (np.abs(samples).max() + 1e-9))


def restyle_all(clips: list[Recording], seed: int) -> list[Recording]:
    """New takes of each clip; `facts["style"]` is sung, rapped, shouted, whispered or lively."""
    takes = Parallel(n_jobs=-1)(delayed(_restyle)(c, (seed, i)) for i, c in enumerate(clips))
    return [take for group in takes for take in group]


def _restyle(clip: Recording, seed: tuple[int, int]) -> list[Recording]:
    rng = np.random.default_rng(seed)
    voice = Voice.of(clip)
    if np.count_nonzero(voice.pitch[voice.active]) < 0.6 * STEPS_PER_SECOND:
        return []
    sixteenth = float(rng.choice(SIXTEENTHS))
    styles: dict[str, Callable[[Voice, Generator], Voice]]
    styles = {"sung": sing, "rapped": partial(rap, sixteenth=sixteenth)}
    spoken = {"shouted": shout, "whispered": whisper, "lively": enliven}
    styles |= {style: spoken[style] for style in rng.choice(list(spoken), 2, replace=False)}
    takes = []
    for style, restyle in styles.items():
        changed = restyle(voice, rng)
        samples = _with_backing(changed, rng) if style == "sung" else changed.render()
        active = changed.active[STEPS_PER_FRAME // 2 :: STEPS_PER_FRAME]
        active = active[: len(samples) // SAMPLES_PER_FRAME]
        facts = clip.facts | {"style": str(style), "sixteenth": str(sixteenth)}
        takes.append(Recording(clip.name, samples.astype(np.float16), facts, active))
    return takes


def enliven(voice: Voice, rng: Generator) -> Voice:
    return _reintoned(voice, rng.uniform(-2, 5), rng.uniform(0.5, 2), rng.uniform(0.75, 1.5), rng)


def shout(voice: Voice, rng: Generator) -> Voice:
    effort = rng.uniform(0.3, 1)
    if rng.random() < 0.5:  # calling out: the stressed vowels are drawn out
        stress = (voice.vowelness() / voice.vowelness().max()) ** 2
        dwell = np.cumsum(1 + rng.uniform(1, 4) * stress)
        voice = voice.at(np.interp(np.arange(dwell[-1]), dwell, np.arange(len(dwell))))
    # Men raise their pitch further than women do, well into women's speaking range.
    ceiling = 13 if np.median(voice.pitch[voice.pitch > 0]) < 160 else 10
    raised = _reintoned(voice, ceiling * effort, rng.uniform(0.7, 1.4), rng.uniform(0.85, 1.5), rng)
    strain = 2 ** (rng.normal(0, rng.uniform(0, 0.4), len(raised.pitch)) / 12)
    strained = replace(raised, pitch=raised.pitch * strain)
    return strained.opened(1 + 0.25 * effort * rng.random()).brightened(14 * effort)


def whisper(voice: Voice, rng: Generator) -> Voice:
    slowed = _reintoned(voice, 0, 1, rng.uniform(0.9, 1.4), rng)
    slowed = slowed.opened(rng.uniform(1, 1.25)).brightened(rng.uniform(4, 24))
    if rng.random() < 0.5:  # breathy rather than voiceless
        return replace(slowed, breathiness=slowed.breathiness ** rng.uniform(0.03, 0.25))
    return replace(slowed, pitch=np.zeros_like(slowed.pitch))


def sing(voice: Voice, rng: Generator) -> Voice:
    """Each syllable becomes a note: its vowel is held to the beat, on a pitch of the scale."""
    beat = rng.uniform(0.15, 0.42) * STEPS_PER_SECOND
    legato = rng.uniform(0, 1)
    loudness, vowelness = voice.loudness(), voice.vowelness()
    positions: list[float] = []
    note_lengths = []
    for start, stop in _syllables(loudness, voice.active):
        beats = rng.choice(
            [1, 2, 3, 5], p=np.array([3, 2 * legato, legato, legato / 2]) / (3 + 3.5 * legato)
        )
        give = (vowelness[start:stop] / (vowelness[start:stop].max() + 1e-9)) ** 3 + 1e-3
        length = max(round(beats * beat), round(0.8 * (stop - start)))
        dwell = 0.75 + give / give.sum() * (length - 0.75 * (stop - start))
        positions.extend(
            np.interp(np.arange(length), np.cumsum(dwell) - dwell / 2, np.arange(start, stop))
        )
        note_lengths.append(length)
    held = voice.at(np.array(positions))
    centre = np.median(voice.pitch[voice.pitch > 0]) * 2 ** (rng.uniform(0, 13) / 12)
    semitones = _melody(note_lengths, rng)
    # Untrained singers keep some of their speech's intonation.
    semitones += rng.uniform(0, 0.25) * _semitones_from_median(held.pitch)
    pitch = np.where(held.pitch > 0, centre * 2 ** (semitones / 12), 0)
    # Singers sustain: the level varies less than in speech.
    power = gaussian_filter1d(held.envelope.sum(axis=1), 4)
    evened = np.minimum((power.max() / power) ** rng.uniform(0, 0.6), 20)
    envelope = held.envelope * np.where(held.active, evened, 1)[:, None]
    return replace(held, pitch=pitch, envelope=envelope).brightened(rng.uniform(-2, 9))


def rap(voice: Voice, rng: Generator, sixteenth: float) -> Voice:
    """Each syllable's vowel starts on a sixteenth. Pauses go, and the pitch is high and level."""
    step = sixteenth * STEPS_PER_SECOND
    loudness, vowelness = voice.loudness(), voice.vowelness()
    sounding = np.flatnonzero(voice.active)
    onsets = [
        start + int(np.argmax(vowelness[start:stop] >= vowelness[start:stop].max() / 2))
        for start, stop in _syllables(loudness, voice.active)
    ]
    marks = np.unique([*np.searchsorted(sounding, onsets), len(sounding) - 1])
    lengths = np.clip(np.round(np.diff(marks) / step / 1.15), 1, 3)
    grid = step * np.cumsum([1, *lengths])
    # One sixteenth comes first, for the consonant before the first vowel.
    places = np.interp(np.arange(grid[-1]), [0, *grid], [0, *marks])
    timed = voice.at(np.interp(places, np.arange(len(sounding)), sounding))
    if not timed.pitch.any():
        return timed
    effort = rng.uniform(0, 1)
    change = 7 * effort + rng.uniform(-0.6, 0.1) * _semitones_from_median(timed.pitch)
    return replace(timed, pitch=timed.pitch * 2 ** (change / 12)).brightened(10 * effort)


def _syllables(loudness: Floats, active: Mask) -> list[tuple[int, int]]:
    dips, _ = scipy.signal.find_peaks(-np.log(loudness + 1e-9), prominence=0.25, distance=11)
    phrases = runs(active)
    first, last = phrases[0][0], phrases[-1][1]
    edges = [first, *(int(dip) for dip in dips if first + 6 < dip < last - 6), last]
    return list(itertools.pairwise(edges))


def _melody(note_lengths: list[int], rng: Generator) -> Floats:
    """Semitones from the singer's middle note, step by step."""
    scale = SCALES[rng.integers(len(SCALES))]
    degree = 0
    vibrato_depth = rng.choice([0, rng.uniform(0.1, 0.9)])
    vibrato_rate = rng.uniform(4.5, 7) / STEPS_PER_SECOND
    notes = []
    for length in note_lengths:
        step = np.arange(length)
        note = np.zeros(length)
        for onset in (0, length // 2) if length > 35 and rng.random() < 0.4 else (0,):
            degree = int(np.clip(degree + rng.choice([-3, -2, -1, -1, 0, 0, 0, 1, 1, 2, 3]), -4, 4))
            octave, place = divmod(degree, len(scale))
            note[onset:] = 12 * octave + scale[place] + rng.normal(0, 0.12)
        note -= rng.choice([0, rng.uniform(0, 2.5)]) * np.exp(-step / rng.uniform(2, 8))  # scoop
        note -= rng.choice([0, 0, rng.uniform(0, 3)]) * np.exp((step - length) / 5)  # fall
        note += (
            vibrato_depth * np.clip(step / 25 - 0.4, 0, 1) * np.sin(2 * np.pi * vibrato_rate * step)
        )
        notes.append(note)
    glided = gaussian_filter1d(np.concatenate(notes), rng.uniform(1, 4))
    drift = gaussian_filter1d(rng.normal(0, rng.uniform(0.2, 1), len(glided)), 4)
    return np.asarray(glided + drift)


def _with_backing(lead: Voice, rng: Generator) -> Floats:
    """Some songs double the lead, or add a harmony."""
    samples = lead.render()
    for _ in range(rng.choice([0, 1, 2], p=(0.7, 0.2, 0.1))):
        wander = gaussian_filter1d(rng.normal(0, 0.8, len(lead.pitch)), 8)
        interval = rng.choice([0, 0, 0, 3, 4, -5, 7, -12]) + wander
        backing = replace(lead, pitch=lead.pitch * 2 ** (interval / 12)).render()
        samples = samples + rng.uniform(0.3, 0.9) * np.roll(backing, rng.integers(80, 600))
    return samples / np.abs(samples).max()


def _reintoned(voice: Voice, shift: float, spread: float, slowing: float, rng: Generator) -> Voice:
    pace = np.exp(gaussian_filter1d(rng.normal(0, 1.5, 3 * len(voice.pitch)), 12)) / slowing
    positions = np.cumsum(pace)
    timed = voice.at(positions[positions < len(voice.pitch)])
    change = shift + (spread - 1) * _semitones_from_median(timed.pitch)
    return replace(timed, pitch=timed.pitch * 2 ** (change / 12))


def _semitones_from_median(pitch: Floats) -> Floats:
    median = np.median(pitch[pitch > 0])
    return np.clip(12 * np.log2(np.where(pitch > 0, pitch, median) / median), -7, 7)
