"""Fixes to lines, and the film page's other ways to change what is counted."""

import hashlib

import numpy as np
import pytest
from bs4 import BeautifulSoup

from analysis.films.removal import remove_media
from analysis.intake.adding import add_film
from analysis.models import Correction, Movie, Result
from tests.sounds import scene, voice
from tests.support.media_files import TrackToWrite, write_film
from tests.support.scene.adding import add_sample


def fix(client, film, start, end, label, **more):
    form = {"start": start, "end": end, "label": label, **more}
    return client.post(f"/films/{film.pk}/correct/", form, follow=True)


def shares():
    film = Movie.objects.get()
    return film.figures.female_share, film.result.female_share


@pytest.fixture
def dubbed(user, settings, run_jobs):
    settings.MEDIA_ROOT.mkdir(exist_ok=True)
    tracks = [TrackToWrite(scene()), TrackToWrite(np.resize(voice("male"), len(scene())))]
    path = write_film(settings.MEDIA_ROOT / "film.mkv", tracks)
    add_film("film.mkv", "film.mkv", hashlib.sha256(path.read_bytes()).hexdigest(), user)
    run_jobs()
    return Movie.objects.get()


def test_a_later_fix_wins_and_removing_it_brings_the_earlier_back(browser_client, film):
    automatic, predictions = film.result.female_share, film.result.predictions.segments()
    assert shares() == (automatic, automatic)
    fix(browser_client, film, "0", "0:40", "male")
    page = fix(browser_client, film, "10", "20,0", "female").text
    assert 'id="share">25.0%' in page
    assert f"The automatic share is {automatic:.1%}" in page
    assert Movie.objects.get().result.predictions.segments() == predictions

    earlier, later = Correction.objects.all()
    for correction, share in ((later, 0), (later, 0), (earlier, automatic)):
        browser_client.post(f"/films/{film.pk}/corrections/{correction.pk}/remove/")
        assert shares() == (share, automatic)


def test_a_fix_holds_only_on_the_track_that_was_heard(browser_client, dubbed, run_jobs):
    def choose(original):
        choices = {"method": "original-mono", "alpha": 0.4, "silence_confidence": 0}
        browser_client.post(f"/films/{dubbed.pk}/tracks/", choices | {"original": original})
        run_jobs()

    fix(browser_client, dubbed, 0, 20, "female")
    choose(1)
    fix(browser_client, dubbed, 20, 40, "female", result=dubbed.result_id)  # from a stale page
    assert shares() == (0, 0)
    assert "2 corrections do not apply" in browser_client.get(dubbed.get_absolute_url()).text
    assert browser_client.get(f"/films/{dubbed.pk}/corrections/").text.count("Does not apply") == 2
    choose(0)
    assert shares()[0] == 1
    choose(1)
    browser_client.post(f"/films/{dubbed.pk}/corrections/{Correction.objects.first().pk}/reuse/")
    assert shares() == (1, 0)


@pytest.mark.parametrize(
    ("end", "message"),
    [("99", "after the film"), ("soon", "Write a time"), ("1", "must come after")],
)
def test_a_refused_fix_keeps_what_was_typed(browser_client, film, end, message):
    page = BeautifulSoup(fix(browser_client, film, "1,5", end, "child").text, "html.parser")
    form = page.select_one("#correction:not([hidden])")
    assert message in form.text
    typed = [field["value"] for field in form.select("[name=start], [name=end], option[selected]")]
    assert typed == ["1,5", end, "child"]
    assert not Correction.objects.exists()


def test_applying_the_same_spans_again_changes_nothing(browser_client, film, run_jobs):
    url = f"/films/{film.pk}/exclude/"
    browser_client.post(url, {"spans": "0 - 5.54321\n0:31.5 - end"})
    run_jobs()
    shown = BeautifulSoup(browser_client.get(url).text, "html.parser").textarea.text.strip()
    assert shown == "0:00 - 0:05.543\n0:31.5 - end"
    page = browser_client.post(url, {"spans": shown.replace("\n", "\r\n")}, follow=True)
    run_jobs()
    assert "Nothing was changed" in page.text
    assert Result.objects.count() == 2


def test_excluded_speech_is_not_called_missing(browser_client, film, run_jobs):
    url = f"/films/{film.pk}/exclude/"
    assert "the whole film" in browser_client.post(url, {"spans": "0 - 20\n20 - end"}).text
    browser_client.post(url, {"spans": "0.1 - end"})
    run_jobs()
    for path in ("/", film.get_absolute_url(), f"/films/{film.pk}/report"):
        assert "No speech outside the parts that are left out" in browser_client.get(path).text


def test_analysing_without_media_says_why_and_starts_when_it_is_back(
    browser_client, user, run_jobs
):
    film = add_sample(user)
    remove_media(film)
    assert "has no media" in browser_client.post(f"/films/{film.pk}/analyse/", follow=True).text
    browser_client.post(film.jobs.get().get_absolute_url(), {"action": "retry"})
    run_jobs()
    assert "has no media" in browser_client.get(film.get_absolute_url()).text
    add_sample(user)
    run_jobs()
    assert shares()[0] is not None


def test_cancelling_a_comparison_leaves_the_film_done(browser_client, film):
    browser_client.post(f"/films/{film.pk}/systems/", {"system": "kumar2016"})
    browser_client.post(Movie.objects.get().job("comparison").get_absolute_url())
    assert "was cancelled" in browser_client.get(f"/films/{film.pk}/systems/").text
    for path in ("/", film.get_absolute_url()):
        assert "ancelled" not in browser_client.get(path).text
