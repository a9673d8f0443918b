"""Voices are taken from the sound that was decoded for the speech model."""

import resource
from contextlib import closing

import numpy as np
import pytest

from ml.channels import Channel, Mix
from ml.clock import to_samples
from ml.media import spans
from ml.media.kept import KeptSound
from ml.media.tracks import FIRST_STREAM
from ml.pipeline import detect
from ml.speech.system import DEFAULT
from tests.sounds import scene, surround
from tests.support.media_files import TrackToWrite, write_film

MONO = Channel(0, Mix.MONO)


@pytest.mark.parametrize("signals", [scene, lambda: surround(scene())], ids=["mono", "5.1"])
def test_a_film_is_decoded_once(signals, tmp_path, monkeypatch):
    film = write_film(tmp_path / "film.flac", [TrackToWrite(signals())])
    with monkeypatch.context() as patch:
        patch.delattr(spans, "Decoder")
        kept = detect(film, DEFAULT).embeddings
    monkeypatch.setattr(KeptSound, "add", lambda self, channel, samples: self.close())
    again = detect(film, DEFAULT).embeddings
    assert len(kept.vectors) > 5
    assert (kept.vectors * again.vectors).sum(axis=1).min() > 0.99


@pytest.mark.parametrize("room", [100_000, resource.RLIM_INFINITY], ids=["no room", "room"])
def test_the_sound_is_the_same_whether_or_not_there_is_room_to_keep_it(room, tmp_path):
    film = write_film(tmp_path / "film.wav", [TrackToWrite(scene(), "pcm_f32le")])
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    with closing(KeptSound(film, MONO, tmp_path)) as kept:
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, limits[1]))
        try:
            for block in np.array_split(scene(), 50):
                kept.add(MONO, block)
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        assert (kept.channel is None) == (room == 100_000)
        assert list(tmp_path.iterdir()) == [film]
        line, past_the_end = spans.read_spans(kept, FIRST_STREAM, [(3, 5), (39, 45)])
    assert line == pytest.approx(scene()[to_samples(3) : to_samples(5)], abs=1e-4)
    assert len(past_the_end) == to_samples(6)
    assert not past_the_end[to_samples(2) :].any()
