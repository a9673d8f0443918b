"""The same soundtrack gives the same result however it is packed."""

import shutil
import subprocess

import numpy as np
import pytest

from ml.pipeline import analyse
from tests.sounds import scene, surround
from tests.support.media_files import TrackToWrite, write_film

PACKINGS = [  # file, video codec, audio codec, speakers
    ("film.mkv", "mpeg4", "flac", 1),
    ("film.mkv", "mpeg4", "dts", 6),
    ("film.mkv", "", "truehd", 2),
    ("film.mkv", "", "eac3", 6),
    ("film.mkv", "", "flac", 8),
    ("film.mkv", "", "pcm_s24le", 6),
    ("film.mp4", "mpeg4", "aac", 2),
    ("film.mov", "mpeg4", "pcm_s16be", 2),
    ("film.avi", "mpeg4", "mp3", 2),
    ("film.ts", "mpeg2video", "mp2", 2),
    ("film.m2ts", "mpeg2video", "ac3", 6),
    ("film.vob", "mpeg2video", "ac3", 6),
    ("film.webm", "", "libopus", 2),
    ("film.mxf", "mpeg2video", "pcm_s24le", 6),
    ("film.wav", "", "pcm_u8", 1),
    ("film.wav", "", "pcm_f32le", 8),
    ("film.mp3", "", "mp3", 2),
    ("film.aac", "", "aac", 1),
]


@pytest.mark.parametrize(("name", "video", "codec", "speakers"), PACKINGS)
def test_share_and_times_do_not_depend_on_the_packing(
    name, video, codec, speakers, tmp_path, sample_result
):
    signals = np.stack([scene()] * speakers)
    if speakers > 2:
        signals = np.pad(surround(centre=scene()), ((0, speakers - 6), (0, 0)))
    if codec in ("dts", "truehd"):  # PyAV decodes these, but has no encoder for them
        if not shutil.which("ffmpeg"):
            pytest.skip("ffmpeg is not installed")
        write_film(tmp_path / "in.mkv", [TrackToWrite(signals, "pcm_s16le", 48_000)], video)
        command = f"ffmpeg -v error -i in.mkv -c:v copy -c:a {codec} -strict experimental {name}"
        subprocess.run(command.split(), cwd=tmp_path, check=True)
    else:
        write_film(tmp_path / name, [TrackToWrite(signals, codec, 48_000)], video)

    result = analyse(tmp_path / name)

    assert result.warnings == []
    assert result.totals.female_share == pytest.approx(sample_result.totals.female_share, abs=0.01)
    assert [s.label for s in result.segments] == [s.label for s in sample_result.segments]
    times, expected = ([(s.start, s.end) for s in r.segments] for r in (result, sample_result))
    assert np.abs(np.array(times) - expected).max() <= 0.1
    assert len(result.channels) == (2 if speakers > 2 else 1)
