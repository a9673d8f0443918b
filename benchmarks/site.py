"""The running site, through HTTP and Chromium: start, upload, result, pages and workbench."""

import os
import shutil
import sqlite3
import statistics
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

from analysis.library import SAMPLE
from benchmarks.bench import Bench, peak_megabytes
from benchmarks.long_films import long_film
from benchmarks.running_site import Site

UPLOAD_BYTES = 5_000_000_000
ANNOTATIONS = 1_000_000


def main(bench: Bench) -> None:
    folder = bench.folder("site")
    shutil.rmtree(folder)
    folder.mkdir()
    site = Site(folder).start()
    site.stop()
    bench.target("Second start, s", _seconds(site.start), "<", 5, ".1f")
    try:
        with sync_playwright() as playwright:
            page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
            page.set_default_timeout(300_000)
            site.create_account(page)
            _uploads(bench, site, page)
            _long_film(bench, site, page)
    finally:
        site.stop()
        shutil.rmtree(folder)


def _seconds(action: Callable[[], object]) -> float:
    started = time.perf_counter()
    action()
    return time.perf_counter() - started


def _upload(site: Site, page: Page, path: Path) -> None:
    page.goto(site.url + "/add/")
    page.set_input_files("input[type=file]", path)
    page.wait_for_url("**/films/*/")


def _uploads(bench: Bench, site: Site, page: Page) -> None:
    large = site.folder / "large.bin"
    large.touch()
    os.truncate(large, UPLOAD_BYTES)
    before = peak_megabytes(site.process.pid)
    seconds = _seconds(lambda: _upload(site, page, large))
    after = peak_megabytes(site.process.pid)
    row = [f"{seconds:.0f}", f"{before:.0f}", f"{after:.0f}"]
    bench.table("Uploading 5 GB", ["Seconds", "Server's peak MB before", "After"], [row])
    bench.target("Memory added by a 5 GB upload, MB", after - before, "<", 200, ".0f")
    _upload(site, page, SAMPLE)
    bench.target(
        "40 s clip: upload to result, s", _seconds(page.locator("#share").wait_for), "<", 5, ".1f"
    )


def _long_film(bench: Bench, site: Site, page: Page) -> None:
    _upload(site, page, long_film(bench, hours=3, tracks=2))
    film = page.url
    waits = {"Upload to result": _seconds(page.locator("#share").wait_for)}
    waits["Result to preview"] = _seconds(page.locator("audio").wait_for)

    def draw() -> None:
        page.goto(film)
        page.locator("#timeline .point").first.wait_for(state="attached")

    waits["Film page drawn"] = _seconds(draw)
    page.goto(film + "tracks/")
    page.fill("#id_alpha", "0.5")
    waits["Fused again"] = _seconds(lambda: _click_and_wait(page, "Apply", "Alpha 0.5"))
    page.goto(film + "labels/")
    page.get_by_role("button", name="Label the speech found").click()
    workbench = page.url

    def open_workbench() -> None:
        page.goto(workbench)
        page.get_by_text("Row 1 at").wait_for()

    bench.target("Workbench opens, s", _seconds(open_workbench), "<", 1, ".2f")
    page.mouse.click(1, 1)  # browsers play sound only after a gesture
    steps = [page.evaluate(_KEY_TO_SOUND) for _ in range(30)]
    bench.target(
        "Workbench: key to the next row's sound, slowest of 30, ms", max(steps), "<", 150, ".0f"
    )

    with (
        closing(sqlite3.connect(site.folder / "data" / "db.sqlite3", timeout=30)) as database,
        database,
    ):
        database.executescript(_FILL_WITH_LABELS)
    page.goto(film + "evaluation/")
    waits["Scored"] = _seconds(page.locator(".scores").first.wait_for)
    bench.table(
        "A three-hour film with two stereo tracks",
        ["", "Seconds"],
        ([n, f"{s:.1f}"] for n, s in waits.items()),
    )

    admin = site.url + "/admin/analysis/annotation/"
    urls = [site.url + "/", film, film + "labels/", workbench.removesuffix("workbench/"), workbench]
    urls += [film + "evaluation/", site.url + "/evaluation/", admin, admin + "?label__exact=male"]
    urls += [
        admin + "?set__id__exact=1",
        admin + "?q=ferry",
        site.url + "/admin/analysis/annotationset/",
    ]
    for url in urls:
        median = statistics.median(_answer_seconds(page, url) for _ in range(9))
        bench.target(f"{url.removeprefix(site.url)}, ms", 1000 * median, "<", 200, ".0f")


def _click_and_wait(page: Page, button: str, text: str) -> None:
    page.get_by_role("button", name=button).click()
    page.get_by_text(text).wait_for()


def _answer_seconds(page: Page, url: str) -> float:
    started = time.perf_counter()
    assert page.request.get(url, max_redirects=0).status == 200, url
    return time.perf_counter() - started


_KEY_TO_SOUND = """() => new Promise((resolve) => {
    const started = performance.now();
    const done = () => resolve(performance.now() - started);
    document.querySelector("audio").addEventListener("seeked", done, { once: true });
    document.dispatchEvent(new KeyboardEvent("keydown", { key: "m" }));
})"""
_FILL_WITH_LABELS = f"""
UPDATE analysis_annotation SET pending = 0, label = iif(id % 3, 'male', 'female');
UPDATE analysis_annotationset SET state = 'approved';
CREATE TEMP TABLE filler AS SELECT * FROM analysis_annotationset;
UPDATE filler SET id = 2, movie_id = 1, state = 'draft';
INSERT INTO analysis_annotationset SELECT * FROM filler;
WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < {ANNOTATIONS})
INSERT INTO analysis_annotation (set_id, start, "end", label, confidence, text, pending)
SELECT 2, i, i + 1, iif(i % 3, 'male', 'female'), 1, 'The words of cue ' || i, 0 FROM n;
"""
