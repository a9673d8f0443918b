"""The running site, through Chromium."""

import os
import shutil
import sqlite3
import statistics
import tempfile
import time
from contextlib import closing
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

from benchmarks.bench import peak_megabytes
from benchmarks.interfaces.local import ANALYSE
from benchmarks.interfaces.timings import CLIP, DISC, FEATURE, MANY, Timings
from ml.formats.labels import read_labels
from ml.formats.writers import FORMATS, write_subrip
from tests.support.running_site import Site

UPLOAD_BYTES = 5_000_000_000
ANNOTATIONS = 1_000_000
RESULT = "Browser: last byte to result"
FILM_PAGES = ("", "labels/", "evaluation/", "systems/", "tracks/", "edit/", "check/", "report")
SITE_PAGES = """
    / /queue/ /evaluation/ /checks/ /checks/new/ /systems/ /status/
    /dashboards/ /dashboards/trend/ /add/ /intake/ /systems/new/
    /dashboards/groups/ /dashboards/periods/ /admin/analysis/movie/ /admin/analysis/annotationset/
    /admin/analysis/annotation/ /admin/analysis/annotation/?label__exact=male
    /admin/analysis/annotation/?set__id__exact=2 /admin/analysis/annotation/?q=ferry
"""


def time_browser(timings: Timings, analysed: Path) -> None:
    with (
        tempfile.TemporaryDirectory(dir=timings.bench.folder("site")) as scratch,
        sync_playwright() as playwright,
    ):
        site = Site(Path(scratch)).start()
        site.stop()
        started = time.perf_counter()
        site.start()
        try:
            timings.bench.cost("Second start, s", time.perf_counter() - started, "<", 5, ".1f")
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
            page = browser.new_page(base_url=site.url)
            page.set_default_timeout(900_000)
            site.create_account(page)
            visit = _Visit(timings, site, page)
            visit.upload_five_gigabytes()
            for given, path in timings.films.items():
                film = visit.add_film(given, path)
                visit.label(given, film, analysed / f"{path.stem}.csv")
            visit.add_drive()
            visit.open_pages()
        finally:
            site.stop()

    timings.target(RESULT, CLIP, 5)
    for given in timings.films:
        timings.target(RESULT, given, 3 + 1.1 * timings.seconds[ANALYSE][given])
    timings.target("Browser: film page drawn", DISC, 1.5)
    timings.target("Browser: workbench opened", DISC, 1)
    for feature in ("import subtitles", "import labels", "score labels"):
        timings.target(f"Browser: {feature}", FEATURE, 1)
    timings.target("Browser: score labels", DISC, 1)


class _Visit:
    def __init__(self, timings: Timings, site: Site, page: Page) -> None:
        self._timings, self._bench, self._site, self._page = timings, timings.bench, site, page
        self._pages = SITE_PAGES.split()

    def upload_five_gigabytes(self) -> None:
        large = self._site.folder / "large.bin"
        large.touch()
        os.truncate(large, UPLOAD_BYTES)
        before = peak_megabytes(self._site.web.pid)
        self._upload(large)
        added = peak_megabytes(self._site.web.pid) - before
        self._bench.cost("Memory added by a 5 GB upload, MB", added, "<", 200, ".0f")

    def add_film(self, given: str, path: Path) -> str:
        page, timed = self._page, self._timings.of
        with timed("Browser: upload", given):
            film = self._upload(path)
        with timed(RESULT, given):
            page.locator("#share").wait_for()
        with timed("Browser: result to audio preview", given):
            while not page.request.head(film + "preview").ok:
                time.sleep(0.1)
        with timed("Browser: film page drawn", given):
            page.goto(film)
            page.locator("#timeline .point").first.wait_for(state="attached")
        page.goto(film + "tracks/")
        page.fill("#id_alpha", "0.5")
        with timed("Browser: fuse again", given):
            self._press("Apply")
            page.get_by_label("Progress").first.wait_for(state="detached")
        for extension, form in FORMATS.items():
            self._download(f"Browser: export {form.title}", given, f"{film}segments.{extension}")
        self._download("Browser: report", given, film + "report")
        self._pages += [film + tab for tab in FILM_PAGES]
        return film

    def label(self, given: str, film: str, labels: Path) -> None:
        page, timed = self._page, self._timings.of
        subtitles = self._site.folder / "cues.srt"
        subtitles.write_text(write_subrip(read_labels(labels.read_bytes()).segments, ""))
        page.goto(film + "subtitles/")
        page.set_input_files("input[type=file]", subtitles)
        with timed("Browser: import subtitles", given):
            self._press("Preview")
            self._press("Save")
        self._pages.append(page.url)

        with timed("Browser: workbench opened", given):
            self._press("Label these cues")
            page.get_by_text("Row 1 at").wait_for()
        self._pages.append(page.url)
        if given == DISC:
            page.mouse.click(1, 1)  # browsers play sound only after a gesture
            slowest = max(page.evaluate(_KEY_TO_SOUND) for _ in range(30))
            self._bench.cost("Workbench: key to sound, worst of 30, ms", slowest, "<", 150, ".0f")

        page.goto(film + "labels/import/")
        page.set_input_files("input[type=file]", labels)
        with timed("Browser: import labels", given):  # the preview, and saving
            self._press("Preview")
            self._press("Save")
        self._pages.append(page.url)
        self._press("Approve as version 1")
        with timed("Browser: score labels", given):
            page.goto(film + "evaluation/")
            page.locator(".scores").first.wait_for()

    def add_drive(self) -> None:
        page, timings = self._page, self._timings
        self._sql(f"INSERT INTO analysis_allowedfolder (path) VALUES ('{timings.drive}')")
        page.goto("/intake/")
        page.fill("#id_folder", str(timings.drive))
        page.set_input_files("input[type=file]", timings.sheet)
        with timings.of("Browser: folder and sheet, preview", MANY):
            self._press("Show the preview")
            page.get_by_role("heading", name="Preview").wait_for()
        with timings.of("Browser: folder and sheet, added", MANY):
            self._press("Add to the library")
            page.get_by_role("heading", name="Added").wait_for()
        with timings.of("Browser: the queue emptied", MANY):
            page.goto("/queue/")
            page.get_by_text("Nothing is waiting").wait_for()
        for name in ("films.csv", "films.xlsx", "segments.csv", "segments.xlsx"):
            self._download(f"Browser: export {name}", MANY, f"/exports/{name}")
        self._download("Browser: report", MANY, "/report")
        page.goto("/checks/new/")
        with timings.of("Browser: draw a spot check", MANY):
            self._press("Start the spot check")
            page.wait_for_url("**/listen/")
        self._pages.append(page.url)

    def open_pages(self) -> None:
        self._sql(_FILL_WITH_LABELS)
        times = {
            url.removeprefix(self._site.url): statistics.median(self._answer(url) for _ in range(7))
            for url in self._pages
        }
        slowest = sorted(times.items(), key=lambda item: -item[1])[:6]
        rows = ([url, f"{1000 * seconds:.0f}"] for url, seconds in slowest)
        self._bench.table(f"The slowest of {len(times)} pages, median of 7", ["", "ms"], rows)
        self._bench.cost("Slowest page, ms", 1000 * max(times.values()), "<", 200, ".0f")

    def _upload(self, path: Path) -> str:
        self._page.goto("/add/")
        self._page.set_input_files("input[type=file]", path)
        self._page.wait_for_url("**/films/*/", wait_until="commit")
        return self._page.url

    def _press(self, button: str) -> None:
        """Not by role: Playwright takes a second to name the buttons of a film's cues."""
        with self._page.expect_navigation():
            self._page.locator(f"xpath=//button[normalize-space()='{button}']").click()

    def _download(self, feature: str, given: str, url: str) -> None:
        with self._timings.of(feature, given):
            self._answer(url)

    def _answer(self, url: str) -> float:
        started = time.perf_counter()
        assert self._page.request.get(url, max_redirects=0, timeout=0).status == 200, url
        return time.perf_counter() - started

    def _sql(self, script: str) -> None:
        file = self._site.folder / "data" / "db.sqlite3"
        with closing(sqlite3.connect(file, timeout=30)) as database, database:
            database.executescript(script)


_KEY_TO_SOUND = """() => new Promise((resolve) => {
    const started = performance.now();
    const done = () => resolve(performance.now() - started);
    document.querySelector("audio").addEventListener("seeked", done, { once: true });
    document.dispatchEvent(new KeyboardEvent("keydown", { key: "m" }));
})"""
_FILL_WITH_LABELS = f"""
CREATE TEMP TABLE filler AS SELECT * FROM analysis_annotationset WHERE id = 1;
UPDATE filler SET id = 99, movie_id = 1, is_reference = 0;
INSERT INTO analysis_annotationset SELECT * FROM filler;
WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < {ANNOTATIONS})
INSERT INTO analysis_annotation (set_id, start, "end", label, confidence, text, pending)
SELECT 99, i, i + 1, iif(i % 3, 'male', 'female'), 1, 'The words of cue ' || i, 0 FROM n;
"""
