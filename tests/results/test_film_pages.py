import hashlib

import numpy as np
import pytest
from django.core.management import call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext

from analysis import storage
from analysis.intake.adding import add_film
from analysis.models import Genre, Movie, Prediction, Result
from analysis.results.jobs import start_analysis
from ml.media.decode import read_mono
from tests.sounds import scene, silence, voice
from tests.support.media_files import TrackToWrite, write_film
from tests.support.scene import SAMPLE
from tests.support.scene.adding import add_sample


@pytest.fixture
def analysed(user, settings, run_jobs):
    def analyse(*tracks, keep=1.0):
        settings.MEDIA_ROOT.mkdir(exist_ok=True)
        path = write_film(settings.MEDIA_ROOT / "film.mkv", tracks)
        path.write_bytes(path.read_bytes()[: int(keep * path.stat().st_size)])
        add_film("film.mkv", "film.mkv", hashlib.sha256(path.read_bytes()).hexdigest(), user)
        run_jobs()
        return Movie.objects.get()

    return analyse


def test_a_silent_film_has_no_share(browser_client, analysed):
    film = analysed(TrackToWrite(silence(5)))
    for url in ("/", film.get_absolute_url()):
        page = browser_client.get(url).text
        assert "No speech found" in page
        assert ">0.0%" not in page


def test_a_film_that_is_cut_short_says_so_wherever_its_share_shows(browser_client, analysed):
    film = analysed(TrackToWrite(scene()), keep=0.5)
    assert "Cut short" in browser_client.get("/").text
    page = browser_client.get(film.get_absolute_url()).text
    assert "in the part that is there" in page
    assert " 0.0 s are missing" not in page


def test_progress_and_cancel(browser_client, user):
    url = add_sample(user).get_absolute_url()
    assert "Waiting" in browser_client.get(url + "status/").text
    Movie.objects.get().jobs.update(state="running", progress=0.42)
    assert "42%" in browser_client.get(url + "status/").text
    assert "was cancelled" in browser_client.post(url + "cancel/", follow=True).text
    assert browser_client.get(url + "status/")["HX-Refresh"] == "true"


def test_editing_and_users_text_stays_text(browser_client, film):
    Genre.objects.create(name="Épique")
    title = "</script><script>alert(1)</script>"
    details = {"title": title, "year": 1999, "genre_names": "drama; éPIQUE|Drama, ", "notes": title}
    browser_client.post(f"/films/{film.pk}/edit/", details)
    film.refresh_from_db()
    assert (film.title, film.year) == (title, 1999)
    assert sorted(map(str, film.genres.all())) == ["Drama", "Épique"]
    for url in (
        "/",
        *(f"/films/{film.pk}/{page}" for page in ("", "edit/", "report", "labels/", "tracks/")),
    ):
        page = browser_client.get(url).text
        assert "alert(1)" in page
        assert title not in page


def test_changing_tracks_needs_no_audio_and_keeps_the_old_result(
    browser_client, analysed, run_jobs
):
    film = analysed(TrackToWrite(scene()), TrackToWrite(np.resize(voice("male"), len(scene()))))
    film.path.unlink()
    choices = {"method": "anchored", "alpha": 0.7, "silence_confidence": 0, "original": 1}
    url = f"/films/{film.pk}/tracks/"
    assert "cannot be left out" in browser_client.post(url, choices | {"track_1": "exclude"}).text
    browser_client.post(url, choices | {"track_0": "exclude"})
    run_jobs()
    result = Movie.objects.get().result
    assert (result.female_share, result.settings["alpha"], result.original_track) == (0, 0.7, 1)
    assert Result.objects.get(pk=film.result_id).female_share > 0.3


@pytest.mark.parametrize(
    ("asked", "part"),
    [
        ("bytes=0-9", slice(0, 10)),
        ("bytes=1000-", slice(1000, None)),
        ("bytes=-50", slice(-50, None)),
        ("bytes=5-99999999", slice(5, None)),
    ],
)
def test_range_requests(browser_client, film, asked, part):
    whole = film.path.read_bytes()
    response = browser_client.get(f"/films/{film.pk}/media", headers={"Range": asked})
    start, stop, _ = part.indices(len(whole))
    assert (response.status_code, response["Content-Type"]) == (206, "video/mp4")
    assert response["Content-Range"] == f"bytes {start}-{stop - 1}/{len(whole)}"
    assert response.getvalue() == whole[part]


def test_a_range_of_a_file_that_has_changed_gives_the_whole_file(browser_client, film):
    url = f"/films/{film.pk}/media"
    asked = {"Range": "bytes=0-9", "If-Range": browser_client.head(url)["ETag"]}
    assert browser_client.get(url, headers=asked).status_code == 206
    Movie.objects.update(sha256="another")
    assert browser_client.get(url, headers=asked).getvalue() == film.path.read_bytes()


def test_a_range_past_the_end_and_no_range(browser_client, film):
    url = f"/films/{film.pk}/media"
    assert browser_client.get(url, headers={"Range": "bytes=99999999-"}).status_code == 416
    assert browser_client.get(url).getvalue() == film.path.read_bytes()


def test_the_preview_is_on_the_films_clock(analysed):
    film = analysed(TrackToWrite(silence(45), flags=("comment",)), TrackToWrite(scene(), start=3))
    assert film.has_preview
    assert not film.preview_job  # the analysis wrote it, from the sound that it decoded
    preview = read_mono(storage.path_of(film.preview_files[0]))[48_000:][: len(scene())]
    assert np.corrcoef(preview, scene()[: len(preview)])[0, 1] > 0.9


def test_the_download_is_the_command_lines_table(browser_client, film, tmp_path):
    call_command("analyse", SAMPLE, out=tmp_path)
    assert (
        browser_client.get(f"/films/{film.pk}/segments.csv").text
        == (tmp_path / "sample.csv").read_text()
    )


def test_deleting_takes_the_files_along(browser_client, film, settings, run_jobs):
    run_jobs("preview")
    request = {"chosen": film.pk, "action": "delete"}
    assert "1 analysis" in browser_client.post("/bulk/", request).text
    assert film.path.exists()
    browser_client.post("/bulk/", request | {"confirmed": ""})
    assert not Prediction.objects.exists()
    assert not [path for path in settings.MEDIA_ROOT.rglob("*") if path.is_file()]


def test_the_library_makes_as_many_queries_for_many_films(
    browser_client, film, django_assert_num_queries
):
    start_analysis(Movie.objects.create(title="Film 0", size=1, file="film", sha256=0))
    with CaptureQueriesContext(connection) as for_two:
        browser_client.get("/")
    queries = len(for_two)
    for number in range(1, 60):
        start_analysis(
            Movie.objects.create(title=f"Film {number}", size=1, file="film", sha256=number)
        )
    with django_assert_num_queries(queries):
        assert "Page 1 of 2" in browser_client.get("/").text
    assert '"count">1 film.' in browser_client.get("/", {"q": "SAMPLE"}).text


def test_the_migrations_match_the_models(db):
    call_command("makemigrations", check=True, dry_run=True)
