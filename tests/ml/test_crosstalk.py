"""One programme's faint copy in another is not counted as speech."""

import numpy as np
import pytest

from ml.media.crosstalk import BANDS, LeakFilter, with_leaks
from ml.media.tracks import Leak, Source, Track
from ml.pipeline import analyse
from tests.ml.test_reading import bed, men, pcm, write
from tests.sounds import noise, scene
from tests.support.media_files import TrackToWrite

SIDES = [Source(0, 0), Source(0, 1)]
LANGUAGES = ("eng", "fra")


def leaky(leak):
    return np.array([scene() + leak(men()), men() + leak(scene())])


def faint(sound):
    return 10 ** (-30 / 20) * sound


@pytest.mark.parametrize(
    ("name", "streams"),
    [
        ("air.ts", lambda: [TrackToWrite(leaky(faint), "mp2", 48_000)]),
        ("loud.wav", lambda: [pcm(leaky(lambda sound: -0.1 * sound))]),
        ("treble.wav", lambda: [pcm(leaky(lambda sound: 0.1 * np.diff(sound, prepend=0)))]),
        ("late.wav", lambda: [pcm(leaky(lambda sound: faint(np.roll(sound, 16))))]),
        ("pairs.mxf", lambda: [pcm(np.repeat(leaky(faint), 2, axis=0))]),
        ("tagged.mov", lambda: [pcm(leaky(faint)[n], language=LANGUAGES[n]) for n in (0, 1)]),
    ],
)
def test_crosstalk_changes_no_figure(name, streams, tmp_path, sample_result):
    result, clean = analyse(write(tmp_path / name, *streams()), voices=False), sample_result
    assert "read as 2" in result.reading
    assert result.totals.female_share == pytest.approx(clean.totals.female_share, abs=0.015)
    ours, theirs = (sum(s.end - s.start for s in own.segments) for own in (result, clean))
    assert ours == pytest.approx(theirs, abs=0.8)


@pytest.mark.parametrize(
    "signals",
    [
        lambda: [scene(), men()],
        lambda: [scene() + bed(1), men() + bed(1)],
        lambda: [0.1 * scene(), scene()],
        lambda: [scene(), 0 * scene()],
    ],
    ids=["unrelated", "shared music", "a quieter copy", "silence"],
)
def test_clean_tracks_are_left_alone(signals):
    tracks = [Track(n, speakers=("FC",), sources=(side,)) for n, side in enumerate(SIDES)]
    excerpts = np.array(signals())[:, None, :576_000]
    assert [track.leaks for track in with_leaks(tracks, SIDES, excerpts)] == [(), ()]


@pytest.mark.parametrize("seed", range(5))
def test_the_filter_keeps_a_signals_own_sound_however_it_is_cut_up(seed):
    rng = np.random.default_rng(seed)
    own = noise(rng.integers(5000, 20_000), 0.1, seed)
    leak_filter = LeakFilter([Leak(SIDES[1], SIDES[0], (1e-3,) * BANDS)], SIDES)
    blocks = np.split(np.stack([own, 0 * own]), np.sort(rng.integers(len(own), size=12)), axis=1)
    cleaned = [leak_filter.clean(block, last=block is blocks[-1])[0] for block in blocks]
    assert np.concatenate(cleaned) == pytest.approx(own, abs=1e-5)
