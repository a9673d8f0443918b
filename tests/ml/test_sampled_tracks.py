"""Of a long film's other tracks, only samples and the original's doubts are heard."""

import numpy as np
import pytest

from ml.clock import to_samples
from ml.fusion import anchored, needs
from ml.fusion.roles import Role
from ml.fusion.settings import FusionSettings, Method
from ml.media.decode import read_mono
from ml.media.spans import read_spans
from ml.media.tracks import FIRST_STREAM
from ml.pipeline import analyse, conclude, detect
from ml.speech.frames import Frames
from ml.speech.system import DEFAULT
from tests.ml.test_tracks import commentary, dub, roles
from tests.sounds import described, noise, scene
from tests.support.media_files import TrackToWrite, write_film

EVERY_CHANNEL = FusionSettings(every_channel=True)


@pytest.fixture(autouse=True)
def two_minutes_are_long(monkeypatch):
    monkeypatch.setattr(needs, "SHORT_FILM", 60)
    monkeypatch.setattr(needs, "SAMPLES", 9)
    monkeypatch.setattr(needs, "SAMPLE_SECONDS", 6)


def film_of(tmp_path, *sounds):
    """Three reels, with pauses of unequal lengths between them, so that one offset alone fits."""
    pauses = [noise(to_samples(seconds), 0.003) for seconds in (3, 11)]
    reels = [np.concatenate([s, pauses[0], s, pauses[1], s]) for s in sounds]
    return write_film(tmp_path / "film.mkv", [TrackToWrite(sound) for sound in reels])


def heard_shares(detection):
    return [own.frames["mono"].heard.mean() for own in detection.tracks]


def test_samples_place_and_classify_each_track(tmp_path):
    detection = detect(film_of(tmp_path, scene(), dub(late=1.6), commentary()), DEFAULT)
    first, *others = heard_shares(detection)
    assert first == 1
    assert max(others) < 0.6
    result = conclude(detection, FusionSettings())
    assert roles(result)[:2] == [Role.ORIGINAL, Role.DUB]
    assert not result.channels[2].used
    assert result.channels[1].offset == pytest.approx(1.6, abs=0.1)
    assert result.channels[1].agreement > 0.8
    assert result.channels[1].totals is None
    assert result.warnings == []

    assert detection.serves(FusionSettings(exclude=[1], excluded_spans=[(0, 9)]))
    for other in (FusionSettings(Method.ALL_MONO), FusionSettings(original=1), EVERY_CHANNEL):
        assert not detection.serves(other)


def test_a_dub_is_heard_wherever_the_original_is_in_doubt(tmp_path, monkeypatch):
    film = film_of(tmp_path, scene(), dub(late=-2))
    confidences = [segment.confidence for segment in analyse(film, track=0).segments]
    monkeypatch.setattr(anchored, "SETTLED", np.quantile(confidences, 0.25))
    detection = detect(film, DEFAULT)
    placed = detection.combiner(FusionSettings()).frames
    original, dubbed = placed.values()
    doubts = anchored.in_doubt(original, DEFAULT.segmenter)
    assert doubts.any()
    assert dubbed.heard[doubts].all()
    assert not dubbed.heard.all()
    assert (Frames.from_bytes(dubbed.to_bytes()).heard == dubbed.heard).all()
    share = analyse(film, settings=EVERY_CHANNEL).totals.female_share
    assert conclude(detection, FusionSettings()).totals.female_share == pytest.approx(
        share, abs=0.002
    )


def test_a_track_that_turns_out_to_be_the_original_is_heard_whole(tmp_path):
    detection = detect(film_of(tmp_path, described(), scene()), DEFAULT)
    assert heard_shares(detection) == [1, 1]
    assert conclude(detection, FusionSettings()).original == 1


@pytest.mark.parametrize(
    ("name", "codec"), [("f.mkv", "ac3"), ("f.mkv", "aac"), ("f.ts", "mp2"), ("f.mp3", "mp3")]
)
def test_skipping_shifts_nothing(name, codec, tmp_path):
    film = write_film(tmp_path / name, [TrackToWrite(scene(), codec, 44_100)])
    whole, spans = read_mono(film), [(3, 5), (23.5, 25), (33, 35)]
    for (start, end), samples in zip(spans, read_spans(film, FIRST_STREAM, spans), strict=True):
        expected = whole[to_samples(start) : to_samples(end)]
        lags = range(-32, 33)  # containers round timestamps to a millisecond
        assert max(np.corrcoef(np.roll(samples, n), expected)[0, 1] for n in lags) > 0.9
