"""The database row is the truth, whatever happens to messages and workers."""

from datetime import timedelta

import pytest
from django.utils import timezone

from analysis.jobs import kinds, runner, tasks
from analysis.models import Analysis, ChannelVerdict, Job, Movie, Prediction, Result
from analysis.results.jobs import start_analysis
from ml.errors import InputError
from tests.support.scene.adding import add_sample
from tests.threads import at_once


def let_the_heartbeat_go_stale():
    Job.objects.update(heartbeat=timezone.now() - timedelta(minutes=1))
    runner.sweep()


def test_workers_store_what_the_command_line_finds(film, sample_result):
    assert film.result.predictions.segments() == sample_result.segments
    assert film.result.female_share == sample_result.totals.female_share
    assert [str(track) for track in film.tracks.all()] == ["Track 0: mono"]
    analysis = film.result.analysis
    assert (film.result_job.state, analysis.file_hash) == ("done", film.sha256)
    assert film.result.identity == sample_result.identity


def test_of_many_workers_one_gets_the_run(user):
    add_sample(user)
    claims = at_once(lambda: Job.objects.claim_next("worker"), 6)
    assert sum(claim is not None for claim in claims) == 1


def test_messages_that_come_twice_give_one_result(user):
    movie = add_sample(user)
    at_once(lambda: start_analysis(movie), 3)
    at_once(lambda: tasks.work("analyses"), 3)
    assert Movie.objects.get().result == Result.objects.get()


def test_a_worker_given_up_for_dead_stores_nothing(user):
    add_sample(user)
    slow = Job.objects.claim_next("slow")
    let_the_heartbeat_go_stale()
    successor = Job.objects.claim_next("successor")
    runner.carry_out(slow)
    assert not Analysis.objects.exists()
    runner.carry_out(successor)
    assert Analysis.objects.get().channels.count() == 1


def test_a_live_run_is_left_alone(user):
    add_sample(user)
    Job.objects.claim_next("worker")
    runner.sweep()
    assert Job.objects.get().state == "running"


def test_a_film_that_keeps_killing_workers_fails_and_can_be_retried(browser_client, user, run_jobs):
    movie = add_sample(user)
    for _ in range(3):
        assert Job.objects.claim_next("doomed")
        let_the_heartbeat_go_stale()
    assert "stopped 3 times" in browser_client.get(movie.get_absolute_url()).text

    browser_client.post(f"/films/{movie.pk}/analyse/")
    run_jobs()
    assert Movie.objects.get().result


def test_a_result_is_stored_whole_or_not_at_all(user, monkeypatch, run_jobs):
    add_sample(user)
    monkeypatch.setattr(ChannelVerdict.objects, "bulk_create", lambda rows: 1 / 0)
    run_jobs()
    assert [kind.objects.count() for kind in (Analysis, Result, Prediction)] == [0, 0, 0]
    assert Job.objects.get().state == "failed"


def test_a_result_cannot_be_changed(film):
    with pytest.raises(TypeError, match="never changes"):
        film.result.save()


def test_a_failed_second_run_keeps_the_first_result(film, run_jobs, browser_client):
    film.path.unlink()
    start_analysis(film)
    run_jobs()
    assert Movie.objects.get().result == film.result
    page = browser_client.get(film.get_absolute_url()).text
    assert "The file cannot be read" in page
    assert "from the earlier analysis" in page


@pytest.mark.parametrize("limit", ["MEMORY", "TIME"])
def test_a_run_past_a_limit_fails_and_says_which(limit, user, settings, monkeypatch, run_jobs):
    setattr(settings, f"ANALYSIS_{limit}_LIMIT", 0)
    monkeypatch.setattr("analysis.jobs.running.BEAT_EVERY", 0.001)
    add_sample(user)
    run_jobs()
    assert f"It needed more {limit.lower()}" in Job.objects.get().error


def test_pages_say_when_no_worker_is_running(browser_client, user):
    url = add_sample(user).get_absolute_url()
    assert "No worker is running" in browser_client.get(url).text
    assert browser_client.get("/health").status_code == 503
    assert "No worker takes these queues: analyses, short" in browser_client.get("/status/").text


def test_a_new_kind_shows_on_the_queue_and_can_be_cancelled_and_retried(
    browser_client, run_jobs, monkeypatch
):
    tries = []

    def polish(job, shoes):
        tries.append(shoes)
        if len(tries) == 1:
            raise InputError("The tin is empty.")

    monkeypatch.setitem(kinds.KINDS, "polish", None)  # so that it is forgotten afterwards
    kind = kinds.Kind("polish", "Polishing", polish)
    job = kind.start("shoes", "Brown shoes", shoes=2)
    assert kind.start("shoes", "Brown shoes", shoes=3) is None
    assert "Polishing: waiting" in browser_client.get("/queue/").text
    browser_client.post(job.get_absolute_url())
    run_jobs()
    assert "Polishing was cancelled" in browser_client.get(job.get_absolute_url()).text

    browser_client.post(job.get_absolute_url(), {"action": "retry"})
    run_jobs()
    assert "The tin is empty." in browser_client.get("/queue/").text
    browser_client.post("/queue/")
    run_jobs()
    assert (tries, Job.objects.get().state) == ([2, 2], "done")


def test_a_preview_that_fails_says_so_and_is_not_tried_for_ever(film, browser_client, run_jobs):
    film.path.write_bytes(b"damaged")
    Movie.objects.update(preview_track=None)
    runner.sweep()
    run_jobs("preview")
    runner.sweep()
    assert not Job.objects.active().exists()
    assert "could not be prepared" in browser_client.get(f"/films/{film.pk}/player/").text


def test_a_cancelled_comparison_leaves_the_film_done(film, browser_client):
    assert start_analysis(film, "kumar2016", for_comparison=True)
    browser_client.post(f"/films/{film.pk}/cancel/")
    assert "cancelled" in browser_client.get(f"/films/{film.pk}/systems/").text
    for page in ("/", film.get_absolute_url()):
        assert "cancelled" not in browser_client.get(page).text.lower()
