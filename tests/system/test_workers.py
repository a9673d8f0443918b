"""The launcher and its workers, when things go wrong."""

import hashlib
import json
import socket
from datetime import timedelta
from urllib.request import urlopen

import numpy as np
import pytest
from django.utils import timezone
from tusclient.client import TusClient

from analysis.jobs.worker_heartbeat import queues_without_a_worker
from analysis.models import Job, Movie, Result, User, Worker
from tests.sounds import TRUE_SHARE, scene
from tests.support.media_files import TrackToWrite, write_film
from tests.support.running_site import has_ended, wait_for
from tests.support.scene import SAMPLE


@pytest.fixture(scope="module")
def long_film(tmp_path_factory):
    track = TrackToWrite(np.tile(scene(), 50), "pcm_s16le")
    return write_film(tmp_path_factory.mktemp("films") / "long.wav", [track])


@pytest.fixture
def upload(site, client, settings):
    """Through an independent tus client."""
    settings.MEDIA_ROOT = site.folder / "data" / "media"
    client.force_login(User.objects.create_user("ada", role=User.Role.MANAGER))
    token = "t" * 32
    cookies = f"mediagender_session={client.session.session_key}; mediagender_csrf={token}"
    tus = TusClient(site.url + "/uploads/", {"Cookie": cookies, "X-CSRFToken": token})

    def send(path):
        tus.uploader(str(path), chunk_size=20_000_000, metadata={"filename": path.name}).upload()
        return Movie.objects.get(sha256=hashlib.sha256(path.read_bytes()).hexdigest())

    return send


def under_way():
    return Job.objects.filter(kind="analysis", state="running", progress__gt=0).first()


def finished(movie):
    return wait_for(lambda: Result.objects.filter(analysis__movie=movie).first(), 90)


def test_a_killed_worker_is_replaced_and_its_film_gets_one_result(site, upload, long_film):
    movie = upload(long_film)
    wait_for(under_way)
    worker = site.worker("analyses")
    for process in (worker, *worker.children()):
        process.kill()
    wait_for(lambda: not worker.is_running())
    Job.objects.update(heartbeat=timezone.now() - timedelta(minutes=1))  # spares the wait

    assert finished(movie).female_share == pytest.approx(TRUE_SHARE, abs=0.02)
    assert (Result.objects.count(), Job.objects.get(kind="analysis").attempts) == (1, 2)


def test_cancel_stops_the_analysis_and_not_the_worker(site, upload, long_film):
    movie = upload(long_film)
    wait_for(under_way)
    processes = site.worker("analyses").children()
    movie.jobs.cancel()

    finished(upload(SAMPLE))
    assert movie.jobs.get().state == "cancelled"
    assert not movie.analyses.exists()
    assert site.worker("analyses").children() == processes


def test_ctrl_c_stops_everything_and_the_next_start_goes_on(site, upload, long_film):
    movie = upload(long_film)
    wait_for(under_way)
    listening = [c.laddr.ip for c in site.web.net_connections() if c.status == "LISTEN"]
    assert listening == ["127.0.0.1"]
    wait_for(lambda: not queues_without_a_worker() and Worker.objects.exclude(swept=None))
    assert json.load(urlopen(site.url + "/health")) == dict.fromkeys(
        ["database", "queue", "workers", "scheduler", "disk"], True
    )
    children = site.process.children(recursive=True)

    assert site.stop() == 0
    wait_for(lambda: all(map(has_ended, children)), 5)
    with pytest.raises(ConnectionRefusedError):
        socket.create_connection(("127.0.0.1", site.port))
    assert Job.objects.values_list("state", "attempts").get() == ("queued", 0)

    assert site.start().setup_link == ""
    assert finished(movie).female_share == pytest.approx(TRUE_SHARE, abs=0.02)


def test_the_scheduler_is_replaced_with_its_worker(site):
    def last_sweep():
        return Worker.objects.exclude(swept=None).values_list("swept", flat=True).first()

    wait_for(last_sweep)
    worker = site.worker("short")
    worker.kill()
    wait_for(lambda: has_ended(worker))
    before = last_sweep()
    wait_for(lambda: last_sweep() > before)
