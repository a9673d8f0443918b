"""Files as users really have them."""

import av
import numpy as np
import pytest

from ml.clock import to_samples
from ml.errors import InputError
from ml.media.decode import read_mono
from ml.media.probe import probe
from ml.pipeline import analyse
from ml.scoring.confusion import Confusion
from ml.segments import Segment
from ml.timeline import without
from tests.sounds import TRUTH, noise, scene, silence, surround
from tests.support.media_files import TrackToWrite, write_film
from tests.support.scene import SAMPLE

LENGTH = len(scene()) / 16_000


def error_of(result, truth=TRUTH, later_by=0):
    moved = [Segment(s.start + later_by, s.end + later_by, s.label) for s in truth]
    return Confusion.of(moved, result.segments, (0, 999), collar=0.3).identification_error


def cut_in_half(path):
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    return path


@pytest.mark.parametrize(
    "mix",
    [
        pytest.param(lambda x: np.stack([x, -x]), id="out of phase"),
        pytest.param(lambda x: np.stack([x, -0.6 * x]), id="out of phase and off centre"),
        pytest.param(lambda x: np.stack([0 * x, x]), id="on one side"),
        pytest.param(lambda x: surround(left=x, right=-x), id="padded and out of phase"),
        pytest.param(lambda x: x / 1000, id="very quiet"),
        pytest.param(lambda x: np.clip(30 * x, -1, 1), id="clipped"),
    ],
)
def test_odd_mixes(mix, tmp_path):
    film = write_film(tmp_path / "film.mkv", [TrackToWrite(mix(scene()), "pcm_f32le")])
    assert error_of(analyse(film)) < 0.03


@pytest.mark.parametrize(
    ("centre", "reason"),
    [(0, "is silent"), (noise(len(scene()), 0.02), "does not carry the dialogue")],
    ids=["stereo padded out", "effects alone"],
)
def test_a_centre_without_the_dialogue_is_left_out(centre, reason, tmp_path):
    result = analyse(
        write_film(tmp_path / "f.mkv", [TrackToWrite(surround(centre, scene(), scene()))])
    )
    assert [(c.channel.mix, c.used) for c in result.channels] == [("mono", True), ("centre", False)]
    assert reason in result.channels[1].reason
    assert error_of(result) < 0.03


def test_a_line_from_off_screen_is_not_lost_to_the_centre(tmp_path):
    off_screen = np.zeros_like(scene())
    line = slice(to_samples(TRUTH[1].start - 0.1), to_samples(TRUTH[1].end + 0.1))
    off_screen[line] = scene()[line]
    centre = scene() - off_screen + noise(len(scene()), 0.002)
    result = analyse(write_film(tmp_path / "f.mkv", [TrackToWrite(surround(centre, off_screen))]))
    assert all(channel.used for channel in result.channels)
    assert error_of(result) < 0.03


def test_a_track_that_starts_late_keeps_the_films_clock(tmp_path):
    result = analyse(write_film(tmp_path / "f.mkv", [TrackToWrite(scene(), start=5)], "mpeg4"))
    assert error_of(result, later_by=5) < 0.03
    assert result.warnings == ["The audio starts late: the first 5.0 s have none."]


def test_a_gap_shifts_nothing_and_is_reported(tmp_path):
    track = TrackToWrite(scene(), "ac3", 48_000, gap=(16, 20))
    result = analyse(write_film(tmp_path / "f.mkv", [track]))
    assert error_of(result, without(TRUTH, [(16, 20)])) < 0.03
    assert result.warnings == ["The audio has gaps: 4.0 s are missing."]
    assert not result.cut_short


def test_layout_rate_and_clock_change_mid_stream(tmp_path):
    cut = to_samples(20.5)
    parts = [
        TrackToWrite(np.stack([scene()[:cut]] * 2), "ac3", 44_100),
        TrackToWrite(surround(scene()[cut:]), "ac3", 48_000),
    ]
    film = tmp_path / "film.ts"
    film.write_bytes(b"".join(write_film(tmp_path / "part.ts", [p]).read_bytes() for p in parts))
    result = analyse(film)
    assert error_of(result) < 0.03
    assert result.duration == pytest.approx(LENGTH, abs=0.15)


def rewritten(tmp_path, change):
    """An AC-3 film, with `change(number, packet)` applied to its packets."""
    source = write_film(tmp_path / "whole.mkv", [TrackToWrite(scene(), "ac3", 48_000)])
    with av.open(source) as whole, av.open(tmp_path / "changed.mkv", "w") as changed:
        stream = changed.add_stream_from_template(whole.streams[0])
        for number, packet in enumerate(p for p in whole.demux() if p.size):
            change(number, packet)
            packet.stream = stream
            changed.mux(packet)
    return tmp_path / "changed.mkv"


def test_damaged_packets_are_skipped_and_reported(tmp_path):
    def damage(number, packet):
        if 620 <= number < 660:  # in a pause
            packet.update(bytes(packet.size))

    result = analyse(rewritten(tmp_path, damage))
    assert error_of(result) < 0.03
    (warning,) = result.warnings
    assert "damaged" in warning
    assert "1.3 s are missing" in warning


def test_one_wrong_timestamp_shifts_nothing(tmp_path):
    def misdate(number, packet):
        packet.pts += 9000 * (number == 300)

    result = analyse(rewritten(tmp_path, misdate))
    assert (result.warnings, error_of(result) < 0.03) == ([], True)


@pytest.mark.parametrize(
    ("name", "codec", "video"),
    [
        ("f.mkv", "ac3", "mpeg4"),
        ("f.avi", "ac3", "mpeg4"),
        ("f.mxf", "pcm_s16le", "mpeg2video"),
        ("f.wav", "pcm_s16le", ""),
        ("f.aiff", "pcm_s16be", ""),
        ("f.flac", "flac", ""),
        ("f.mp3", "mp3", ""),
    ],
)
def test_half_a_film_never_passes_as_whole(name, codec, video, tmp_path):
    film = write_film(tmp_path / name, [TrackToWrite(scene(), codec, 48_000)], video)
    result = analyse(cut_in_half(film))
    assert result.cut_short
    assert "cut short" in result.warnings[0]
    assert " of 0:40, so " in result.warnings[0]


@pytest.mark.parametrize(
    ("name", "codec"),
    [("f.mkv", "ac3"), ("f.mp4", "aac"), ("f.ts", "ac3"), ("f.avi", "ac3"), ("f.flac", "flac")],
)
def test_a_film_with_a_hole_in_its_file_never_passes_as_whole(name, codec, tmp_path):
    film = write_film(tmp_path / name, [TrackToWrite(scene(), codec, 48_000)])
    whole = film.read_bytes()
    third = len(whole) // 3
    film.write_bytes(whole[:third] + bytes(third) + whole[2 * third :])
    result = analyse(film)
    assert result.cut_short
    assert result.warnings


def test_half_an_mp4(tmp_path):
    index_first = tmp_path / "first.mp4"
    index_first.write_bytes(SAMPLE.read_bytes())
    assert analyse(cut_in_half(index_first)).cut_short
    index_last = write_film(tmp_path / "last.mp4", [TrackToWrite(scene(), "aac")])
    with pytest.raises(InputError, match="cut short"):
        analyse(cut_in_half(index_last))


def test_long_digital_silence_is_reported_and_shifts_nothing(tmp_path):
    film = write_film(tmp_path / "f.flac", [TrackToWrite(np.concatenate([silence(90), scene()]))])
    result = analyse(film)
    assert error_of(result, later_by=90) < 0.03
    assert "digitally silent for 1 min 30 s" in result.warnings[0]


@pytest.mark.parametrize("sound", [silence(20), noise(320_000, 0.1), silence(0.1)], ids=len)
def test_no_speech_gives_no_share(sound, tmp_path):
    result = analyse(write_film(tmp_path / "f.wav", [TrackToWrite(sound, "pcm_s16le")]))
    assert (result.segments, result.totals.female_share) == ([], None)


def test_a_playlist_cannot_open_its_neighbour(tmp_path):
    write_film(tmp_path / "private.wav", [TrackToWrite(scene(), "pcm_s16le")])
    (tmp_path / "film.mkv").write_text("ffconcat version 1.0\nfile private.wav\n")
    with pytest.raises(InputError, match="not a video or audio file"):
        analyse(tmp_path / "film.mkv")


def test_a_film_without_audio(tmp_path):
    with av.open(SAMPLE) as whole, av.open(tmp_path / "mute.mkv", "w") as mute:
        stream = mute.add_stream_from_template(whole.streams.video[0])
        for packet in (p for p in whole.demux(video=0) if p.size):
            packet.stream = stream
            mute.mux(packet)
    with pytest.raises(InputError, match="no audio track"):
        analyse(tmp_path / "mute.mkv")


def test_a_latin_1_tag(tmp_path):
    film = write_film(tmp_path / "f.mkv", [TrackToWrite(scene(), title="VF fran_aise")])
    film.write_bytes(film.read_bytes().replace(b"fran_aise", "française".encode("latin-1")))
    assert probe(film).streams[0].title == "VF française"


def test_languages_are_standardised(tmp_path):
    tracks = [TrackToWrite(silence(1), language=tag) for tag in ("", "und", "fre", "deu", "??")]
    info = probe(write_film(tmp_path / "f.mkv", tracks))
    assert [track.language for track in info.streams] == ["", "", "fr", "de", ""]


def test_cover_art_is_not_a_picture(tmp_path):
    with av.open(tmp_path / "f.mp3", "w") as output:
        sound = output.add_stream("mp3", 16_000, layout="mono")
        cover = output.add_stream("png", width=16, height=16, pix_fmt="rgb24")
        output.mux(cover.encode(av.VideoFrame(16, 16, "rgb24")) + cover.encode(None))
        frame = av.AudioFrame.from_ndarray(scene()[None], "flt", "mono")
        frame.sample_rate = 16_000
        output.mux(sound.encode(frame) + sound.encode(None))
    with av.open(tmp_path / "f.mp3") as written:
        assert len(written.streams.video) == 1
    assert probe(tmp_path / "f.mp3").video_codec == ""
    assert error_of(analyse(tmp_path / "f.mp3")) < 0.03


@pytest.mark.parametrize("name", ["f.mkv", "f.ts", "f.avi", "f.mp4"])
def test_random_damage_gives_audio_or_a_clear_error(name, tmp_path):
    track = TrackToWrite(scene()[:64_000], "ac3", 48_000)
    whole = np.frombuffer(write_film(tmp_path / name, [track], "mpeg2video").read_bytes(), np.uint8)
    rng = np.random.default_rng(0)
    decoded = 0
    for _ in range(25):
        damaged = whole.copy()
        damaged[rng.integers(len(whole), size=60)] = rng.integers(256, size=60)
        (tmp_path / name).write_bytes(damaged.tobytes())
        try:
            assert np.isfinite(read_mono(tmp_path / name)).all()
        except InputError:
            continue
        decoded += 1
    assert decoded
