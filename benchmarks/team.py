"""More workers, many people at once, and inputs ten times the usual size."""

import secrets
import tempfile
import time
import timeit
import tracemalloc
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import numpy as np
import psutil
import requests

from benchmarks.bench import Bench
from benchmarks.crowd import measure_crowd
from benchmarks.installation import Installation
from ml.formats.film_sheet import read_film_sheet
from ml.formats.labels import read_labels
from ml.formats.subtitles import read_subtitles
from ml.formats.writers import write_csv, write_subrip
from ml.media.decode import read_mono
from ml.segments import Label, Segment
from tests.support.media_files import TrackToWrite, write_film
from tests.support.scene import SAMPLE
from tests.support.services import services

FILMS = 16
PEOPLE = 20
LABELS_EACH = 25
_MAKE_SET = "AnnotationSet.objects.create(movie_id=1, name='Shared', span_end=9999)"
_ANALYSE_ALL = """
from analysis.results.jobs import start_analysis
for movie in Movie.objects.all():
    start_analysis(movie)
"""
_KEEP_ANALYSING = f"""
import time
for _ in range(300):
    exec({_ANALYSE_ALL!r})
    time.sleep(3)
"""


def main(bench: Bench) -> None:
    folder, sound = bench.folder("team"), np.tile(read_mono(SAMPLE), 20)
    films = [
        write_film(folder / f"{n}.wav", [TrackToWrite(np.roll(sound, n), "pcm_s16le")])
        for n in range(FILMS)
    ]
    with services() as (postgres, redis):
        for name, urls in {
            "Embedded": (),
            "PostgreSQL and Redis": (postgres.url, redis.url),
        }.items():
            with (
                tempfile.TemporaryDirectory() as data,
                Installation(Path(data), folder / "log", *urls) as site,
            ):
                site.start("worker", "--queue", "short")
                for film in films:
                    site.api("POST", f"films?name={film.name}", film.read_bytes())
                sessions = site.sessions(PEOPLE, role=2)
                workers = [
                    site.start("worker", "--queue", "analyses", core=core) for core in (0, 1)
                ]
                _people(bench, name, site, sessions)
                with _always_analysing(site):
                    measure_crowd(bench, name, site, list(sessions))
                if urls:
                    _second_worker(bench, site, workers[1])
    _growth(bench)


@contextmanager
def _always_analysing(site: Installation) -> Iterator[None]:
    site.python(_ANALYSE_ALL)
    again = site.start("shell", "-v0", "-c", _KEEP_ANALYSING)
    yield
    site.stop(again)
    assert not site.wait_until_idle(900)


def _second_worker(bench: Bench, site: Installation, worker: psutil.Popen) -> None:
    site.wait_for_previews()
    two = _batch_seconds(site)
    site.stop(worker)
    bench.cost("Two one-core workers over one", _batch_seconds(site) / two, ">=", 1.8, ".2f")


def _batch_seconds(site: Installation) -> float:
    site.python(_ANALYSE_ALL)
    time.sleep(5)  # asking takes processor time too
    assert not site.wait_until_idle(900)
    runs = site.query(
        f"SELECT started, finished FROM analysis_job WHERE kind = 'analysis' LIMIT {FILMS}"
    )
    return (max(end for _, end in runs) - min(start for start, _ in runs)).total_seconds()


def _people(bench: Bench, name: str, site: Installation, sessions: dict[str, str]) -> None:
    def work(number: int, session: tuple[str, str]) -> int:
        """Browses, and labels rows in the one set that all share. Returns the errors met."""
        (session_key, user), token, errors = session, "t" * 32, 0
        cookies = {"mediagender_session": session_key, "mediagender_csrf": token}
        for step in range(LABELS_EACH):
            row = [30 * number + step, 30 * number + step + 1, "male", 1, "", False]
            change = {"key": secrets.token_hex(16), "user": user, "before": [], "after": [row]}
            page = ["/", "/films/1/", "/dashboards/", "/queue/", "/labels/1/workbench/"][step % 5]
            for method, path, body in (
                ("GET", page, None),
                ("POST", "/labels/1/rows/", change),
            ):
                answer = requests.request(
                    method,
                    site.url + path,
                    json=body,
                    cookies=cookies,
                    headers={"X-CSRFToken": token},
                    allow_redirects=False,
                    timeout=60,
                )
                errors += answer.status_code != 200
        return errors

    site.python(_MAKE_SET)
    assert site.wait_until_idle(0), "films must be under analysis meanwhile"
    with ThreadPoolExecutor(PEOPLE) as pool:
        errors = sum(pool.map(work, range(PEOPLE), sessions.items()))
    lost = PEOPLE * LABELS_EACH - site.query("SELECT count(*) FROM analysis_annotation")[0][0]
    bench.target(f"{name}: errors for {PEOPLE} people", errors, "<=", 0, "d")
    bench.target(f"{name}: labels lost", lost, "<=", 0, "d")


def _growth(bench: Bench) -> None:
    def segments(count: int) -> list[Segment]:
        return [Segment(2 * n, 2 * n + 1.5, Label.MALE) for n in range(count)]

    def sheet(count: int) -> str:
        return "Title,Year,Genres\n" + "".join(f"Film {n},1999,Drama\n" for n in range(count))

    readers: dict[str, tuple[Callable[[bytes], object], Callable[[int], str], int]] = {
        "label rows": (read_labels, lambda count: write_csv(segments(count)), 3000),
        "cues": (read_subtitles, lambda count: write_subrip(segments(count), ""), 2000),
        "sheet rows": (read_film_sheet, sheet, 1000),
    }
    for name, (read, make, usual) in readers.items():
        costs = []
        for data in (make(usual).encode(), make(10 * usual).encode()):
            # timeit pauses the garbage collector, whose one full pass would swamp these times.
            seconds = min(timeit.repeat(partial(read, data), number=1, repeat=3))
            tracemalloc.start()
            read(data)
            costs.append((seconds, tracemalloc.get_traced_memory()[1]))
            tracemalloc.stop()
        for measure, growth in zip(("time", "memory"), np.divide(costs[1], costs[0]), strict=True):
            bench.cost(f"Ten times {usual:,} {name}: {measure} grows by", growth, "<", 15, ".1f")
