"""What a system might have found in a film that does not exist. The later stages are real."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from ml.channels import Mix
from ml.clock import FRAME_RATE, to_frames
from ml.media.streams import Coverage
from ml.media.tracks import Track
from ml.pipeline import Detection
from ml.speech.detection import TrackFrames
from ml.speech.frames import Frames
from ml.speech.system import DEFAULT
from ml.voices.embeddings import SIZE, Embeddings

SYSTEM = "invented"
CAST = 9


def detection(rng: Generator, womens_chance: float) -> Detection:
    length = to_frames(60 * rng.uniform(10, 16))
    is_woman = rng.random(CAST) < womens_chance
    starts, stops, speakers = np.array(list(_lines(rng, length))).T
    frames = Frames.silent(length)
    frames.speech[:] = -6
    for start, stop, speaker in zip(starts, stops, speakers, strict=True):
        frames.speech[start:stop] = 7
        frames.female[start:stop] = rng.uniform(2, 8) * (1 if is_woman[speaker] else -1)
    vectors = rng.normal(0, 25, (CAST, SIZE))[speakers] + rng.normal(0, 12, (len(starts), SIZE))
    steps = vectors.clip(-127, 127).astype(np.int8)
    track = Track(0, "pcm_s16le", 48_000, ("FC",), "en")
    return Detection(
        tracks=[
            TrackFrames(track, Coverage(end=length / FRAME_RATE), {Mix.MONO: frames.rounded()})
        ],
        segmenter=DEFAULT.segmenter,
        frames_identity=SYSTEM,
        declared_duration=None,
        is_part=False,
        embeddings=Embeddings(0, np.column_stack([starts, stops]), steps, SYSTEM),
        why_no_embeddings="",
    )


def _lines(rng: Generator, length: int) -> Iterator[tuple[int, int, int]]:
    """Conversations between two, of whom the leads are the likeliest. Times are in frames."""
    chances, now = 1 / np.arange(1, CAST + 1), 0
    while True:
        pair = rng.choice(CAST, 2, replace=False, p=chances / chances.sum())
        now += to_frames(rng.uniform(10, 30))
        for turn in range(rng.integers(4, 16)):
            stop = now + to_frames(rng.uniform(1, 4.5))
            if stop >= length:
                return
            yield now, stop, pair[turn % 2]
            now = stop + to_frames(rng.uniform(0.5, 1.2))
