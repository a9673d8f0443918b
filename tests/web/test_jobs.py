"""The database row is the truth, whatever happens to messages and workers."""

from datetime import timedelta

import pytest
from django.utils import timezone

from analysis import library, tasks
from analysis.jobs import fusing, listening
from analysis.models import Analysis, Movie, Prediction, Result
from tests.threads import at_once


def let_the_heartbeat_go_stale():
    Analysis.objects.update(heartbeat=timezone.now() - timedelta(minutes=1))
    tasks.sweep()


def test_workers_store_what_the_command_line_finds(film, sample_result):
    assert film.result.predictions.segments() == sample_result.segments
    assert film.result.female_share == sample_result.totals.female_share
    assert [str(track) for track in film.tracks.all()] == ["Track 0: mono"]
    analysis = film.result.analysis
    assert (analysis.state, analysis.file_hash, len(analysis.model_hash)) == (
        "done",
        film.sha256,
        64,
    )


def test_of_many_workers_one_gets_the_run(user):
    library.add_sample(user)
    claims = at_once(lambda: Analysis.objects.claim_next("worker"), 6)
    assert sum(claim is not None for claim in claims) == 1


def test_messages_that_come_twice_give_one_result(user):
    movie = library.add_sample(user)
    at_once(lambda: library.start_analysis(movie), 3)
    at_once(tasks.work, 3)
    at_once(lambda: tasks.fuse(Analysis.objects.get().pk), 3)
    assert Movie.objects.get().result == Result.objects.get()


def test_a_worker_given_up_for_dead_stores_nothing(user):
    library.add_sample(user)
    slow = Analysis.objects.claim_next("slow")
    let_the_heartbeat_go_stale()
    successor = Analysis.objects.claim_next("successor")
    assert not listening.listen(slow)
    assert listening.listen(successor)
    assert successor.channels.count() == 1


def test_a_live_run_is_left_alone(user):
    library.add_sample(user)
    Analysis.objects.claim_next("worker")
    tasks.sweep()
    assert Analysis.objects.get().state == "running"


def test_a_film_that_keeps_killing_workers_fails_and_can_be_retried(browser_client, user, run_jobs):
    movie = library.add_sample(user)
    for _ in range(3):
        assert Analysis.objects.claim_next("doomed")
        let_the_heartbeat_go_stale()
    assert "stopped 3 times" in browser_client.get(movie.get_absolute_url()).text

    browser_client.post(f"/films/{movie.pk}/analyse/")
    run_jobs()
    assert Movie.objects.get().result


def test_a_result_is_stored_whole_or_not_at_all(user, monkeypatch):
    library.add_sample(user)
    tasks.work()
    monkeypatch.setattr(fusing.ChannelVerdict.objects, "bulk_create", lambda rows: 1 / 0)
    tasks.fuse(Analysis.objects.get().pk)
    assert (Result.objects.count(), Prediction.objects.count()) == (0, 0)
    assert Analysis.objects.get().state == "failed"


def test_a_result_cannot_be_changed(film):
    with pytest.raises(TypeError, match="never changes"):
        film.result.save()


def test_a_failed_second_run_keeps_the_first_result(film, run_jobs, browser_client):
    film.path.unlink()
    library.start_analysis(film)
    run_jobs()
    assert Movie.objects.get().result == film.result
    page = browser_client.get(film.get_absolute_url()).text
    assert "The file cannot be read" in page
    assert "from the earlier analysis" in page


@pytest.mark.parametrize("limit", ["MEMORY", "TIME"])
def test_a_run_past_a_limit_fails_and_says_which(limit, user, settings, monkeypatch, run_jobs):
    setattr(settings, f"ANALYSIS_{limit}_LIMIT", 0)
    monkeypatch.setattr("analysis.jobs.heartbeat.BEAT_EVERY", 0.001)
    library.add_sample(user)
    run_jobs()
    assert f"It needed more {limit.lower()}" in Analysis.objects.get().error


def test_pages_say_when_no_worker_is_running(browser_client, user):
    url = library.add_sample(user).get_absolute_url()
    assert "No worker is running" in browser_client.get(url).text
    assert browser_client.get("/health").status_code == 503
    assert "None for: analyses, short" in browser_client.get("/status/").text
