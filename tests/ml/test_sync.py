import random

import pytest

from ml.formats.subtitles import read_subtitles
from ml.pipeline import analyse
from ml.scoring.sync import RATES, estimate_sync
from ml.segments import GENDERS


def random_speech(rng, seconds=3000):
    starts = [rng.uniform(0, seconds) for _ in range(seconds * 2 // 15)]
    return [(start, start + rng.uniform(0.5, 3)) for start in sorted(starts)]


@pytest.mark.parametrize("conversion", RATES)
def test_offset_and_frame_rate_are_found(conversion):
    rng = random.Random(conversion)
    speech, offset = random_speech(rng), rng.uniform(-30, -1)
    cues = [tuple((time - offset) / RATES[conversion] for time in span) for span in speech[::2]]
    sync = estimate_sync(cues, speech)
    assert (sync.conversion, sync.is_needed) == (conversion, True)
    assert sync.offset == pytest.approx(offset, abs=0.1)


@pytest.mark.parametrize("seconds", [60, 180, 900])
def test_another_films_subtitles_are_not_moved_and_nor_are_its_own(seconds):
    rng = random.Random(seconds)
    for _ in range(20):
        speech = random_speech(rng, seconds)
        own = [(start + rng.gauss(0, 0.25), end + rng.random()) for start, end in speech]
        assert not estimate_sync(random_speech(rng, seconds), speech).is_needed
        assert not estimate_sync(own, speech).is_needed


def open_film(corpus, name):
    folder = corpus / "audio" / "films" / name
    speech = [(s.start, s.end) for s in analyse(folder / "film.mka").segments if s.label in GENDERS]
    return [cue[:2] for cue in read_subtitles((folder / "film.en.vtt").read_bytes())], speech


def test_a_short_films_own_subtitles_are_left_alone(corpus):
    assert not estimate_sync(*open_film(corpus, "tears-of-steel-opening")).is_needed


def test_sintels_subtitles_are_put_back(corpus):
    cues, speech = open_film(corpus, "sintel")
    spoilt = [tuple(time * 25 / 23.976 + 7 for time in cue) for cue in cues]
    unchanged, repaired = estimate_sync(cues, speech), estimate_sync(spoilt, speech)
    assert (unchanged.is_reliable, unchanged.is_needed) == (True, False)
    assert [repaired.moved(start) for start, _ in spoilt] == pytest.approx(
        [start for start, _ in cues], abs=0.3
    )
