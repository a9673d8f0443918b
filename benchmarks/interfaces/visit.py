"""A running site, with a person's browser and a script's token."""

import sqlite3
import statistics
import time
from contextlib import closing
from pathlib import Path

from playwright.sync_api import Page

from benchmarks.interfaces.timings import Timings
from tests.support.running_site import Site


class Visit:
    def __init__(self, timings: Timings, site: Site, page: Page) -> None:
        self.timings, self.site, self.page = timings, site, page
        self.pages: list[str] = []  # to be timed at the end, when the library is at its largest
        self._script = site.script()

    def upload(self, path: Path) -> str:
        """Returns the film's address."""
        self.page.goto("/add/")
        self.page.set_input_files("input[type=file]", path)
        self.page.wait_for_url("**/films/*/", wait_until="commit")
        return self.page.url

    def press(self, button: str) -> None:
        """Not by role: Playwright takes a second to name the buttons of a film's cues."""
        self.send(f"xpath=//button[normalize-space()='{button}']")

    def send(self, selector: str) -> None:
        with self.page.expect_navigation():
            self.page.locator(selector).first.click()

    def open(self, feature: str, given: str, url: str, drawn: str = "h1") -> None:
        """Times a page until it has the element `drawn`."""
        with self.timings.of(f"Browser: {feature}", given):
            self.page.goto(url)
            self.page.locator(drawn).first.wait_for(state="attached")

    def download(self, feature: str, given: str, url: str) -> None:
        with self.timings.of(f"Browser: {feature}", given):
            self._answer(url)

    def call(self, feature: str, given: str, path: str, body: bytes | None = None) -> None:
        with self.timings.of(f"API: {feature}", given):
            method = "GET" if body is None else "POST"
            self._script.request(
                method, f"{self.site.url}/api/{path}", data=body
            ).raise_for_status()

    def run(self, feature: str, given: str, *arguments: str | Path) -> None:
        with self.timings.of(f"Command: {feature}", given):
            self.site.run(*arguments)

    def median_seconds(self, url: str) -> float:
        return statistics.median(self._answer(url) for _ in range(7))

    def sql(self, script: str) -> None:
        file = self.site.folder / "data" / "db.sqlite3"
        with closing(sqlite3.connect(file, timeout=30)) as database, database:
            database.executescript(script)

    def _answer(self, url: str) -> float:
        started = time.perf_counter()
        assert self.page.request.get(url, max_redirects=0, timeout=0).status == 200, url
        return time.perf_counter() - started
