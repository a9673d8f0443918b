"""What people and monitors get from the site while one of its services does not answer."""

import math
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import AbstractContextManager, contextmanager
from itertools import cycle
from pathlib import Path

import psutil
import requests

from benchmarks.bench import Bench
from benchmarks.installation import Installation
from tests.support.running_site import wait_for

LEAST_SECONDS, MOST_SECONDS = 15, 60
# Each is asked for twice a second. So many monitors must not crowd the people out.
PATHS = ("/", "/status/", "/films/2/media", "/films/2/", *["/health"] * 10)
# What may answer 503, beside /health. Everything else must go on working.
_MAY_REFUSE = {"database": PATHS, "store": ("/films/2/media",)}


@contextmanager
def without_scheduler(supervisor: psutil.Process) -> Iterator[None]:
    """Its supervisor is held up, since it would replace it before anything could be seen."""
    supervisor.suspend()
    try:
        for process in supervisor.children(recursive=True):
            process.kill()
        yield
    finally:
        supervisor.resume()


def measure_outage(
    bench: Bench,
    name: str,
    site: Installation,
    service: str,
    outage: AbstractContextManager,
    films: Sequence[Path],
) -> None:
    """The films are uploaded meanwhile."""
    (session,) = site.sessions(1, role=3)
    cookies = {"mediagender_session": session}

    def ask(path: str) -> tuple[float, int]:
        started = time.monotonic()
        try:
            answer = requests.get(site.url + path, cookies=cookies, timeout=30)
        except requests.RequestException:
            return math.inf, 0
        return time.monotonic() - started, answer.status_code

    def faults() -> set[str]:
        states = requests.get(f"{site.url}/health", timeout=30).json()
        return {name for name, is_fine in states.items() if not is_fine}

    wait_for(lambda: not faults(), 120, every=1)
    asked: list[Future[tuple[float, int]]] = []
    with ThreadPoolExecutor(400) as pool, outage:
        started, is_named = time.monotonic(), False
        uploading = pool.submit(site.upload_all, films)
        while time.monotonic() - started < (LEAST_SECONDS if is_named else MOST_SECONDS):
            asked += [pool.submit(ask, path) for path in PATHS]
            is_named = is_named or service in faults()
            time.sleep(0.5)
        wait(asked)  # or the end of the outage would answer those that hang
    seconds, statuses = zip(*(answer.result() for answer in asked), strict=True)
    title = f"{name}, with no {service}"
    print(f"{title}: {len(asked)} requests, of which {statuses.count(503)} got a 503")
    bench.cost(f"{title}: slowest answer, s", max(*seconds, *uploading.result()), "<=", 5, ".1f")
    refusing = {"/health", *_MAY_REFUSE.get(service, ())}
    errors = sum(
        status != 200 and not (status == 503 and path in refusing)
        for path, status in zip(cycle(PATHS), statuses, strict=False)
    )
    bench.target(f"{title}: other errors", errors, "<=", 0, "d")
    bench.target(f"{title}: /health names it", int(is_named), ">=", 1, "d")
    wait_for(lambda: not faults(), 120, every=1)
