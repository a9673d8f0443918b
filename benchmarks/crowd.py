"""A hundred browsers and twenty slow downloads at once."""

import http.client
import random
import socket
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing

import numpy as np

from benchmarks.bench import Bench
from benchmarks.installation import Installation

BROWSERS, CONNECTIONS_EACH = 100, 6
DOWNLOADS, DOWNLOAD_SPEED = 20, 50_000  # bytes a second
SECONDS = 60
READING_TIME = 10  # s on a page, on average
PAGES = ("/", "/films/1/", "/dashboards/", "/queue/", "/films/1/labels/", "/status/")


def measure_crowd(bench: Bench, name: str, site: Installation, sessions: Sequence[str]) -> None:
    """Film 1 must be much larger than what sockets buffer, and analyses must be waiting."""
    end = time.monotonic() + SECONDS
    cookies = [{"Cookie": f"mediagender_session={key}"} for key in sessions]
    with ThreadPoolExecutor(BROWSERS + DOWNLOADS) as pool:
        downloads = [pool.submit(_download, site.port, cookies[0], end) for _ in range(DOWNLOADS)]
        browsers = [
            pool.submit(_browse, site.port, cookies[n % len(cookies)], random.Random(n), end)
            for n in range(BROWSERS)
        ]
    assert site.wait_until_idle(0), "films must be under analysis throughout"
    times = [seconds for browser in browsers for seconds in browser.result()]
    answered = [1000 * seconds for seconds in times if seconds is not None]
    errors = times.count(None) + sum(not download.result() for download in downloads)
    print(f"{name}: {len(times)} pages, with a median of {np.median(answered):.0f} ms")
    bench.target(f"{name}: errors for {BROWSERS} browsers", errors, "<=", 0, "d")
    slow = float(np.percentile(answered, 95))
    bench.cost(f"{name}: their pages, 95th percentile, ms", slow, "<", 500, ".0f")


def _browse(
    port: int, cookie: dict[str, str], rng: random.Random, end: float
) -> list[float | None]:
    """Each page's seconds, or None for an error. It opens anew what the server may have closed."""
    times: list[float | None] = []
    while time.monotonic() < end:
        with ExitStack() as opened:
            try:
                *_, used = (opened.enter_context(_connect(port)) for _ in range(CONNECTIONS_EACH))
                time.sleep(rng.uniform(0, 2 * READING_TIME))
                if (started := time.monotonic()) > end:
                    break
                used.request("GET", rng.choice(PAGES), headers=cookie)
                answer = used.getresponse()
                answer.read()
                times.append(time.monotonic() - started if answer.status == 200 else None)
            except OSError, http.client.HTTPException:
                times.append(None)
    return times


def _download(port: int, cookie: dict[str, str], end: float) -> bool:
    """Whether it was still flowing at the end."""
    try:
        with _connect(port) as connection:
            assert connection.sock
            connection.sock.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, DOWNLOAD_SPEED)
            connection.request("GET", "/films/1/media", headers=cookie)
            answer = connection.getresponse()
            while time.monotonic() < end and answer.read(DOWNLOAD_SPEED):
                time.sleep(1)
            return answer.status == 200 and time.monotonic() >= end
    except OSError, http.client.HTTPException:
        return False


def _connect(port: int) -> closing[http.client.HTTPConnection]:
    connection = http.client.HTTPConnection("127.0.0.1", port, timeout=30)
    connection.connect()
    return closing(connection)
