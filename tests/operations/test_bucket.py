"""Uploads and previews in a real S3 server."""

import io
import random
import shutil
import subprocess
import uuid
from contextlib import ExitStack

import pytest
from django.core.management import CommandError, call_command

from analysis import bucket, storage
from analysis.films.removal import delete_film
from analysis.jobs import runner
from analysis.models import Job, Movie, Result
from analysis.operations.verifying import faults_in_files
from mediagender import environment
from tests.intake.test_uploads import send
from tests.sounds import TRUE_SHARE
from tests.support.running_site import Site, wait_for
from tests.support.scene import SAMPLE
from tests.support.services import frozen, object_store, services

pytestmark = pytest.mark.skipif(not shutil.which("weed"), reason="SeaweedFS is not installed")
FILM = SAMPLE.read_bytes()


@pytest.fixture(scope="module")
def store():
    with object_store() as store:
        yield store


@pytest.fixture
def address(store):
    return f"{store.url}/a%20folder/{uuid.uuid4()}"


@pytest.fixture
def in_bucket(address, settings, monkeypatch, user):
    settings.BUCKET = environment.bucket(address)
    monkeypatch.setattr(bucket, "BLOCK", 1 << 15)  # so that the sample is many blocks
    monkeypatch.setattr(storage, "BLOCK", 1 << 15)


@pytest.fixture
def uploaded(in_bucket, browser_client, run_jobs):
    send(browser_client, FILM)
    run_jobs("store")
    return Movie.objects.get()


def files_in(folder):
    return [path for path in folder.rglob("*") if path.is_file()]


def body(response):
    return b"".join(response.streaming_content)


def test_a_film_goes_there_before_it_is_analysed_and_then_plays_and_is_deleted(
    in_bucket, browser_client, run_jobs, settings, sample_result
):
    send(browser_client, FILM)
    film = Movie.objects.get()
    assert Job.objects.filter(queue="analyses").claim_next("too early") is None
    assert body(browser_client.get(f"/films/{film.pk}/media")) == FILM
    run_jobs()
    run_jobs("preview")

    assert files_in(settings.MEDIA_ROOT) == []
    assert Result.objects.get().female_share == pytest.approx(sample_result.totals.female_share)
    part = browser_client.get(f"/films/{film.pk}/media", headers={"Range": "bytes=100-99999"})
    assert (part.status_code, body(part)) == (206, FILM[100:100_000])
    assert body(browser_client.get(f"/films/{film.pk}/preview"))[4:8] == b"ftyp"
    assert browser_client.get(f"/films/{film.pk}/picture/1000-2000").status_code == 200
    assert len(storage.all_names()) == 3
    delete_film(film)
    assert storage.all_names() == set()


def test_it_reads_like_a_file(uploaded):
    rng, plain = random.Random(0), io.BytesIO(FILM)
    with uploaded.path.open("rb") as file:
        for _ in range(60):
            place = rng.choice(
                [(rng.randrange(len(FILM) + 9), 0), (-rng.randrange(9999), 2), (9, 1)]
            )
            size = rng.choice([0, 1, 999, 70_000])
            assert (file.seek(*place), file.read(size)) == (plain.seek(*place), plain.read(size))


def test_a_store_that_fails_during_a_film_never_gives_half_its_figure(
    uploaded, run_jobs, monkeypatch
):
    real, asked = bucket.Bucket.read, []

    def read(*arguments):
        asked.append(arguments)
        if len(asked) == fails_at:
            raise bucket.BucketError
        return real(*arguments)

    monkeypatch.setattr(bucket.Bucket, "read", read)
    for fails_at in (1, 2, 4, 6, 8, 10):  # noqa: B007
        asked.clear()
        with pytest.raises(bucket.BucketError):
            runner.carry_out(Job.objects.claim_next("test"))
        assert Job.objects.values_list("state", "attempts").get(kind="analysis") == ("queued", 0)
    fails_at = 0
    run_jobs()
    assert Result.objects.get().female_share == pytest.approx(TRUE_SHARE, abs=0.02)


def test_while_it_is_frozen_pages_and_uploads_work_and_nothing_is_lost(
    uploaded, browser_client, store, run_jobs
):
    browser_client.raise_request_exception = False
    with frozen(store.pid):
        playing = browser_client.get(f"/films/{uploaded.pk}/media")
        assert (playing.status_code, "file store is not answering" in playing.text) == (503, True)
        assert browser_client.get("/health").json()["store"] is False
        assert browser_client.get(uploaded.get_absolute_url()).status_code == 200
        assert send(browser_client, b"another film").status_code == 204
        with pytest.raises(bucket.BucketError):
            delete_film(uploaded)
    wait_for(lambda: browser_client.get("/health").json()["store"], every=0.3)
    run_jobs("store")
    assert (Movie.objects.count(), list(faults_in_files())) == (2, [])


def test_an_installation_moves_over_and_is_verified_backed_up_and_restored(
    film, run_jobs, address, store, settings, tmp_path
):
    run_jobs("preview")
    with pytest.raises(CommandError, match="Set MEDIAGENDER_BUCKET"):
        call_command("move_to_bucket")
    settings.BUCKET = first = environment.bucket(address)
    for _ in range(2):
        call_command("move_to_bucket")
    assert (files_in(settings.MEDIA_ROOT), list(faults_in_files())) == ([], [])
    call_command("backup", tmp_path / "backup.zip")

    store.client.put_object(Bucket="films", Key=f"{first.folder}/{film.file}", Body=b"changed")
    store.client.put_object(Bucket="films", Key=f"{first.folder}/films/stray", Body=b"stray")
    store.client.delete_object(Bucket="films", Key=f"{first.folder}/{film.preview_files[0]}")
    faults = list(faults_in_files())
    assert [line.split(":")[0] for line in faults] == ["changed", "missing", "orphaned"]
    assert "cret" not in "".join(faults)

    call_command("flush", interactive=False)
    settings.BUCKET = environment.bucket(f"{address}-restored")
    call_command("restore", tmp_path / "backup.zip")
    assert (files_in(settings.MEDIA_ROOT), list(faults_in_files())) == ([], [])
    assert Movie.objects.get().path.read_bytes() == FILM


@pytest.mark.parametrize(("right", "wrong"), [("cret", "wrong"), ("/films", "/absent")])
def test_a_wrong_key_or_bucket_shows_on_the_status_page(
    address, browser_client, settings, right, wrong
):
    settings.BUCKET = environment.bucket(address.replace(right, wrong))
    page = browser_client.get("/status/").text
    assert "refused" in page
    assert "se/" not in page


def test_workers_with_no_folder_in_common_analyse_a_library(address, tmp_path):
    with services() as (postgres, redis), ExitStack() as running:
        shared = {"DATABASE_URL": postgres.url, "CELERY_BROKER_URL": redis.url}
        machines = [tmp_path / name for name in ("site", "one", "two")]
        for folder in machines:
            folder.mkdir()
        site, *others = (Site(own, MEDIAGENDER_BUCKET=address, **shared) for own in machines)
        site.run("migrate")
        site.command.append("--web-only")
        running.callback(site.start().stop)
        for other in others:
            worker = subprocess.Popen([*other.command[:-3], "worker"], env=other.environment)
            running.callback(worker.wait)
            running.callback(worker.terminate)
        api = site.script()
        ready = "print(Worker.objects.filter(queues='analyses').count())"
        wait_for(lambda: site.run("shell", "-v0", "-c", ready).strip() == "2", 120)

        for number in range(6):  # the padding makes each a different file
            api.post(f"{site.url}/api/films?name={number}.mp4", FILM + bytes(number))

        def results():
            found = [film["result"] for film in api.get(f"{site.url}/api/films").json()["items"]]
            return all(found) and found

        shares = [result["female_share"] for result in wait_for(results, 180, every=0.5)]
        assert shares == pytest.approx([TRUE_SHARE] * 6, abs=0.02)
        who = "print(len({job.worker for job in Job.objects.filter(kind='analysis')}))"
        assert site.run("shell", "-v0", "-c", who).strip() == "2"
        assert [files_in(own / "data" / "media" / "films") for own in machines] == [[], [], []]
