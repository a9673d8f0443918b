"""Streams become the tracks that a listener would name."""

from dataclasses import replace

import numpy as np
import pytest

from ml.clock import to_samples
from ml.formats.summary import summary
from ml.fusion.settings import FusionSettings
from ml.media.decode import Decoder
from ml.media.layouts import Layout
from ml.media.probe import probe
from ml.media.tracks import layout_name
from ml.pipeline import analyse
from ml.segments import Label
from ml.speech import detection
from ml.speech.detection import find_tracks
from tests.sounds import TRUTH, described, noise, scene, voice
from tests.support.media_files import TrackToWrite, write_film

LENGTH = len(scene())
SILENCE = 0 * scene()


@pytest.fixture
def as_the_scene(sample_result):
    return pytest.approx(sample_result.totals.female_share, abs=0.015)


def men():
    return np.resize(voice(Label.MALE), LENGTH)


def lines_of(label):
    sound = SILENCE.copy()
    for line in (line for line in TRUTH if line.label == label):
        span = slice(to_samples(line.start - 0.1), to_samples(line.end + 0.1))
        sound[span] = scene()[span]
    return sound


def bed(seed):
    return noise(LENGTH, 0.004, seed)


def loudspeakers():
    """5.1, in which the women can also be heard from the left and the right."""
    echo = 0.3 * lines_of(Label.FEMALE)
    return [echo + bed(1), echo + bed(2), scene(), SILENCE, bed(3), bed(4)]


def without_bass():
    return [signal for signal in loudspeakers() if signal.any()]


def faint_fronts():
    return [0.2 * scene() + 2 * bed(1), 0.2 * scene() + 2 * bed(2), scene()]


def pcm(signals, **details):
    return TrackToWrite(np.array(signals), "pcm_s16le", 48_000, **details)


def write(path, *tracks):
    return write_film(path, tracks, "mpeg2video" if path.suffix == ".mxf" else "")


def layouts(path):
    tracks = find_tracks(path).tracks
    return " ".join(layout_name(t.speakers) for t in tracks if not t.is_alternative)


@pytest.mark.parametrize("name", ["master.mov", "master.mxf"])
def test_a_stream_for_each_loudspeaker_is_one_track(name, tmp_path, as_the_scene):
    result = analyse(write(tmp_path / name, *map(pcm, [*loudspeakers(), SILENCE, SILENCE])))
    assert summary(result)["reading"] == (
        "The file's 6 streams were read as one track (5.1). 2 silent streams were left out."
    )
    assert [str(c.channel) for c in result.channels] == ["track 0 mono", "track 0 centre"]
    assert (result.totals.female_share, result.warnings) == (as_the_scene, [])


@pytest.mark.parametrize("order", [(0, 1, 2, 3, 4), (0, 2, 1, 3, 4)], ids=["usual", "film"])
def test_five_unlabelled_streams_are_one_track(order, tmp_path, as_the_scene):
    result = analyse(write(tmp_path / "master.mxf", *(pcm(without_bass()[n]) for n in order)))
    assert result.reading == "The file's 5 streams were read as one track (5.0)."
    assert [channel.used for channel in result.channels] == [True, True]
    assert (result.totals.female_share, result.warnings) == (as_the_scene, [])


def test_labels_say_which_stream_is_the_centre(tmp_path):
    names = ("LFE", "SL", "SR", "FL", "FR", "FC")
    signals = [loudspeakers()[n] for n in (3, 4, 5, 0, 1, 2)]
    streams = [pcm(signal, layout=name) for signal, name in zip(signals, names, strict=True)]
    (track,) = find_tracks(write(tmp_path / "master.mov", *streams)).tracks
    assert track.speakers.index("FC") == 5


def test_the_sound_shows_film_order(tmp_path):
    signals = [bed(1), scene(), bed(2), bed(3), bed(4), SILENCE]
    (track,) = find_tracks(write(tmp_path / "master.mov", *map(pcm, signals))).tracks
    assert track.speakers.index("FC") == 1


@pytest.mark.parametrize(
    ("streams", "expected"),
    [
        (lambda: [scene() + bed(1), scene() + bed(2), SILENCE, SILENCE], "stereo"),
        (lambda: [scene(), scene(), men(), men()], "stereo stereo"),
        (lambda: [scene(), men()], "mono mono"),
        (lambda: [scene(), scene(), *loudspeakers()], "stereo 5.1"),
        (lambda: [loudspeakers()[n : n + 2] for n in (0, 2, 4)], "5.1"),
        (lambda: [[scene(), scene(), men(), men(), SILENCE, SILENCE]], "stereo stereo"),
        (lambda: [loudspeakers()], "5.1"),
        (lambda: [[scene(), scene(), *loudspeakers()]], "stereo 5.1"),
        (lambda: [*faint_fronts(), bed(5) / 9, bed(3), bed(4)], "5.1"),
        (faint_fronts, "3-channel"),
        (lambda: [0.7 * scene() + 5 * bed(n) for n in (1, 2)] + without_bass()[2:], "5.0"),
        (lambda: [scene() + bed(1)] * 2 + [2 * (scene() + bed(1))], "stereo mono"),
        (lambda: [*without_bass(), SILENCE, SILENCE, SILENCE], "5.0"),
        (lambda: [*without_bass(), scene(), scene()], "5.0 stereo"),
        (lambda: [men(), men(), *without_bass()], "stereo 5.0"),
        (lambda: [0.4 * scene() + bed(1)] * 2 + without_bass()[2:], "5.0"),
        (lambda: [men(), men(), scene(), bed(1), bed(2)], "stereo stereo mono"),
    ],
)
def test_masters(streams, expected, tmp_path):
    assert layouts(write(tmp_path / "master.mov", *map(pcm, streams()))) == expected


def test_streams_in_different_languages_are_never_merged(tmp_path):
    streams = [pcm(scene(), language=language) for language in ("eng", "fra")]
    assert layouts(write(tmp_path / "film.mov", *streams)) == "mono mono"


@pytest.mark.parametrize(
    ("name", "codec", "copies"), [("air.ts", "mp2", 1), ("master.mxf", "pcm_s16le", 2)]
)
def test_two_programmes_in_one_stream_are_two_tracks(name, codec, copies, tmp_path, as_the_scene):
    signals = np.repeat([scene() + bed(1), men() + bed(1)], copies, axis=0)
    result = analyse(write(tmp_path / name, TrackToWrite(signals, codec, 48_000)))
    kind = "mono" if copies == 1 else "stereo"
    assert result.reading == (
        f"The file's sound was read as 2 tracks ({kind}). Track 0 is the one measured."
    )
    assert result.totals.female_share == as_the_scene


@pytest.mark.parametrize(
    "sides",
    [
        lambda: [scene() + bed(1), 0.2 * scene() + bed(2)],
        lambda: [scene(), -scene()],
        lambda: [scene(), np.roll(scene(), 200)],
        lambda: [scene(), SILENCE],
        lambda: [lines_of(Label.FEMALE) + 3 * bed(1), lines_of(Label.MALE) + 3 * bed(1)],
    ],
    ids=["panned", "out of phase", "late on one side", "on one side", "a voice on each side"],
)
def test_real_stereo_stays_one_track(sides, tmp_path):
    (track,) = find_tracks(write(tmp_path / "film.wav", pcm(sides()))).tracks
    assert track.is_whole_stream


def test_a_listener_who_keeps_interjecting_is_no_second_programme(tmp_path):
    words = np.arange(LENGTH) % to_samples(2) < to_samples(0.6)
    call = [np.resize(voice(Label.FEMALE), LENGTH), men() * words]
    assert layouts(write(tmp_path / "call.wav", pcm(call))) == "stereo"
    assert layouts(write(tmp_path / "call.mov", *map(pcm, call))) == "stereo"


@pytest.mark.parametrize("copies", [1, 2])
def test_programmes_that_happen_to_speak_at_once_seldom_are_apart(copies, tmp_path):
    seconds = np.arange(LENGTH) / 16_000
    women = np.resize(voice(Label.FEMALE), LENGTH)
    signals = np.repeat([women * (seconds < 22), men() * (seconds > 16)], copies, axis=0)
    tracks = find_tracks(write(tmp_path / "film.wav", pcm(signals))).tracks
    found = [(len(track.speakers), track.is_alternative) for track in tracks]
    assert found == [(copies, False), (copies, False), (2 * copies, True)]


def test_plain_stereo_is_read_without_the_model(tmp_path, monkeypatch):
    monkeypatch.delattr(detection, "DEFAULT")
    assert layouts(write(tmp_path / "f.wav", pcm([scene() + bed(1), scene() + bed(2)]))) == "stereo"


@pytest.mark.parametrize("place", [0, 1])
def test_a_track_with_a_narrator_added_is_audio_description(place, tmp_path, as_the_scene):
    tracks = [TrackToWrite(scene(), "ac3", 48_000)]
    tracks.insert(place, TrackToWrite(described(), "mp2", 48_000, start=0.5))
    result = analyse(write(tmp_path / "film.mkv", *tracks))
    assert "audio description" in result.channels[place].reason
    assert (result.totals.female_share, result.rivals) == (as_the_scene, [])


def test_the_described_film_is_the_original_though_a_commentary_stands_before_it(tmp_path):
    tracks = map(TrackToWrite, (described(), men(), scene()))
    assert analyse(write(tmp_path / "film.mkv", *tracks)).original == 2


def test_a_copy_with_a_hole_does_not_make_the_film_a_description(tmp_path):
    copy = TrackToWrite(scene(), gap=(20, 34))
    assert analyse(write(tmp_path / "film.mkv", TrackToWrite(scene()), copy)).original == 0


@pytest.mark.parametrize(("name", "code"), [("air.ts", "qad"), ("air.ts", "nar"), ("f.mkv", "qad")])
def test_broadcasters_codes_mark_audio_description(name, code, tmp_path):
    first = TrackToWrite(men(), "mp2", 48_000, language=code)
    result = analyse(write(tmp_path / name, first, TrackToWrite(scene(), "mp2", 48_000)))
    assert result.channels[0].reason == "This track is marked as audio description."


@pytest.mark.parametrize(
    "descriptor",
    [b"\x0a\x04eng\x03", b"\x7f\x04\x06\x86\0\0"],
    ids=["ISO 639 audio type", "supplementary audio"],
)
def test_dvb_descriptors_mark_audio_description(descriptor, tmp_path):
    tracks = [
        TrackToWrite(s, "mp2", 48_000, language=n) for s, n in ((men(), "cym"), (scene(), ""))
    ]
    film = write(tmp_path / "air.ts", *tracks)
    stream = bytearray(film.read_bytes().replace(b"\x0a\x04cym\0", descriptor))
    for packet in range(0, len(stream), 188):
        if stream[packet + 1 : packet + 3] == b"\x50\0":  # the programme map
            end = packet + 4 + stream[packet + 7]
            stream[end : end + 4] = mpeg_checksum(stream[packet + 5 : end])
    film.write_bytes(stream)
    assert analyse(film).channels[0].reason == "This track is marked as audio description."


def mpeg_checksum(data):
    value = 0xFFFF_FFFF
    for byte in data:
        value ^= byte << 24
        for _ in range(8):
            value = (value << 1) ^ (0x1_04C1_1DB7 if value >> 31 else 0)
    return value.to_bytes(4)


@pytest.mark.parametrize("start", [0.8, 12])
def test_a_discs_streams_are_in_the_order_of_their_ids(start, tmp_path, as_the_scene):
    late, early = (TrackToWrite(sound, "ac3", 48_000) for sound in (scene(), men()))
    disc = write_film(tmp_path / "f.vob", [replace(late, start=start), early], "mpeg2video", "dvd")
    first, _ = find_tracks(disc).tracks
    assert (first.sources[0].stream, first.speakers) == (1, ("FC",))
    assert analyse(disc).totals.female_share == as_the_scene


def test_two_readings_with_different_shares_are_put_to_the_user(tmp_path, as_the_scene):
    film = write(tmp_path / "film.wav", pcm([described(), scene()]))
    result = analyse(film)
    assert result.reading == "The file's sound was read as one track (stereo)."
    assert len(summary(result)["channels"]) == 1
    assert result.rivals == [2]
    assert "Track 2 gives" in result.warnings[0]

    chosen = analyse(film, settings=FusionSettings(original=2))
    assert (chosen.totals.female_share, chosen.rivals, chosen.warnings) == (as_the_scene, [], [])


def test_an_original_with_a_fraction_of_another_tracks_speech_is_put_to_the_user(tmp_path):
    effects = scene() * (np.arange(LENGTH) < to_samples(TRUTH[0].start + 3)) + bed(1)
    result = analyse(write(tmp_path / "film.mkv", TrackToWrite(effects), TrackToWrite(men())))
    assert (result.original, result.rivals) == (0, [1])


def test_a_person_can_overrule_the_reading(tmp_path):
    film = write(tmp_path / "film.wav", pcm([scene(), men()]))
    result = analyse(film, settings=FusionSettings(layout=Layout.STORED))
    assert result.reading == "The file's sound was read as one track (stereo)."
    film = write(tmp_path / "film.mov", *map(pcm, [scene()] * 9))
    reading = find_tracks(film, layout=Layout.STEREO_SURROUND)
    assert [len(track.speakers) for track in reading.tracks] == [2, 6, 1]


def recording(path, cuts, clocks, ids=None, video=""):
    """The scene as a transport stream, each of whose parts has its own clock."""
    edges = [0, *map(to_samples, cuts), LENGTH]
    with path.open("wb") as file:
        for n, clock in enumerate(clocks):
            part = TrackToWrite(scene()[edges[n] : edges[n + 1]], "mp2", 48_000)
            options = {
                "output_ts_offset": str(clock),
                "mpegts_start_pid": str(ids[n] if ids else 256),
            }
            file.write(write_film(path.with_stem("part"), [part], video, **options).read_bytes())
    return path


@pytest.mark.parametrize("video", ["", "mpeg2video"])
@pytest.mark.parametrize(
    ("clocks", "ids"),
    [
        ((5000, 100), None),
        ((100, 5000), None),
        ((100, 150), None),
        ((100, 115), None),
        ((100, 127.5), None),
        ((100, 121.5), None),
        ((95_430, 95_450.5), None),  # the clock wraps
        ((0, 20.5), (256, 300)),
        ((700, 0), (300, 256)),
    ],
)
def test_a_recording_whose_clock_or_ids_change_loses_and_adds_nothing(
    clocks, ids, video, tmp_path, as_the_scene
):
    result = analyse(recording(tmp_path / "air.ts", [20.5], clocks, ids, video))
    assert result.duration == pytest.approx(LENGTH / 16_000, abs=0.2)
    assert (result.totals.female_share, result.warnings) == (as_the_scene, [])
    assert len(result.channels) == 1


def packets_in(film):
    size = 192 if film.suffix == ".m2ts" else 188
    return np.frombuffer(film.read_bytes(), np.uint8).reshape(-1, size).copy()


def missing_and_length(film):
    info = probe(film)
    decoder = Decoder(film, info, info.streams)
    length = sum(len(samples) for _, samples in decoder) / 16_000
    return decoder.coverage(info.streams[0]).missing, length


@pytest.mark.parametrize("video", ["", "mpeg2video"])
@pytest.mark.parametrize("name", ["air.ts", "disc.m2ts"])
def test_a_step_forward_with_every_packet_counted_adds_nothing(name, video, tmp_path):
    film = recording(tmp_path / name, [20.5], (100, 127.5), video=video)
    packets = packets_in(film)
    headers = packets[:, -188:-184]
    ids = (headers[:, 1] & 0x1F).astype(int) << 8 | headers[:, 2]
    for own in (ids == stream for stream in set(ids)):
        counters = np.cumsum(headers[own, 3] >> 4 & 1) % 16
        headers[own, 3] = headers[own, 3] & 0xF0 | counters
    film.write_bytes(packets.tobytes())
    assert missing_and_length(film) == pytest.approx((0, 40), abs=0.15)


@pytest.mark.parametrize("video", ["", "mpeg2video"])
@pytest.mark.parametrize("seed", range(6))
def test_lost_reception_keeps_its_time(seed, video, tmp_path):
    film = recording(tmp_path / "air.ts", [], [100], video=video)
    packets, rng = packets_in(film), np.random.default_rng(seed)
    start, seconds = rng.uniform(5, 25), rng.uniform(1, 8)
    lost = slice(*(round(time / 40 * len(packets)) for time in (start, start + seconds)))
    film.write_bytes(np.delete(packets, lost, axis=0).tobytes())
    missing, length = missing_and_length(film)
    assert (missing, length) == (pytest.approx(seconds, abs=0.8), pytest.approx(40, abs=0.15))


@pytest.mark.parametrize("container", ["mpegts", "dvd"])
def test_sound_that_pauses_while_the_picture_runs_on_keeps_its_time(container, tmp_path):
    track = TrackToWrite(scene(), "mp2", 48_000, gap=(16, 20))
    film = write_film(tmp_path / "film", [track], "mpeg2video", container)
    assert missing_and_length(film) == pytest.approx((4, 40), abs=0.15)


@pytest.mark.parametrize("video", ["", "mpeg2video"])
@pytest.mark.parametrize(("container", "codec"), [("vob", "ac3"), ("mpeg", "mp2")])
@pytest.mark.parametrize("step", [-6, 1.5, 4, 9, 40])
def test_a_discs_clock_may_jump_by_any_time(step, container, codec, video, tmp_path):
    film, cut = tmp_path / "disc.vob", to_samples(20.5)
    with film.open("wb") as file:
        for sound, clock in ((scene()[:cut], 100), (scene()[cut:], 120.5 + step)):
            track, options = TrackToWrite(sound, codec, 48_000), {"output_ts_offset": str(clock)}
            part = write_film(tmp_path / "part", [track], video, container, **options)
            file.write(part.read_bytes())
    assert missing_and_length(film) == pytest.approx((0, 40), abs=0.15)


@pytest.mark.parametrize("is_left_blank", [True, False])
@pytest.mark.parametrize("seed", range(4))
def test_a_discs_unreadable_sectors_keep_their_time(seed, is_left_blank, tmp_path):
    track = TrackToWrite(scene(), "ac3", 48_000, bit_rate=448_000)
    whole = write_film(tmp_path / "whole", [track], "mpeg2video", "dvd").read_bytes()
    sectors = np.frombuffer(whole, np.uint8).reshape(-1, 2048).copy()
    rng = np.random.default_rng(seed)
    start, seconds = rng.uniform(5, 25), rng.uniform(1, 8)
    lost = slice(*(round(time / 40 * len(sectors)) for time in (start, start + seconds)))
    sectors[lost] = 0
    film = tmp_path / "disc.vob"
    film.write_bytes((sectors if is_left_blank else np.delete(sectors, lost, axis=0)).tobytes())
    missing, length = missing_and_length(film)
    assert (missing, length) == (pytest.approx(seconds, abs=0.8), pytest.approx(40, abs=0.15))


def test_loudspeakers_may_change_their_names_midway(tmp_path):
    parts = [
        TrackToWrite(np.stack([scene()[: to_samples(3)]] * 4), "ac3", 48_000, layout=layout)
        for layout in ("quad(side)", "4.0")
    ]
    film = tmp_path / "air.ts"
    film.write_bytes(b"".join(write(tmp_path / "part.ts", part).read_bytes() for part in parts))
    assert missing_and_length(film) == pytest.approx((0, 6), abs=0.15)


@pytest.mark.parametrize("seed", range(12))
def test_one_sound_gives_one_share_however_it_is_wrapped(seed, tmp_path, as_the_scene):
    rng = np.random.default_rng(seed)
    suffix, codec = [
        (".mov", "pcm_s24le"),
        (".ts", "ac3"),
        (".mxf", "pcm_s16le"),
        (".mkv", "flac"),
        (".mp4", "aac"),
        (".ts", "mp2"),
    ][seed % 6]
    is_pcm = codec.startswith("pcm")
    mixes = [[scene()], [scene() + bed(1) / 4, rng.uniform(-1, 1) * scene()], loudspeakers()]
    signals = mixes[rng.integers(2 if codec == "mp2" else 3)]
    streams = [[signal] for signal in signals] if is_pcm and rng.random() < 0.7 else [signals]
    if rng.random() < 0.6:  # a second programme
        if len(streams) == 1 and (len(signals) == 1 or (is_pcm and len(signals) == 2)):
            streams = [signals + [men()] * len(signals)]
        else:
            streams.append([men()])
    start = 0 if suffix == ".mxf" else rng.uniform(0, 1.5)
    film = tmp_path / f"film{suffix}"
    cut = to_samples(20.5) if suffix == ".ts" else LENGTH
    with film.open("wb") as file:
        for part in filter(lambda part: part.start < LENGTH, (slice(0, cut), slice(cut, None))):
            tracks = [
                TrackToWrite(np.array(s)[:, part], codec, 48_000, start=start) for s in streams
            ]
            file.write(write(film.with_stem("part"), *tracks).read_bytes())
            start = rng.uniform(0, 9000)
    assert analyse(film).totals.female_share == as_the_scene


@pytest.mark.parametrize(
    ("name", "codec", "options"),
    [
        ("f.ogg", "libopus", {}),
        ("f.ts", "mp2", {}),
        ("f.m2ts", "ac3", {}),
        ("f.vob", "ac3", {}),
        ("f.mp4", "aac", {"movflags": "empty_moov", "frag_duration": "2000000"}),
        ("f.mkv", "ac3", {"live": "1"}),
        ("f.w64", "pcm_s16le", {}),
        ("f.wav", "pcm_s16le", {"rf64": "always"}),
        ("f.caf", "pcm_s16le", {}),
        ("f.au", "pcm_s16be", {}),
        ("f.wma", "wmav2", {}),
        ("f.flv", "aac", {}),
        ("f.wv", "wavpack", {}),
        ("f.ac3", "ac3", {}),
        ("f.aac", "aac", {}),
    ],
)
def test_a_file_is_cut_short_whenever_its_format_shows_it(name, codec, options, tmp_path):
    track = TrackToWrite(scene()[: to_samples(9)], codec, 48_000)
    film = write_film(tmp_path / name, [track], **options)
    assert not analyse(film).cut_short
    film.write_bytes(film.read_bytes()[: film.stat().st_size // 2 + 77])
    result = analyse(film)
    assert result.cut_short
    assert "cut short" in result.warnings[0]


@pytest.mark.parametrize(
    ("name", "codec"), [("f.flac", "flac"), ("f.aiff", "pcm_s16be"), ("f.wav", "pcm_s16le")]
)
def test_a_sound_file_that_lacks_only_a_little_is_cut_short(name, codec, tmp_path):
    film = write_film(tmp_path / name, [TrackToWrite(noise(to_samples(8), 0.1, 0), codec)])
    assert not analyse(film).cut_short
    film.write_bytes(film.read_bytes()[: round(0.8 * film.stat().st_size)])
    assert analyse(film).cut_short
