"""Which tracks are used, on real files with the real model."""

import numpy as np
import pytest

from ml.clock import to_samples
from ml.errors import InputError
from ml.fusion.anchored import anchored
from ml.fusion.roles import Role, ranked, tagged_role
from ml.fusion.settings import FusionSettings, Method
from ml.media.tracks import Track
from ml.pipeline import analyse, conclude, detect
from ml.segments import Label
from ml.speech.frames import Frames
from ml.speech.segmenter import Segmenter
from ml.speech.system import DEFAULT
from tests.sounds import TRUE_SHARE, TRUTH, described, noise, scene, silence, surround, voice
from tests.support.media_files import TrackToWrite, write_film

F, M = Label.FEMALE, Label.MALE


def dub(seed=1, late=0.0, overrun=0.0, cast=None):
    """Other words in the same places, by the same voices unless `cast` says otherwise."""
    sound = noise(len(scene()), 0.003, seed)
    for number, line in enumerate(TRUTH):
        words = np.roll(
            voice((cast or {}).get(line.label, line.label)), 23_000 * (number + 5 * seed)
        )
        start, stop = to_samples(line.start), to_samples(line.end + overrun)
        sound[start:stop] = words[: stop - start]
    return np.roll(sound, to_samples(late))


def commentary():
    return np.resize(voice(F), len(scene()))


def roles(result):
    return [Role(channel.reason) for channel in result.channels]


def film_of(tmp_path, *tracks):
    written = [t if isinstance(t, TrackToWrite) else TrackToWrite(t) for t in tracks]
    return write_film(tmp_path / "film.mkv", written)


@pytest.mark.parametrize(
    ("extra", "role"),
    [
        (lambda: TrackToWrite(commentary(), flags=("comment",)), Role.COMMENTARY),
        (lambda: TrackToWrite(commentary(), title="Audiokommentar"), Role.COMMENTARY),
        (lambda: TrackToWrite(described(), flags=("visual_impaired",)), Role.DESCRIPTION),
        (commentary, Role.UNRELATED),
        (lambda: dub(cast={F: M}) + 0.1 * scene(), Role.VOICE_OVER),
        (lambda: TrackToWrite(scene(), "ac3", 48_000), Role.DUPLICATE),
        (lambda: noise(len(scene()), 0.05), Role.WORDLESS),
    ],
)
def test_tracks_that_are_left_out_change_nothing(extra, role, tmp_path):
    result = analyse(film_of(tmp_path, scene(), extra()), voices=False)
    assert roles(result) == [Role.ORIGINAL, role]
    assert result.segments == result.channels[0].segments


def test_untagged_audio_description_is_left_out(tmp_path):
    result = analyse(film_of(tmp_path, scene(), described()))
    assert [channel.used for channel in result.channels] == [True, False]


@pytest.mark.parametrize("late", [0, 1.6, -2])
def test_a_dub_votes_and_its_offset_is_corrected(late, tmp_path):
    result = analyse(film_of(tmp_path, scene(), dub(late=late)))
    assert roles(result) == [Role.ORIGINAL, Role.DUB]
    assert result.channels[1].offset == pytest.approx(late, abs=0.1)
    assert result.channels[1].agreement > 0.85


def test_long_winded_dubs_add_no_speaking_time(tmp_path):
    film = film_of(tmp_path, scene(), dub(1, overrun=0.3), dub(2, overrun=0.3))
    default = analyse(film)
    plain = analyse(film, settings=FusionSettings(Method.EVERYTHING))
    alone = default.original_totals.male_seconds
    assert default.totals.male_seconds == pytest.approx(alone, rel=0.03)
    assert plain.totals.male_seconds > 1.05 * alone


def test_dubs_do_not_overrule_a_sure_original(tmp_path):
    film = film_of(tmp_path, scene(), dub(1, cast={M: F}), dub(2, cast={M: F}))
    result = analyse(film, settings=FusionSettings(include=[1, 2]))
    assert all(channel.used for channel in result.channels)
    assert result.totals.female_share == pytest.approx(TRUE_SHARE, abs=0.02)


@pytest.mark.parametrize(
    ("dubs", "label"), [([9, 9], F), ([9], M), ([9, 0.2], M), ([9, -9], M), ([], M)]
)
def test_only_two_sure_dubs_outvote_a_doubtful_original(dubs, label):
    def line(female):
        return Frames.named(np.array([[6, female]] * 50), ("speech", "female"))

    (segment,) = anchored(line(-1.2), [line(f) for f in dubs], Segmenter(), alpha=0.4)
    assert segment.label is label


def test_an_untagged_commentary_in_first_place_is_not_the_original(tmp_path):
    result = analyse(film_of(tmp_path, commentary(), scene(), dub()))
    assert roles(result) == [Role.UNRELATED, Role.ORIGINAL, Role.DUB]


def test_a_track_without_dialogue_is_not_the_original(tmp_path):
    result = analyse(film_of(tmp_path, noise(len(scene()), 0.05), silence(40), scene()))
    assert result.original == 2
    assert "Track 2 is taken as the original" in result.warnings[0]
    assert result.totals.female_share == pytest.approx(TRUE_SHARE, abs=0.02)


def test_a_dub_that_breaks_off_is_reported_but_the_film_is_whole(tmp_path):
    result = analyse(film_of(tmp_path, scene(), dub()[: to_samples(30)]))
    assert not result.cut_short
    assert result.warnings[0].startswith("Track 1: The audio is cut short: it ends at 0:30 of 0:40")


def test_the_papers_combinations_and_the_users_choices(tmp_path):
    film = film_of(
        tmp_path, surround(scene(), back=noise(len(scene()), 0.01)), surround(dub()), dub(2)
    )
    detection = detect(film, DEFAULT)

    def used(**settings):
        result = conclude(detection, FusionSettings(**settings))
        assert result.totals.female_share == pytest.approx(TRUE_SHARE, abs=0.04)
        return " ".join(f"{c.channel.track}{c.channel.mix[0]}" for c in result.channels if c.used)

    assert used() == used(method=Method.EVERYTHING) == "0m 0c 1m 1c 2m"
    assert used(method=Method.ORIGINAL_MONO) == "0m"
    assert used(method=Method.ORIGINAL_CENTRE) == "0c"
    assert used(method=Method.ORIGINAL_BOTH) == "0m 0c"
    assert used(method=Method.ALL_MONO) == "0m 1m 2m"
    assert used(method=Method.ALL_CENTRES) == "0c 1c 2m"
    assert used(exclude=[0]) == "1m 1c 2m"
    assert used(method=Method.ORIGINAL_MONO, original=2) == "2m"


def test_one_track_on_request(tmp_path):
    film = film_of(tmp_path, scene(), TrackToWrite(commentary(), flags=("comment",)))
    result = analyse(film, track=1)
    assert result.totals.female_share == 1
    assert result.warnings == ["The figures come from track 1. This track is marked as commentary."]
    with pytest.raises(InputError, match=r"no readable audio track 2\. The file has: 0, 1"):
        analyse(film, track=2)


@pytest.mark.parametrize(
    ("titles", "role"),
    [
        (
            "Director's Commentary|Commentaire audio|COMENTÁRIOS|Commento|Комментарии|Komentarz",
            Role.COMMENTARY,
        ),
        (
            "Audio Description|Audiodescripción|Hörfilm|English (AD)|Audiodeskrypcja|音声ガイド",
            Role.DESCRIPTION,
        ),
        ("Lektor PL|Voice-over|Одноголосый", Role.VOICE_OVER),
        ("|English 5.1|Surround|DTS-HD Master Audio|Français|Broadcast mix|Original", None),
    ],
)
def test_titles(titles, role):
    assert {tagged_role(Track(0, title=title)) for title in titles.split("|")} == {role}


@pytest.mark.parametrize(
    ("flags", "original"),
    [
        (["", ""], 0),
        (["", "default"], 1),
        (["default", "original"], 1),
        (["default dub", ""], 1),
        (["default comment", "", ""], 1),
    ],
)
def test_flags_then_order_choose_the_original(flags, original):
    tracks = [Track(index, flags=tuple(names.split())) for index, names in enumerate(flags)]
    assert ranked(tracks)[0].index == original
