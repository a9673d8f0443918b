"""A hundred films through real workers while everything around them breaks, on both set-ups.

Needs root, to mount the small scratch volume that it fills, and SeaweedFS on the path.
"""

import os
import random
import sqlite3
import subprocess
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from operator import itemgetter
from pathlib import Path

import numpy as np
import psutil
import psycopg2
from tusclient.client import TusClient

from benchmarks.bench import Bench
from benchmarks.installation import Installation
from benchmarks.outages import measure_outage, without_scheduler
from ml.formats.writers import speech_only
from ml.hashes import sha256_of
from ml.media.decode import read_mono
from ml.pipeline import analyse
from tests.support.media_files import TrackToWrite, write_film
from tests.support.running_site import wait_for
from tests.support.scene import SAMPLE
from tests.support.services import Postgres, Redis, frozen, object_store, services

FILMS = 100
KILLED_AMONG = 70  # the rest come while a service is away
_SEGMENT = itemgetter("start", "end", "label", "confidence")
_RESULTS_BY_FILM = """
SELECT a.movie_id, count(*) FROM analysis_result r
JOIN analysis_analysis a ON a.id = r.analysis_id GROUP BY 1
"""
_SEND_AGAIN = """
from analysis.jobs.kinds import wake
for job in Job.objects.all():
    wake(job.queue), wake(job.queue)
"""


def main(bench: Bench) -> None:
    folder, scene = bench.folder("faults"), read_mono(SAMPLE)

    def film(name: str, repeats: int, shift: int) -> Path:
        sound = np.roll(np.tile(scene, repeats), shift)
        return write_film(folder / f"{name}.wav", [TrackToWrite(sound, "pcm_s16le")])

    films = [film(f"film-{number}", 2, 5000 * number) for number in range(FILMS)]
    deadly = film("deadly", 40, 0)
    expected = {sha256_of(path): speech_only(analyse(path).segments) for path in films}
    with services() as (postgres, redis), object_store() as store:
        for name, urls in (
            ("Embedded", ()),
            ("PostgreSQL, Redis and S3", (postgres.url, redis.url, store.url)),
        ):
            with (
                _small_volume(folder / "volume") as data,
                Installation(data, folder / f"{name}.log", *urls) as site,
            ):
                _upload_through_a_crash(site, deadly)
                queues = ("analyses", "analyses", "short")
                workers = [site.start("worker", "--queue", queue) for queue in queues]
                restarted = (redis, postgres) if urls else ()
                restarts, kills = _disturb(site, workers, films[:KILLED_AMONG], restarted)
                if urls:
                    pids = {"queue": redis.pid, "database": postgres.pid, "store": store.pid}
                    outages = {service: frozen(pid) for service, pid in pids.items()}
                else:  # with a bucket, the site's own worker would have a second scheduler
                    outages = {"scheduler": without_scheduler(workers[-1])}
                rest = films[KILLED_AMONG:]
                for number, (service, outage) in enumerate(outages.items()):
                    measure_outage(bench, name, site, service, outage, rest[number :: len(outages)])
                print(f"{name}: {kills} workers were killed")
                bench.target(f"{name}: films stuck", site.wait_until_idle(180), "<=", 0, "d")
                bench.cost(
                    f"{name}: slowest restart of a killed run, s", max(restarts), "<=", 60, ".0f"
                )
                failed = site.query(
                    "SELECT movie_id, attempts FROM analysis_job "
                    "WHERE kind = 'analysis' AND state = 'failed'"
                )
                bench.target(
                    f"{name}: the deadly film failed at its third try",
                    int((1, 3) in failed),
                    ">=",
                    1,
                    "d",
                )
                for pk, _ in failed:
                    if pk != 1:
                        site.api("POST", f"films/{pk}/analyse")
                site.wait_until_idle(120)
                counts = dict(site.query(_RESULTS_BY_FILM))
                right = sum(
                    counts.get(pk) == 1
                    and [_SEGMENT(s) for s in site.api("GET", f"films/{pk}/segments")]
                    == [(s.start, s.end, s.label, s.confidence) for s in expected[sha256]]
                    for pk, sha256 in site.query(
                        "SELECT id, sha256 FROM analysis_movie WHERE id > 1"
                    )
                )
                print(f"{name}: {len(failed) - 1} films were started again by hand")
                title = f"{name}: films with one undisturbed result"
                bench.target(title, right, ">=", FILMS, "d")


@contextmanager
def _small_volume(folder: Path) -> Iterator[Path]:
    folder.mkdir(exist_ok=True)
    subprocess.run(["mount", "-t", "tmpfs", "-o", "size=1200m", "tmpfs", folder], check=True)
    try:
        yield folder
    finally:
        subprocess.run(["umount", "--lazy", folder], check=True)


def _disturb(
    site: Installation,
    workers: Sequence[psutil.Process],
    films: Sequence[Path],
    servers: Sequence[Postgres | Redis],
) -> tuple[list[float], int]:
    """Returns how long each killed run of the deadly film took to restart, and the kills."""
    rng, kills = random.Random(0), 0
    with ThreadPoolExecutor() as pool:
        restarts = pool.submit(_kill_whoever_takes_film_one, site, workers)
        uploading = pool.submit(site.upload_all, films)
        faults: list[Callable[[], object]] = [
            lambda: site.python(_SEND_AGAIN),
            lambda: _fill_the_disk(site.data),
        ]
        faults += [_restarter(server) for server in servers]
        while not uploading.done() or faults:
            time.sleep(4)
            _kill_children(rng.choice(workers))
            kills += 1
            if faults and kills % 3 == 0:
                faults.pop(0)()
        uploading.result()
        return restarts.result(), kills + 3


def _restarter(server: Postgres | Redis) -> Callable[[], None]:
    def restart() -> None:
        server.stop()
        time.sleep(3)
        server.start()

    return restart


def _kill_children(supervisor: psutil.Process) -> None:
    for process in supervisor.children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            process.kill()


def _upload_through_a_crash(site: Installation, film: Path) -> None:
    client = TusClient(site.url + "/uploads/", site.headers)
    uploader = client.uploader(str(film), chunk_size=100_000, retries=90, retry_delay=1)
    with ThreadPoolExecutor() as pool:
        sending = pool.submit(uploader.upload)
        wait_for(lambda: uploader.offset)
        site.web.kill()
        site.web.wait()
        assert uploader.offset < film.stat().st_size, "the kill came too late to prove anything"
        site.start_web()
        sending.result()
    assert site.query("SELECT sha256 FROM analysis_movie") == [(sha256_of(film),)]


def _kill_whoever_takes_film_one(
    site: Installation, workers: Sequence[psutil.Process]
) -> list[float]:
    killed_at: list[float] = []

    def next_try() -> str:
        with suppress(psycopg2.Error, sqlite3.Error):
            sql = "SELECT attempts, worker FROM analysis_job WHERE subject = 'result 1'"
            ((attempts, worker),) = site.query(sql)
            return worker if attempts > len(killed_at) else ""
        return ""

    while len(killed_at) < 3:
        name = wait_for(next_try, 150, every=0.2)
        _kill_children(next(worker for worker in workers if f"-{worker.pid}@" in name))
        killed_at.append(time.monotonic())
    return np.diff(killed_at).tolist()


def _fill_the_disk(volume: Path) -> None:
    assert os.path.ismount(volume)
    with (volume / "filler").open("wb", buffering=0) as filler, suppress(OSError):
        while True:
            filler.write(bytes(1 << 20))
    time.sleep(6)
    (volume / "filler").unlink()
