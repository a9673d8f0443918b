import pytest

from analysis.models import Movie, SpotCheck, Token, User
from analysis.results.jobs import change_fusion, start_analysis
from analysis.spotchecks import checking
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


@pytest.fixture
def check(browser_client, film, monkeypatch):
    monkeypatch.setattr("secrets.randbits", lambda bits: 1)
    browser_client.post(f"/films/{film.pk}/check/", {"precision": "0.1"})
    return SpotCheck.objects.get()


def test_the_clips_that_were_promised_are_drawn(film, run_jobs):
    change_fusion(film, FusionSettings(excluded_spans=[(0, 10)]))
    run_jobs()
    population = checking.Population([film.pk])
    drawn = population.draw("Ferry", 0.05)
    (sampled,) = drawn.frame
    assert sampled.stratum_seconds == pytest.approx(Movie.objects.get().result.stratum_seconds)
    assert drawn.clips.count() == drawn.size == population.clips_for(0.05)
    assert not drawn.clips.filter(time__lt=10).exists()


def test_the_figure_waits_for_the_last_clip_then_shows_everywhere(
    browser_client, film, check, user
):
    pages = [film.get_absolute_url(), f"/films/{film.pk}/report", "/dashboards/", "/report"]
    script = {"Authorization": f"Bearer {Token.issue(user, 'script')}"}
    listen(browser_client, check, lambda time: "female", clips=1)
    browser_client.post(f"/checks/{check.pk}/listen/", {"choice": "undo"})
    listen(browser_client, check, clips=check.size - 1)
    assert "corrected women" not in browser_client.get(check.get_absolute_url()).text
    assert all("Not checked" in browser_client.get(page).text for page in pages)
    assert table_of(browser_client.get("/exports/films.csv"))[0]["spot_check"] == "not checked"

    browser_client.force_login(User.objects.create_user("bea", role=User.Role.ANNOTATOR))
    listen(browser_client, check)
    check.refresh_from_db()
    assert check.share.low < TRUE_SHARE < check.share.high
    assert all(f"clips: {check.share.value:.1%}" in browser_client.get(page).text for page in pages)
    assert (
        float(table_of(browser_client.get("/exports/films.csv"))[0]["corrected_share_low"])
        == check.share.low
    )
    result = browser_client.get(f"/api/films/{film.pk}", headers=script).json()["result"]
    assert result["corrected_share"] == check.share._asdict()
    pairs, kappa = checking.agreement(check)
    assert (pairs >= check.size // 10 - 1, kappa) == (True, 1)


def test_a_check_stays_with_the_run_it_was_drawn_from(browser_client, film, check, run_jobs):
    listen(browser_client, check)
    start_analysis(film)
    run_jobs()
    assert "Not checked" in browser_client.get(film.get_absolute_url()).text
    assert "newer result" in browser_client.get(check.get_absolute_url()).text


def test_a_collections_error_by_part(browser_client, user, monkeypatch):
    monkeypatch.setattr("secrets.randbits", lambda bits: 1)
    invent_films(3, segments_each=900)
    browser_client.post("/checks/new/", {"precision": "0.05"})
    check = SpotCheck.objects.get()
    for clip in check.clips.all():  # the model is right, but for the first film's men
        heard = {"Woman": "female", "Man": "male"}.get(clip.stratum.split(",")[0], "none")
        checking.answer(clip, user, "female" if (clip.film, heard) == (0, "male") else heard)
    frame = check.frame
    own = set(frame[0].parts) - {*frame[1].parts, *frame[2].parts}
    parts = {name: corrected for name, _, _, corrected in checking.by_part(check)}
    assert own
    assert {parts[name].value for name in own} == {1}
    assert "Pooled share. <b>Corrected" in browser_client.get("/dashboards/").text


def test_a_check_keeps_its_figures_when_the_strata_change(browser_client, film, monkeypatch):
    Movie.objects.update(year=1999)
    check = checking.Population([film.pk]).draw("Ferry", 0.1)
    listen(browser_client, check)
    before = browser_client.get(check.get_absolute_url()).context["check"].share
    monkeypatch.setattr(checking, "STRATA", {"Child": (0, 0, 1, 0), **checking.STRATA})
    check.refresh_from_db()
    assert {corrected for *_, corrected in checking.by_part(check)} == {before}
