"""Whether real voices over music, packed in many ways, are read as the right tracks."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from benchmarks.bench import Bench
from ml.arrays import Floats, Mask
from ml.clock import SAMPLE_RATE, to_samples
from ml.media.tracks import layout_name
from ml.pipeline import analyse
from ml.speech.detection import find_tracks
from ml.training.conversations import Line, adults, dialogue, soundscape
from ml.training.corpus import Recording
from ml.training.effects import gain, reverberate
from ml.training.scenes import faded
from tests.support.media_files import TrackToWrite, write_film

LENGTH = to_samples(60)
BACKGROUNDS = (-30, -15, -9, -3, 3)  # dB over the voice
CROSSTALK = gain(-30)


@dataclass(frozen=True)
class Stems:
    women: Floats
    men: Floats  # who take turns with the women
    dub: Floats  # other voices at the same times
    other: Floats  # an unrelated programme's voices
    narrator: Floats  # in the pauses
    interjections: Floats  # a listener's words and short phrases, over the women's lines
    beds: Sequence[Floats]  # music and effects, unrelated to each other


def main(bench: Bench) -> None:
    speech = bench.corpus.speech(bench.split)
    voices = [adults(speech, gender) for gender in ("female", "male")]
    sounds = bench.corpus.music(bench.split), bench.corpus.noises(bench.split)
    rng, folder = np.random.default_rng(0), bench.folder("reading")
    right, doubted = Counter[str](), Counter[str]()
    for level in BACKGROUNDS:
        stems = _stems(
            voices, [gain(level) * soundscape(LENGTH, *sounds, rng) for _ in range(4)], rng
        )
        for name, expected, streams in _packings(stems, rng):
            written = [TrackToWrite(np.array(signals), "pcm_s16le") for signals in streams]
            tracks = find_tracks(write_film(folder / "film.mov", written)).tracks
            found = [layout_name(t.speakers) for t in tracks if not t.is_alternative]
            right[name] += found == expected.split()
            doubted[name] += len(found) < len(tracks)
        film = stems.women + stems.men + stems.beds[0]
        ducked = film * np.where(_near(stems.narrator), 0.4, 1)
        for name, first, original in (
            ("Audio description first", ducked + stems.narrator, 1),
            ("A dub first", stems.dub + stems.beds[0], 0),
            ("A mix with quieter music first", film - 0.7 * stems.beds[0], 0),
        ):
            written = [TrackToWrite(sound, "mp2", 48_000) for sound in (first, film)]
            result = analyse(write_film(folder / "film.mkv", written))
            right[name] += result.original == original
            doubted[name] += bool(result.rivals)
    rows = ([name, str(count), str(doubted[name])] for name, count in right.items())
    bench.table(f"Of {len(BACKGROUNDS)} films", ["", "Read rightly", "Two readings kept"], rows)
    bench.target("Read rightly", right.total() / len(right) / len(BACKGROUNDS), ">=", 1, ".1%")


def _stems(pools: list[list[Recording]], beds: Sequence[Floats], rng: Generator) -> Stems:
    def talk(genders: list[int], mean_pause: float) -> tuple[list[Line], Floats]:
        clips = [pools[gender][rng.choice(len(pools[gender]))] for gender in genders]
        lines, sound = dialogue(clips, rng, mean_pause)
        return lines, np.resize(sound, LENGTH)

    lines, voices = talk([0, 1] * 15, 3)
    is_woman = np.zeros(LENGTH, bool)
    for line in lines[::2]:
        is_woman[to_samples(line.start) : to_samples(line.end)] = True
    return Stems(
        women=voices * is_woman,
        men=voices * ~is_woman,
        dub=talk([0, 1] * 15, 0.01)[1] * _near(voices),
        other=talk([1] * 30, 2)[1],
        narrator=talk([1] * 30, 0.01)[1] * ~_near(voices),
        interjections=_interjections(lines[::2], voices[~is_woman & _near(voices)]),
        beds=beds,
    )


def _interjections(lines: Sequence[Line], words: Floats) -> Floats:
    """0.7 s in every two, which is more than even a lively telephone call has."""
    sound, size = np.zeros(LENGTH, np.float32), to_samples(0.7)
    times = [t for line in lines for t in np.arange(line.start + 0.5, line.end - 0.5, 2)]
    starts = [start for start in map(to_samples, times) if start + size <= LENGTH]
    for start, word in zip(starts, np.resize(words, (len(starts), size)), strict=True):
        sound[start : start + size] = faded(word)
    return sound


def _near(voice: Floats) -> Mask:
    quarters = voice.reshape(-1, SAMPLE_RATE // 4).any(axis=1)
    return np.repeat(quarters, SAMPLE_RATE // 4)


def _packings(s: Stems, rng: Generator) -> Iterator[tuple[str, str, Sequence[Sequence[Floats]]]]:
    """A name, the right tracks, and each stream's signals."""
    voices, (bed, wide, back, rear) = s.women + s.men, s.beds
    film, silence = voices + bed, 0 * bed
    left, right = bed + 0.6 * wide, bed - 0.6 * wide
    pairs = {
        "a centred voice": [voices + left, voices + right],
        "unrelated music on each side": [voices + bed, voices + wide],
        "a panned voice": [voices + left, 0.25 * voices + right],
        "voices panned apart": [s.women + 0.3 * s.men + left, s.men + 0.3 * s.women + right],
        "a voice on each side": [s.women + left, s.men + right],
        "a call, with a speaker on each side": [s.women, s.men + s.interjections],
        "one voice on one side only": [voices + left, s.men + right],
        "out of phase": [voices + left, -voices - right],
        "spaced microphones": [reverberate(film, rng), np.roll(reverberate(film, rng), 50)],
    }
    for name, pair in pairs.items():
        yield f"Stereo: {name}", "stereo", [pair]
        yield f"Two streams: {name}", "stereo", [[side] for side in pair]
    for name, second in (("a dub", s.dub + bed), ("another programme", s.other + wide)):
        yield f"Dual mono: {name}", "mono mono", [[film, second]]
        yield f"Two mono tracks: {name}", "mono mono", [[film], [second]]
        leaky = [film + CROSSTALK * second, second + CROSSTALK * film]
        yield f"Dual mono with crosstalk: {name}", "mono mono", [leaky]
    stereo, dubbed = [voices + left, voices + right], [s.dub + left, s.dub + right]
    described = [side + s.narrator for side in stereo]
    yield "Two pairs in a stream: a dub", "stereo stereo", [stereo + dubbed]
    unrelated = [s.other + back, s.other + rear]
    yield "Two pairs in a stream: another programme", "stereo stereo", [stereo + unrelated]
    yield "Two pairs in a stream: description", "stereo stereo", [described + stereo]
    yield "Four streams: a dub", "stereo stereo", [[side] for side in stereo + dubbed]
    six = [left, right, voices + 0.3 * bed, silence, 0.4 * back, 0.4 * rear]
    spread = [left + 0.4 * voices, right + 0.4 * voices, *six[2:]]
    for name, signals, expected in (
        ("5.1", six, "5.1"),
        ("5.1, with dialogue in all fronts", spread, "5.1"),
        ("5.1 in film order", [six[n] for n in (0, 2, 1, 4, 5, 3)], "5.1"),
        ("5.0", six[:3] + six[4:], "5.0"),
        ("5.0, with dialogue in all fronts", spread[:3] + spread[4:], "5.0"),
        ("5.1 and a dub in stereo", six + dubbed, "5.1 stereo"),
        ("a dub in stereo and 5.1", dubbed + six, "stereo 5.1"),
        ("three stereo pairs", stereo + dubbed + unrelated, "stereo " * 3),
    ):
        yield f"One stream: {name}", expected, [signals]
        yield f"Mono streams: {name}", expected, [[side] for side in [*signals, silence, silence]]
