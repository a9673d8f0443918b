"""The film's page says how its file was read, and a manager can overrule that."""

import io
import wave
from dataclasses import asdict

import numpy as np
import pytest

from analysis.jobs import runner
from analysis.models import Analysis, Job, Movie, User
from ml.fusion import needs
from ml.fusion.settings import FusionSettings
from ml.media.layouts import Layout
from tests.intake.test_uploads import send
from tests.labelling import approved_set
from tests.ml.test_reading import loudspeakers, men, pcm, recording
from tests.ml.test_tracks import dub
from tests.sounds import TRUTH, described, scene
from tests.support.media_files import TrackToWrite, write_film

FORM = {"method": "anchored", "alpha": 0.4, "silence_confidence": 0}


@pytest.fixture
def upload(browser_client, run_jobs):
    def upload(path):
        send(browser_client, path.read_bytes(), name=path.name)
        run_jobs()
        return Movie.objects.latest("pk")

    return upload


@pytest.fixture
def post(browser_client, run_jobs):
    def post(film, page, data=None):
        response = browser_client.post(f"/films/{film.pk}/{page}/", data, follow=True)
        run_jobs()
        return Movie.objects.get(pk=film.pk), response.text

    return post


def master(folder):
    return write_film(folder / "master.mov", [*map(pcm, loudspeakers())])


def ambiguous(folder):
    return write_film(folder / "film.wav", [pcm([described(), scene()])])


def coded(*sounds, codec="mp2"):
    return [TrackToWrite(np.array(sound), codec, 48_000) for sound in sounds]


def late_first_stream(folder):
    tracks = [TrackToWrite(scene(), "ac3", 48_000, start=0.8), *coded(men(), codec="ac3")]
    return write_film(folder / "film.vob", tracks, "mpeg2video", "dvd")


@pytest.mark.parametrize(
    ("make", "sentence"),
    [
        (master, "6 streams were read as one track (5.1)."),
        (
            lambda f: write_film(
                f / "f.mxf", [pcm([scene(), scene(), men(), men()])], "mpeg2video"
            ),
            "2 tracks (stereo). Track 0 is the one measured.",
        ),
        (lambda f: write_film(f / "f.ts", coded([scene(), men()])), "2 tracks (mono)"),
        (lambda f: write_film(f / "f.mkv", coded(described(), scene())), "Track 1 is the one"),
        (late_first_stream, "Track 0 is the one"),
        (lambda f: recording(f / "f.ts", [20.5], (5000, 100)), "pieces were joined"),
        (lambda f: recording(f / "f.ts", [20.5], (0, 20.5), (256, 300)), "pieces were joined"),
    ],
)
def test_an_odd_upload_gives_the_plain_share(
    make, sentence, upload, browser_client, tmp_path, sample_result
):
    film = upload(make(tmp_path))
    assert film.result.female_share == pytest.approx(sample_result.totals.female_share, abs=0.015)
    assert not film.result.cut_short
    assert sentence in browser_client.get(film.get_absolute_url()).text


def test_half_an_ogg_upload_is_cut_short(upload, tmp_path):
    path = write_film(tmp_path / "half.ogg", coded(scene(), codec="libopus"))
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    assert upload(path).result.cut_short


@pytest.mark.parametrize("name", ["track01.avi", "track01.wav", "track01.mkv"])
def test_tags_that_are_not_utf_8_reach_the_page(name, upload, browser_client, tmp_path):
    tracks = [TrackToWrite(scene(), "pcm_s16le", title="VF fran_aise")]
    tracks += [TrackToWrite(dub(), "pcm_s16le")] * name.endswith("mkv")
    path = write_film(tmp_path / name, tracks, title="Am_lie")
    latin = path.read_bytes().replace(b"Am_lie", b"Am\xe9lie").replace(b"fran_a", b"fran\xe7a")
    path.write_bytes(latin)
    page = browser_client.get(upload(path).get_absolute_url()).text
    assert ("VF française" if name.endswith("mkv") else "Amélie") in page


def test_a_manager_overrules_the_reading_and_takes_that_back(upload, post, tmp_path):
    film = upload(master(tmp_path))
    first = film.result
    film, _ = post(film, "tracks", FORM | {"layout": Layout.STORED, "original": 0})
    assert film.result.reading.startswith("The file's 6 streams were read as 6 tracks (mono).")
    assert film.result.settings["original"] is None  # that track is not among the new ones
    assert not film.has_preview
    assert [str(v.track) for v in first.verdicts.all()] == ["Track 0: 5.1"] * 2

    film, _ = post(film, "exclude", {"spans": "0:00 - 0:01"})
    assert (film.analyses.count(), film.result.settings["layout"]) == (2, "stored")
    film, _ = post(film, "tracks", FORM | {"layout": Layout.AUTOMATIC})
    assert film.result.reading == first.reading
    assert film.tracks.count() == 7


def test_another_reading_needs_the_media(upload, post, tmp_path):
    film = upload(master(tmp_path))
    Movie.objects.update(file="")
    film, page = post(film, "tracks", FORM | {"layout": Layout.STORED})
    assert "needs the film&#x27;s media" in page
    assert film.fusion_settings["layout"] == "automatic"


def test_two_readings_are_flagged_until_someone_listens_and_chooses(
    upload, post, browser_client, tmp_path, sample_result
):
    film = upload(ambiguous(tmp_path))
    assert "Two readings</span>" in browser_client.get("/").text
    page = browser_client.get(f"/films/{film.pk}/listen/")
    names = [str(verdict.track) for verdict in page.context["verdicts"]]
    assert names == ["Track 0: stereo", "Track 2: mono, channel 2"]
    assert 12 in page.context["starts"]  # where the narrator speaks longest

    clip = browser_client.get(f"/results/{film.result_id}/tracks/2/12.wav")
    with wave.open(io.BytesIO(clip.content)) as sound:
        assert sound.getnframes() == 12 * 16_000
    for missing in ("7/12", "2/99"):
        url = f"/results/{film.result_id}/tracks/{missing}.wav"
        assert browser_client.get(url).status_code == 404

    _, stale = post(film, "listen", {"choice": "0-2"})
    assert "analysed again meanwhile" in stale
    film, _ = post(film, "listen", {"choice": f"{film.result.analysis_id}-2"})
    assert film.result.female_share == pytest.approx(sample_result.totals.female_share, abs=0.015)
    assert "Two readings</span>" not in browser_client.get("/").text
    film, _ = post(film, "analyse")
    assert (film.result.original_track, film.result.rival_tracks) == (2, [])

    browser_client.force_login(User.objects.create_user("bea", role=User.Role.VIEWER))
    assert "is the film</button>" not in browser_client.get(f"/films/{film.pk}/listen/").text


@pytest.mark.parametrize(
    ("make", "is_flagged"),
    [(master, True), (lambda f: write_film(f / "f.mkv", coded(scene(), dub())), False)],
)
def test_an_old_result_stays_and_is_flagged_if_its_file_now_reads_differently(
    make, is_flagged, upload, post, browser_client, run_jobs, tmp_path
):
    film, _ = post(upload(make(tmp_path)), "tracks", FORM | {"layout": Layout.STORED})
    Analysis.objects.update(is_misread=None, layout=Layout.AUTOMATIC)  # as the migration leaves it
    Movie.objects.update(fusion_settings=asdict(FusionSettings()))
    runner.sweep()
    run_jobs()
    assert Movie.objects.get().result == film.result
    assert ("Needs another analysis</span>" in browser_client.get("/").text) is is_flagged
    runner.sweep()
    assert not Job.objects.active().filter(kind="reading").exists()

    post(film, "analyse")
    assert "Needs another analysis</span>" not in browser_client.get("/").text


def test_the_rest_of_a_sampled_dub_is_analysed_when_asked_for(
    upload, post, browser_client, run_jobs, tmp_path, monkeypatch
):
    for name, value in (("SHORT_FILM", 30), ("SAMPLES", 5), ("SAMPLE_SECONDS", 5)):
        monkeypatch.setattr(needs, name, value)
    film = upload(write_film(tmp_path / "f.mkv", coded(scene(), dub())))
    assert "Only parts of it were analysed" in browser_client.get(film.get_absolute_url()).text
    approved_set(film, TRUTH, (0, 40))

    def scores():
        runner.sweep()
        run_jobs()
        return browser_client.get(f"/films/{film.pk}/evaluation/").text

    page = scores()
    assert "Track 0 mono" in page
    assert "Track 1 mono" not in page
    assert "Plain ROVER: everything" not in page
    assert "Analyse every track in full" in page

    post(film, "every-channel")
    page = scores()
    assert "Track 1 mono" in page
    assert "Plain ROVER: everything" in page
    assert "Analyse every track in full" not in page
