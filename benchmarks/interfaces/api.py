"""The API, with a running worker."""

import tempfile
from pathlib import Path

import requests
from tusclient.client import TusClient

from benchmarks.installation import Installation
from benchmarks.interfaces.timings import CLIP, FEATURE, MANY, Timings
from tests.support.running_site import wait_for


def time_api(timings: Timings) -> None:
    with (
        tempfile.TemporaryDirectory(dir=timings.bench.folder("api")) as scratch,
        Installation(Path(scratch, "data"), Path(scratch, "log")) as site,
    ):
        site.start("worker")
        wait_for(lambda: requests.get(f"{site.url}/health", timeout=9).ok)
        for given in (CLIP, FEATURE):
            _one_film(timings, site, given)
        with timings.of("API: upload and analyse", MANY):
            for film in timings.drive.glob("*.m4a"):
                site.api("POST", "films?name=short.m4a", film.read_bytes())
            assert not site.wait_until_idle(900)


def _one_film(timings: Timings, site: Installation, given: str) -> None:
    with timings.of("API: upload by tus", given):
        client = TusClient(f"{site.url}/uploads/", site.headers)
        film = str(timings.films[given])
        client.uploader(film, chunk_size=16_000_000, metadata={"filename": given}).upload()
    newest = f"films/{site.api('GET', 'films')['items'][-1]['id']}"
    with timings.of("API: last byte to result", given):
        wait_for(lambda: site.api("GET", newest)["result"], 600, every=0.2)
    with timings.of("API: segments", given):
        site.api("GET", f"{newest}/segments")
    site.wait_for_previews()
