"""What the evaluation pages score, and what they say that it rests on."""

from dataclasses import replace

import pytest

from analysis.evaluation.scores import RESULT
from analysis.models import Analysis, AnnotationRow, AnnotationSet, Job, Movie, TrainedSystem
from analysis.models.training import LearntFrom
from ml.segments import Label, Segment
from tests.labelling import (
    admin_action,
    approved_set,
    cells_of,
    decide,
    import_files,
    make_set,
    scores_page,
)
from tests.sounds import TRUTH

F, M = Label.FEMALE, Label.MALE
ERROR = "Identification error"


@pytest.fixture
def film_scores(browser_client, film):
    return lambda: scores_page(browser_client, f"/films/{film.pk}/evaluation/")


def test_scores_are_against_the_approved_version(browser_client, film, film_scores):
    labels = make_set(film, TRUTH)
    assert "No reference yet" in film_scores().text
    decide(browser_client, labels, "approve")
    make_set(film, [replace(s, label=M) for s in TRUTH], kind="tool", name="<b>Peer")
    first = cells_of(film_scores(), ERROR)
    assert (first[RESULT].value, first["<b>Peer"].value) == pytest.approx((0, 0.35), abs=0.02)

    ids = labels.annotations.values_list("pk", flat=True)
    admin_action(browser_client, "annotation", "relabel_male", ids)
    page = film_scores()
    assert (cells_of(page, ERROR), "Script, version 1" in page.text) == (first, True)
    decide(browser_client, labels, "approve")
    page = film_scores()
    assert (cells_of(page, ERROR)["<b>Peer"].value, "Script, version 2" in page.text) == (0, True)
    assert "only 0.0 s of women" in page.text
    assert "<b>Peer" not in page.text


def test_only_labelled_time_is_scored(film, film_scores):
    waiting = [AnnotationRow.unlabelled(s.start, s.end) for s in TRUTH[3:]]
    approved_set(film, [*TRUTH[:3], *waiting])
    page, seconds = film_scores(), TRUTH[2].end - TRUTH[0].start
    assert page.context["lead"]["speech"].matrix.sum() == pytest.approx(seconds)
    assert f"which is {seconds / film.result.duration:.0%} of the film" in page.text


def test_excluded_spans_are_left_out_as_on_the_films_page(
    browser_client, film, film_scores, run_jobs
):
    approved_set(film, TRUTH, (0, film.result.duration))
    browser_client.post(f"/films/{film.pk}/exclude/", {"spans": "0:00 - 0:16"})
    run_jobs()
    scored = film_scores().context["lead"]["shares"]
    left = [replace(s, start=max(s.start, 16)) for s in TRUTH if s.end > 16]
    truth = sum(s.duration for s in left if s.label == F) / sum(s.duration for s in left)
    assert scored.share_error == pytest.approx(Movie.objects.get().result.female_share - truth)


def test_our_own_output_corrected_tests_only_gender(browser_client, film, film_scores):
    first, *rest = film.found_speech()
    url = f"/films/{film.pk}/labels/import/"
    import_files(browser_client, url, [replace(first, label=F), *rest], times_from="labeller")
    decide(browser_client, AnnotationSet.objects.get(), "approve")
    for page in (film_scores(), scores_page(browser_client, "/evaluation/")):
        assert [cells_of(page, title)[RESULT].value for title in (ERROR, "F1")] == [None, None]
        assert 0.5 < cells_of(page, "UWA, own speech detection")[RESULT].value < 1
        assert "withheld</td>" in page.text


def test_a_tool_is_scored_and_compared_on_the_part_that_it_covers(
    browser_client, film, film_scores
):
    approved_set(film, [*TRUTH[:4], *(replace(s, label=F) for s in TRUTH[4:])])
    make_set(film, TRUTH[:4], kind="tool", name="Peer")
    errors = {name: cell.value for name, cell in cells_of(film_scores(), ERROR).items()}
    assert (errors["Peer"], errors[f"{RESULT} beside Peer"]) == pytest.approx((0, 0), abs=0.01)
    assert errors[RESULT] > 0.2
    difference = scores_page(browser_client, "/evaluation/").context["differences"][0]
    assert (difference.name, difference.ours) == ("Peer", errors[f"{RESULT} beside Peer"])


@pytest.mark.parametrize("taught", ["the film", "another edition"])
def test_a_trained_system_is_not_pooled_on_what_it_learnt(
    browser_client, film, film_scores, taught
):
    approved_set(film, TRUTH)
    source = film if taught == "the film" else Movie.objects.create(sha256="a", edition_of=film)
    TrainedSystem.objects.create(name="Ours", trained_on=[LearntFrom("Film", source.sha256)])
    Analysis.objects.update(system="Ours")
    assert "was trained on this film" in film_scores().text
    page = scores_page(browser_client, "/evaluation/")
    assert (cells_of(page, ERROR)[RESULT].value, "1 film that it was" in page.text) == (None, True)


def test_over_films_time_is_pooled_and_films_are_averaged(browser_client):
    for number, (length, wrong) in enumerate([(100, 10), (300, 90)]):
        movie = Movie.objects.create(title="Film", size=1, sha256=number)
        approved_set(movie, [Segment(0, length, M)])
        make_set(movie, [Segment(0, wrong, F), Segment(wrong, length, M)], kind="tool", name="Peer")
    ungendered = Movie.objects.create(title="Speech times only")
    approved_set(ungendered, [Segment(0, 50, Label.SPEECH)], (0, 100))
    make_set(ungendered, [Segment(0, 100, F)], kind="tool", name="Peer")
    page = scores_page(browser_client, "/evaluation/")
    assert cells_of(page, "Accuracy")["Peer"][:2] == (0.9, 3)
    cell = cells_of(page, ERROR)["Peer"]
    assert cell == pytest.approx((0.25, 2, 0.2, 0.1414, False), abs=0.002)


def test_scoring_that_fails_says_so_and_a_look_starts_nothing(
    browser_client, film, run_jobs, monkeypatch
):
    approved_set(film, TRUTH)
    Job.objects.filter(kind="scoring").get().delete()  # approval starts it
    url = f"/films/{film.pk}/evaluation/"
    assert "Scoring…" in browser_client.get(url).text
    assert not Job.objects.filter(kind="scoring").exists()
    monkeypatch.setattr("ml.scoring.scorecard.Scorecard.of", lambda *_, **__: 1 / 0)
    assert browser_client.post(url).status_code == 204
    run_jobs()
    assert browser_client.post(url)["HX-Refresh"] == "true"
    assert "could not be scored" in browser_client.get(url).text


def test_a_waiting_page_asks_again_when_the_labels_change_meanwhile(browser_client, film, run_jobs):
    approved_set(film, TRUTH)
    url = f"/films/{film.pk}/evaluation/"
    assert browser_client.post(url).status_code == 204
    run_jobs()
    make_set(film, TRUTH, kind="tool")
    assert browser_client.post(url).status_code == 204
    run_jobs()
    assert browser_client.post(url)["HX-Refresh"] == "true"
