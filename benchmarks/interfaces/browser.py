"""The running site, through Chromium."""

import os
import shutil
import tempfile
import time
from pathlib import Path

from playwright.sync_api import sync_playwright

from benchmarks.bench import peak_megabytes
from benchmarks.interfaces import many_films
from benchmarks.interfaces.local import ANALYSE
from benchmarks.interfaces.one_film import RESULT, time_film
from benchmarks.interfaces.timings import CLIP, DISC, FEATURE, LIBRARY, MANY, Timings
from benchmarks.interfaces.visit import Visit
from tests.support.running_site import Site

UPLOAD_BYTES = 5_000_000_000
ANNOTATIONS = 1_000_000
SITE_PAGES = """
    / /queue/ /evaluation/ /checks/ /checks/new/?year_from=2022 /systems/ /status/
    /add/ /intake/ /systems/new/ /series/1/ /fields/ /fields/genres/ /older-results/ /repairs/
    /reports/ /reports/new/ /dashboards/views/
    /admin/analysis/movie/ /admin/analysis/annotationset/
    /admin/analysis/annotation/ /admin/analysis/annotation/?label__exact=male
    /admin/analysis/annotation/?set__id__exact=2 /admin/analysis/annotation/?q=ferry
"""


def time_browser(timings: Timings) -> None:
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
            visit = Visit(timings, site, page)
            _upload_five_gigabytes(visit)
            for given, path in timings.films.items():
                time_film(visit, given, path)
            many_films.add_drive(visit)
            many_films.time_library(visit, MANY)
            many_films.invent_library(visit)
            many_films.time_library(visit, LIBRARY)
            _open_pages(visit)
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


def _upload_five_gigabytes(visit: Visit) -> None:
    large = visit.site.folder / "large.bin"
    large.touch()
    os.truncate(large, UPLOAD_BYTES)
    before = peak_megabytes(visit.site.web.pid)
    visit.upload(large)
    added = peak_megabytes(visit.site.web.pid) - before
    visit.timings.bench.cost("Memory added by a 5 GB upload, MB", added, "<", 200, ".0f")


def _open_pages(visit: Visit) -> None:
    visit.sql(_FILL_WITH_LABELS)
    urls = {url.removeprefix(visit.site.url) for url in (*SITE_PAGES.split(), *visit.pages)}
    times = {url: 1000 * visit.median_seconds(url) for url in sorted(urls)}
    slowest = sorted(times.items(), key=lambda item: -item[1])[:12]
    rows = ([url, f"{ms:.0f}"] for url, ms in slowest)
    bench = visit.timings.bench
    bench.table(f"The slowest of {len(times)} pages, median of 7", ["", "ms"], rows)
    bench.cost("Slowest page, ms", max(times.values()), "<", 200, ".0f")


_FILL_WITH_LABELS = f"""
CREATE TEMP TABLE filler AS SELECT * FROM analysis_annotationset WHERE id = 1;
UPDATE filler SET id = 99, movie_id = 1, is_reference = 0;
INSERT INTO analysis_annotationset SELECT * FROM filler;
WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < {ANNOTATIONS})
INSERT INTO analysis_annotation (set_id, start, "end", label, confidence, text, pending)
SELECT 99, i, i + 1, iif(i % 3, 'male', 'female'), 1, 'The words of cue ' || i, 0 FROM n;
"""
