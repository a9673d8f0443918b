"""Whatever the damage, reading a file ends in sound or in a clear refusal."""

import numpy as np
import pytest

from ml.clock import SAMPLES_PER_FRAME
from ml.errors import InputError
from ml.media.decode import Decoder
from ml.media.excerpts import cut_sound
from ml.media.probe import probe
from ml.media.reading import read_tracks
from tests.ml.test_reading import men
from tests.sounds import scene
from tests.support.media_files import TrackToWrite, write_film

ROUNDS = 12


def damaged(whole, rng):
    data = np.frombuffer(whole, np.uint8).copy()
    start, stop = np.sort(rng.integers(len(data), size=2))
    match rng.integers(5):
        case 0:
            data = data[:stop]
        case 1:
            data = np.delete(data, slice(start, stop))
        case 2:
            data = np.concatenate([data[:stop], data[start:]])
        case 3:
            data[rng.integers(len(data), size=60)] = rng.integers(256, size=60)
        case _:
            data[rng.integers(1500, size=6) * rng.choice([1, -1])] = rng.integers(256, size=6)
    return data.tobytes()


def loud_frames(samples):
    """A quick stand-in for the model, which has no part in how a file is parsed."""
    return np.abs(samples).reshape(-1, SAMPLES_PER_FRAME).max(axis=1) > 0.02


@pytest.mark.parametrize(
    ("name", "codec", "streams", "options"),
    [
        ("f.ts", "mp2", 2, {}),
        ("f.vob", "ac3", 2, {}),
        ("f.mov", "pcm_s16le", 3, {}),
        ("f.mxf", "pcm_s16le", 2, {}),
        ("f.mkv", "ac3", 2, {"live": "1"}),
        ("f.mp4", "aac", 1, {"movflags": "empty_moov", "frag_duration": "500000"}),
        ("f.ogg", "libopus", 1, {}),
        ("f.caf", "pcm_s16le", 1, {}),
        ("f.w64", "pcm_s16le", 1, {}),
        ("f.wma", "wmav2", 1, {}),
        ("f.aac", "aac", 1, {}),
        ("f.mp3", "mp3", 1, {}),
    ],
)
def test_seeded_damage(name, codec, streams, options, tmp_path):
    sides = np.stack([scene(), men()])[:, 48_000:112_000]
    video = "mpeg2video" if name in ("f.ts", "f.vob", "f.mxf") else ""
    film = write_film(
        tmp_path / name, [TrackToWrite(sides, codec, 48_000)] * streams, video, **options
    )
    whole, rng, read = film.read_bytes(), np.random.default_rng(0), 0
    for _ in range(ROUNDS):
        film.write_bytes(damaged(whole, rng))
        try:
            reading = read_tracks(film, probe(film), loud_frames)
            spans = {reading.tracks[-1].index: [(1, 2)]}
            for _, samples in Decoder(film, reading.info, reading.tracks, spans=spans):
                assert np.isfinite(samples).all()
            assert cut_sound(film, reading.tracks[0], 0.5, 1).startswith(b"RIFF")
        except InputError:
            continue
        read += 1
    assert read
