import pytest
from bs4 import BeautifulSoup

from analysis.models import Analysis, Job, Movie, Result, User
from ml.voices.weights import FOLDER_VARIABLE

PAGE = "/older-results/"


@pytest.fixture
def older(film):
    Result.objects.update(system_version="0.1.0", female_share=0.5)
    return film


def changes(client):
    rows = BeautifulSoup(client.get(PAGE).text, "html.parser").select("#changes tbody tr")
    return [[cell.text for cell in row.select("td")[:3]] for row in rows]


def test_nothing_is_offered_while_every_result_is_current(browser_client, film, run_jobs):
    assert "older-results" not in browser_client.get("/").text
    assert "Every result is from the current version" in browser_client.get(PAGE).text
    browser_client.post(PAGE)
    run_jobs()
    assert Analysis.objects.count() == 1


def test_one_action_analyses_again_keeps_the_old_result_and_shows_the_change(
    browser_client, older, run_jobs
):
    assert "1 film has an older result" in browser_client.get("/").text
    browser_client.post(PAGE)
    run_jobs("updating")
    assert "1 film is in" in browser_client.get(PAGE).text
    assert 'id="update"' not in browser_client.get("/").text
    assert Movie.objects.get().result.female_share == 0.5

    run_jobs()
    share = Movie.objects.get().result.female_share
    assert Result.objects.get(pk=older.result_id).female_share == 0.5
    expected = [["50.0%", f"{share:.1%}", f"{100 * share - 50:+.1f}"]]
    assert changes(browser_client) == expected
    library = browser_client.get("/").text
    assert "See what changed" in library
    assert "has an older result" not in library

    browser_client.post(f"/films/{older.pk}/exclude/", {"spans": "0:00 - 0:20"})
    run_jobs()
    assert Movie.objects.get().result.female_share != share
    assert changes(browser_client) == expected


def test_new_settings_do_not_bring_an_old_analysis_up_to_date(browser_client, older, run_jobs):
    Analysis.objects.update(frames_identity="0.1.0")
    browser_client.post(f"/films/{older.pk}/exclude/", {"spans": "0:00 - 0:20"})
    run_jobs()
    library = browser_client.get("/").text
    assert "1 film has an older result" in library
    assert "See what changed" not in library
    assert changes(browser_client) == []


def test_a_film_that_still_gets_no_voices_says_why(
    browser_client, older, run_jobs, monkeypatch, tmp_path
):
    monkeypatch.setenv(FOLDER_VARIABLE, str(tmp_path))
    browser_client.post(PAGE)
    run_jobs()
    assert f"It still has no voices. The folder that {FOLDER_VARIABLE}" in (
        browser_client.get(PAGE).text
    )


def test_a_film_without_media_is_named_and_left(browser_client, older, run_jobs):
    Movie.objects.update(file="")
    assert "has an older result" not in browser_client.get("/").text
    assert "but no media" in browser_client.get(PAGE).text
    browser_client.post(PAGE)
    run_jobs("updating")
    assert not Job.objects.active().filter(kind="analysis").exists()


def test_a_viewer_is_told_but_cannot_start_it(client, older):
    client.force_login(User.objects.create_user("bea", role=User.Role.VIEWER))
    page = client.get("/").text
    assert "1 film has an older result" in page
    assert 'id="update"' not in page
    assert client.post(PAGE).status_code == 403
