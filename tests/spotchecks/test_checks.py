import re

import pytest

from analysis.api.figures import CheckedOut
from analysis.jobs.runner import work_through
from analysis.models import Job, Movie, SpotCheck, Token, User
from analysis.results.jobs import change_fusion, start_analysis
from analysis.spotchecks import answering, listening
from analysis.spotchecks.drawing import ROUGH, Population
from analysis.spotchecks.jobs import DRAWING
from analysis.spotchecks.listening import Listening, checked_film
from ml.fusion.settings import FusionSettings
from tests.dashboards.test_dashboards import table_of
from tests.sounds import TRUE_SHARE, true_label
from tests.support.invented_library import invent_films


def listen(client, check, answer=true_label, clips=10_000):
    url = f"/checks/{check.pk}/listen/"
    for _ in range(clips):
        page = client.get(url)
        if page.status_code == 302:
            return
        clip = page.context["clip"]
        client.post(url, {"clip": clip.pk, "choice": answer(clip.time)})


def draw(film_ids, precision):
    DRAWING.start("clips", "Films", name="Films", film_ids=film_ids, precision=precision)
    work_through(Job.objects.filter(kind="drawing"), "test")
    return SpotCheck.objects.last()


def agree_with_the_model(check, user):
    for clip in check.clips.all():
        said = {"Woman": "female", "Man": "male"}.get(clip.stratum.split(",")[0], "none")
        answering.answer(clip, user, said)


@pytest.fixture
def check(browser_client, film, monkeypatch, run_jobs):
    monkeypatch.setattr("secrets.randbits", lambda bits: 1)
    browser_client.post(f"/films/{film.pk}/check/", {"precision": "0.1"})
    run_jobs()
    return SpotCheck.objects.get()


def test_the_clips_that_were_promised_are_drawn(film, run_jobs):
    change_fusion(film, FusionSettings(excluded_spans=[(0, 10)]))
    run_jobs()
    population = Population([film.pk])
    drawn, clips = population.draw("Ferry", 0.05)
    (sampled,) = drawn.frame
    assert sampled.stratum_seconds == pytest.approx(Movie.objects.get().result.stratum_seconds)
    assert len(clips) == drawn.size == population.clips_for(0.05)
    assert min(clip.time for clip in clips) >= 10


def test_the_figure_waits_for_the_last_clip_then_shows_everywhere(
    browser_client, film, check, user
):
    pages = [film.get_absolute_url(), f"/films/{film.pk}/report", "/dashboards/", "/report"]
    script = {"Authorization": f"Bearer {Token.issue(user, 'script')}"}
    listen(browser_client, check, lambda time: "female", clips=1)
    browser_client.post(f"/checks/{check.pk}/listen/", {"choice": "undo"})
    listen(browser_client, check, clips=check.size - 1)
    assert "corrected women" not in browser_client.get(check.get_absolute_url()).text
    assert all(re.search("[Nn]ot (been )?checked", browser_client.get(page).text) for page in pages)
    assert table_of(browser_client.get("/exports/films.csv"))[0]["spot_check"] == "not checked"

    browser_client.force_login(User.objects.create_user("bea", role=User.Role.ANNOTATOR))
    listen(browser_client, check)
    check.refresh_from_db()
    assert check.share.low < TRUE_SHARE < check.share.high
    quoted = f"(clips:|women have) {check.share.value:.1%}"
    assert all(re.search(quoted, browser_client.get(page).text) for page in pages)
    assert (
        float(table_of(browser_client.get("/exports/films.csv"))[0]["corrected_share_low"])
        == check.share.low
    )
    result = browser_client.get(f"/api/films/{film.pk}", headers=script).json()["result"]
    assert result["corrected_share"] == check.share._asdict()
    pairs, kappa = answering.agreement(check)
    assert (pairs >= check.size // 10 - 1, kappa) == (True, 1)


def figures_of(checked):
    return CheckedOut.from_orm(checked), checked.check_id


def test_answers_outlast_a_new_analysis_a_new_model_and_excluded_spans(
    browser_client, film, check, run_jobs
):
    listen(browser_client, check)
    before = checked_film(film.pk)
    assert before.share == SpotCheck.objects.get().share
    for system in ("default", "hebbar2018"):
        start_analysis(film, system)
        run_jobs()
        assert figures_of(checked_film(film.pk)) == figures_of(before)

    change_fusion(film, FusionSettings(excluded_spans=[(0, 3)]))
    run_jobs()
    assert checked_film(film.pk).clips == check.clips.filter(time__gte=3).count() < before.clips


def test_time_that_is_let_back_in_widens_the_interval(browser_client, film, run_jobs):
    change_fusion(film, FusionSettings(excluded_spans=[(0, 10)]))
    run_jobs()
    listen(browser_client, draw([film.pk], 0.1))
    before = checked_film(film.pk).share
    change_fusion(film, FusionSettings())
    run_jobs()
    after = checked_film(film.pk).share
    assert after.low < before.low - 0.05
    assert after.high > before.high + 0.05


def test_a_new_film_leaves_the_figure_and_is_topped_up(browser_client, user, monkeypatch):
    monkeypatch.setattr("secrets.randbits", lambda bits: 1)
    invent_films(4, segments_each=900)
    *old, new = everything = list(Movie.objects.order_by("pk").values_list("pk", flat=True))
    first = draw(old, 0.05)
    assert "Continue" in browser_client.get("/checks/").text
    agree_with_the_model(first, user)
    partly = Listening.read(everything).of(everything)
    assert (partly.share, partly.covered) == (SpotCheck.objects.get().share, 3)
    assert partly.clips_needed == Population(everything).clips_for(ROUGH) > 0
    assert Listening.read(everything).of(old[:1]).share

    top_up = draw(everything, 0.05)
    assert top_up.size < first.size / 2
    assert top_up.clips.filter(film=3).count() > 0.8 * top_up.size
    paused = Listening.read(everything).of(everything)
    assert figures_of(paused) == figures_of(partly)  # until every clip is heard
    agree_with_the_model(top_up, user)
    whole = Listening.read(everything).of(everything)
    assert (whole.covered, whole.clips, whole.clips_needed) == (4, first.size + top_up.size, 0)
    assert whole.share.value == pytest.approx(1 / 3)
    assert whole.share == SpotCheck.objects.last().share
    assert checked_film(new).is_checked


def test_films_without_media_are_left_out_and_named(browser_client, user):
    invent_films(3, segments_each=900)
    ids = list(Movie.objects.values_list("pk", flat=True))
    Movie.objects.filter(pk=ids[0]).update(file="")
    assert "1 film is left out" in browser_client.get("/checks/new/").text
    agree_with_the_model(draw(ids, ROUGH), user)
    checked = Listening.read(ids).of(ids)
    assert (checked.covered, checked.without_media, checked.clips_needed) == (2, 1, 0)


def test_a_collections_error_by_part(browser_client, user, monkeypatch, run_jobs):
    monkeypatch.setattr("secrets.randbits", lambda bits: 1)
    invent_films(3, segments_each=900)
    browser_client.post("/checks/new/", {"precision": "0.05"})
    run_jobs()
    check = SpotCheck.objects.get()
    for clip in check.clips.all():  # the model is right, but for the first film's men
        heard = {"Woman": "female", "Man": "male"}.get(clip.stratum.split(",")[0], "none")
        answering.answer(clip, user, "female" if (clip.film, heard) == (0, "male") else heard)
    check.refresh_from_db()
    frame = check.frame
    own = set(frame[0].parts) - {*frame[1].parts, *frame[2].parts}
    parts = {name: corrected for name, _, _, corrected in answering.by_part(check)}
    assert own
    assert {parts[name].value for name in own} == {1}
    assert "the figure is corrected" in browser_client.get("/dashboards/").text


def test_a_check_keeps_its_figures_when_the_strata_change(browser_client, film, monkeypatch):
    Movie.objects.update(year=1999)
    check = draw([film.pk], 0.1)
    listen(browser_client, check)
    before = browser_client.get(check.get_absolute_url()).context["check"].share
    monkeypatch.setattr(listening, "STRATA", {"Child": (0, 0, 1, 0), **listening.STRATA})
    check.refresh_from_db()
    assert {corrected for *_, corrected in answering.by_part(check)} == {before}
