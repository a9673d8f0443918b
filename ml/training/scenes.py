"""Constructed film sound with known labels, mixed on the fly for training."""

import numpy as np
from numpy.random import Generator

from ml.arrays import Floats, Integers, Mask, runs
from ml.clock import SAMPLE_RATE, SAMPLES_PER_FRAME, to_frames, to_samples
from ml.segments import LONGEST_PAUSE
from ml.speech.spectrum import WINDOW_FRAMES, WINDOW_SAMPLES
from ml.training import effects
from ml.training.beats import beat
from ml.training.corpus import Recording
from ml.training.effects import gain, rms
from ml.training.ingredients import Ingredients
from ml.training.truth import Truth

KINDS = {"dialogue": 0.53, "action": 0.14, "song": 0.17, "both": 0.06, "wordless": 0.1}


class Scene:
    """One window of sound. Voices are mixed at unit level and the rest relative to them."""

    def __init__(self, ingredients: Ingredients, rng: Generator) -> None:
        self._from = ingredients
        self._rng = rng
        self.samples: Floats = np.zeros(WINDOW_SAMPLES, np.float32)
        self.truth: Integers = np.zeros(WINDOW_FRAMES, np.int64)

        kind = rng.choice(list(KINDS), p=list(KINDS.values()))
        if kind == "dialogue":
            self._dialogue(0, WINDOW_FRAMES)
            self._background(rng.uniform(-16, 7) if self._chance(0.7) else rng.uniform(-40, -16))
        elif kind == "action":
            self._dialogue(0, WINDOW_FRAMES, action=True)
            self._background(rng.uniform(-14, 6))
        elif kind == "song":
            self._song(0, WINDOW_FRAMES, 0)
        elif kind == "both":
            self._song_and_dialogue()
        else:
            self._background(0)
        if self._chance(0.6 if kind == "wordless" else 0.15):
            self._cries()
        self._master()

    def _chance(self, probability: float) -> bool:
        return self._rng.random() < probability

    def _gender(self) -> str:
        return "female" if self._chance(0.5) else "male"

    def _dialogue(self, start: int, stop: int, action: bool = False) -> None:
        """In action, lines are short, far apart, and mostly shouted or whispered."""
        rng = self._rng
        voices = np.zeros(WINDOW_SAMPLES, np.float32)
        spoken = np.zeros(WINDOW_FRAMES, np.int64)
        usual_pause = to_frames(
            float(rng.choice([0.08, 0.25, 0.6, 1.5, 5], p=(0.14, 0.2, 0.3, 0.23, 0.13)))
        )
        if action:
            usual_pause = to_frames(rng.uniform(1, 4))
        frame = start + int(rng.exponential(usual_pause)) - (0 if start else to_frames(1))
        speaker = None
        while frame < stop:
            if speaker is None or self._chance(0.8):
                speaker = self._speaker(action)
            clip, label, speed = speaker
            seconds = rng.uniform(0.3, 1.2) if action or self._chance(0.25) else rng.uniform(1.1, 7)
            line, active = self._line(clip, min(to_frames(seconds), max(8, stop - frame)), speed)
            _add(voices, line * gain(rng.normal(0, 3.5)), frame * SAMPLES_PER_FRAME)
            for at in np.flatnonzero(active) + frame:
                if 0 <= at < WINDOW_FRAMES:
                    spoken[at] = label if spoken[at] in (Truth.NONE, label) else Truth.SPEECH
            overlap = int(rng.integers(min(len(active) // 2, 20) + 1)) if self._chance(0.08) else 0
            frame += len(active) + (-overlap or int(rng.exponential(usual_pause)))
        for pause_start, pause_stop in runs(spoken == Truth.NONE):
            inside = pause_start > 0 and pause_stop < WINDOW_FRAMES
            if inside and pause_stop - pause_start < to_frames(LONGEST_PAUSE):
                middle = (pause_start + pause_stop) // 2
                spoken[pause_start:middle] = spoken[pause_start - 1]
                spoken[middle:pause_stop] = spoken[pause_stop]
        if self._chance(0.3):
            voices = effects.compress(voices, rng)
        self.samples += (
            effects.reverberate(voices, rng, 2 if action else 1.2) if self._chance(0.45) else voices
        )
        self.truth = np.where(spoken, spoken, self.truth)

    def _speaker(self, action: bool) -> tuple[Recording, Truth, float]:
        """A recording, its label, and the speed to play it at."""
        rng, pools = self._rng, self._from
        speed = rng.uniform(0.93, 1.07) if self._chance(0.7) else 1
        if pools.calls.clips and self._chance(0.18 if action else 0.02):
            return pools.calls.draw(rng), Truth.SPEECH, speed
        if pools.words and self._chance(0.1 if action else 0.05):
            return pools.words.draw(rng), Truth.SPEECH, speed
        if pools.children and self._chance(0.08):
            # The children are all from one corpus, whose sound must not come to mean "child".
            if self._chance(0.25):
                return pools.speech["female"].draw(rng), Truth.CHILD, rng.uniform(1.25, 1.4)
            return pools.children.draw(rng), Truth.CHILD, speed * rng.uniform(1, 1.06)
        gender = self._gender()
        restyled = pools.restyled_speech and self._chance(0.45 if action else 0.22)
        by_gender = pools.restyled_speech if restyled else pools.speech
        return by_gender[gender].draw(rng), Truth[gender.upper()], speed

    def _line(self, clip: Recording, frames: int, speed: float) -> tuple[Floats, Mask]:
        """About so many frames of the clip, at unit level, with the frames that hold the voice."""
        rng = self._rng
        start, stop = cut_at_pauses(clip, frames, rng)
        samples = clip.samples[start * SAMPLES_PER_FRAME : stop * SAMPLES_PER_FRAME].astype(
            np.float32
        )
        active = clip.active[start:stop]
        if speed != 1:
            samples = effects.at_speed(samples, speed)
            active = active[(np.arange(int(len(active) / speed)) * speed).astype(int)]
        if self._chance(0.7):
            samples = effects.equalise(samples, rng)
        if self._chance(0.25 if clip.facts.get("style") == "shouted" else 0.05):
            samples = effects.overdrive(samples, rng)
        if self._chance(0.06):
            samples = effects.band_limit(samples, rng)
        return faded(samples) * (
            np.sqrt(max(active.sum() / max(len(active), 1), 0.2)) / rms(samples)
        ), active

    def _song(self, start: int, stop: int, decibels: float) -> None:
        rng, pools = self._rng, self._from
        if pools.raps and self._chance(0.25):
            song, truth = self._rap(stop - start)
        elif pools.vocoded_songs and self._chance(0.55):
            song, truth = self._vocoded_song(stop - start)
        else:
            song, truth = self._real_song(stop - start)
        song = effects.equalise(song, rng, 6) * gain(decibels)
        _add(self.samples, faded(song), start * SAMPLES_PER_FRAME)
        self.truth[start:stop] = truth
        if self._chance(0.2):
            self._background(decibels + rng.uniform(-25, -5))

    def _real_song(self, frames: int) -> tuple[Floats, Integers]:
        rng, length = self._rng, frames * SAMPLES_PER_FRAME
        clip = self._from.singing.draw(rng)
        speed = np.exp(rng.uniform(-0.3, 0.35))
        offset = int(rng.integers(len(clip.active)))
        looped = clip.samples[: len(clip.active) * SAMPLES_PER_FRAME]
        played = excerpt(looped, offset * SAMPLES_PER_FRAME, int(length * speed) + 99)
        voice = effects.at_speed(played, speed)[:length]
        voice /= rms(voice)
        if clip.facts["category"] == "song":
            return self._produced(voice, accompanied=0.3), np.full(frames, Truth.SONG)
        source = offset + (np.arange(frames) * speed).astype(int)
        return self._produced(voice), clip.active[source % len(clip.active)] * Truth.SINGING

    def _vocoded_song(self, frames: int) -> tuple[Floats, Integers]:
        rng = self._rng
        voice, truth = np.zeros(frames * SAMPLES_PER_FRAME, np.float32), np.zeros(frames, np.int64)
        pool = self._from.vocoded_songs[self._gender()]
        frame = int(rng.exponential(12)) - 20
        while frame < frames:
            speed = rng.uniform(0.9, 1.1)
            line, active = self._line(pool.draw(rng), to_frames(rng.uniform(2, 8)), speed)
            _add(voice, line, frame * SAMPLES_PER_FRAME)
            _add(truth, active * Truth.SINGING, frame)
            frame += len(active) + int(rng.exponential(14))
        return self._produced(voice), truth

    def _produced(self, voice: Floats, accompanied: float = 0.8) -> Floats:
        rng = self._rng
        if self._chance(0.5):
            voice = effects.compress(voice, rng)
        if self._chance(0.6):
            voice = effects.reverberate(voice, rng, longest=2.5)
        if self._chance(accompanied):
            voice += self._music(len(voice), beats=0.3) * gain(rng.uniform(-14, 5))
        return voice

    def _rap(self, frames: int) -> tuple[Floats, Integers]:
        """Dialogue is laid over the same beats, so only keeping time with them tells rap."""
        rng, raps = self._rng, self._from.raps
        gender, sixteenth = list(raps)[rng.integers(len(raps))]
        speed, step = rng.uniform(0.93, 1.1), to_samples(sixteenth)
        length = frames * SAMPLES_PER_FRAME
        voice = np.zeros(int(length * speed) + SAMPLE_RATE + 99, np.float32)
        at = -step * int(rng.integers(8))
        while at < len(voice):
            line = raps[gender, sixteenth].draw(rng).samples.astype(np.float32)
            _add(voice, faded(line) / rms(line), at)
            at += step * (round(len(line) / step) + int(rng.choice([-1, -1, 0, 0, 1, 2, 4])))
        voice = effects.compress(effects.equalise(voice, rng), rng)
        if self._chance(0.3):  # doubled
            voice += rng.uniform(0.3, 0.8) * np.roll(voice, rng.integers(150, 600))
        if self._chance(0.4):
            voice = effects.reverberate(voice, rng)
        song = voice + self._beat(len(voice), sixteenth) * gain(rng.uniform(-7, 6))
        played = effects.at_speed(song[rng.integers(SAMPLE_RATE) :], speed)[:length]
        return played / rms(played), np.full(frames, Truth.SINGING)

    def _song_and_dialogue(self) -> None:
        rng = self._rng
        if self._chance(0.5):  # people talk over a song
            self._song(0, WINDOW_FRAMES, rng.uniform(-22, -5))
            self._dialogue(0, WINDOW_FRAMES)
            return
        cut = int(rng.integers(WINDOW_FRAMES // 4, 3 * WINDOW_FRAMES // 4))
        halves = [(0, cut), (cut, WINDOW_FRAMES)]
        sung = rng.integers(2)
        self._song(*halves[sung], rng.uniform(-6, 4))
        self._dialogue(*halves[1 - sung])
        self._background(rng.uniform(-30, -5))

    def _cries(self) -> None:
        rng = self._rng
        cries = np.zeros(WINDOW_SAMPLES, np.float32)
        for _ in range(rng.integers(1, 6)):
            clip = self._from.cries.draw(rng)
            cry = effects.at_speed(clip.samples[: 4 * SAMPLE_RATE], np.exp(rng.normal(0, 0.15)))
            at = int(rng.integers(WINDOW_FRAMES))
            if not self.truth[at : at + len(cry) // SAMPLES_PER_FRAME + 1].any():
                cry = effects.equalise(cry, rng)
                _add(cries, cry * (gain(rng.uniform(-8, 12)) / rms(cry)), at * SAMPLES_PER_FRAME)
        self.samples += effects.reverberate(cries, rng) if self._chance(0.4) else cries

    def _beat(self, length: int, sixteenth: float) -> Floats:
        assert self._from.drums
        return beat(length, sixteenth, self._from.drums, self._music(length), self._rng)

    def _music(self, length: int, beats: float = 0) -> Floats:
        """`beats` is the chance of a synthetic beat in the place of a recording."""
        rng = self._rng
        if self._from.drums and self._chance(beats):
            return self._beat(length, rng.uniform(0.11, 0.22))
        piece = self._from.music.draw(rng).samples
        speed = np.exp(rng.uniform(-0.25, 0.3))
        played = excerpt(piece, int(rng.integers(len(piece))), int(length * speed) + 99)
        music = effects.at_speed(played, speed)[:length]
        if self._chance(0.1):
            music = effects.overdrive(music, rng)
        return music / rms(music)

    def _background(self, decibels: float) -> None:
        rng = self._rng
        bed = np.zeros(WINDOW_SAMPLES, np.float32)
        if self._chance(0.7):
            bed += self._music(WINDOW_SAMPLES, beats=0.2)
        if self._chance(0.35):
            ambience = effects.at_speed(
                self._from.ambience.draw(rng).samples, np.exp(rng.normal(0, 0.2))
            )
            ambience = excerpt(ambience, int(rng.integers(len(ambience))), WINDOW_SAMPLES)
            bed += ambience * (gain(rng.uniform(-12, 3)) / rms(ambience))
        if self._chance(0.2) or not bed.any():
            wind = effects.hiss(WINDOW_SAMPLES, rng) * effects.swell(WINDOW_SAMPLES, rng, 20)
            bed += wind * gain(rng.uniform(-15, 3))
        if self._chance(0.4):
            bed *= effects.swell(WINDOW_SAMPLES, rng, 18)
        for _ in range(rng.integers(1, 9) if self._chance(0.55) else 0):
            noise = self._from.noises.draw(rng).samples[: 5 * SAMPLE_RATE]
            noise = effects.at_speed(noise, np.exp(rng.normal(0, 0.2)))
            _add(
                bed,
                noise * (gain(rng.uniform(-12, 8)) / rms(noise)),
                int(rng.integers(WINDOW_SAMPLES)),
            )
        bed = effects.equalise(bed, rng)
        self.samples += bed * (gain(decibels) / rms(bed))

    def _master(self) -> None:
        rng = self._rng
        if self._chance(0.1):
            self.samples = effects.band_limit(self.samples, rng)
        if self._chance(0.05):
            self.samples = effects.overdrive(self.samples, rng)
        if self._chance(0.7):
            self.samples += effects.hiss(WINDOW_SAMPLES, rng) * gain(rng.uniform(-65, -25))
        if self._chance(0.08):  # a film's first and last windows are partly empty
            cut = int(rng.integers(WINDOW_FRAMES // 8, 7 * WINDOW_FRAMES // 8))
            start, stop = (0, cut) if self._chance(0.3) else (cut, WINDOW_FRAMES)
            self.samples[start * SAMPLES_PER_FRAME : stop * SAMPLES_PER_FRAME] = 0
            self.truth[start:stop] = Truth.NONE
        self.samples *= gain(-25)


def cut_at_pauses(clip: Recording, frames: int, rng: Generator) -> tuple[int, int]:
    """A span of about so many frames of the voice that starts and stops at quiet moments."""
    phrases = runs(clip.active)
    first, last = max(0, phrases[0][0] - 1), min(len(clip.active), phrases[-1][1] + 2)
    if last - first <= frames + 6:
        return first, last

    def quietest_near(frame: int) -> int:
        low, high = max(first, frame - 2), min(last, frame + 3)
        nearby = clip.samples[low * SAMPLES_PER_FRAME : high * SAMPLES_PER_FRAME]
        return low + int(
            np.abs(nearby.astype(np.float32)).reshape(high - low, -1).sum(axis=1).argmin()
        )

    onsets = [max(first, start - 1) for start, _ in phrases if start + frames < last]
    anywhere = quietest_near(int(rng.integers(first, last - frames)))
    start = int(rng.choice(onsets)) if onsets and rng.random() < 0.6 else anywhere
    return start, quietest_near(min(last - 1, start + frames)) + 1


def excerpt(samples: Floats, start: int, length: int) -> Floats:
    """So many samples from `start`, going round again at the end."""
    head = samples[start : start + length]
    rest = np.resize(samples[: length - len(head)], length - len(head))
    return np.concatenate([head, rest]).astype(np.float32)


def faded(samples: Floats) -> Floats:
    ramp = np.linspace(0, 1, to_samples(0.015), dtype=np.float32)
    samples[: len(ramp)] *= ramp
    samples[-len(ramp) :] *= ramp[::-1]
    return samples


def _add(target: Floats | Integers, part: Floats | Integers, at: int) -> None:
    """Add `part` at a position that may hang over either end."""
    start, stop = max(at, 0), min(at + len(part), len(target))
    if start < stop:
        target[start:stop] += part[start - at : stop - at]
