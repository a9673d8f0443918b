"""All that can be done with one film, on the running site."""

import time
from pathlib import Path
from urllib.parse import urlsplit

from benchmarks.interfaces.timings import DISC
from benchmarks.interfaces.visit import Visit
from ml.formats.labels import read_labels
from ml.formats.writers import FORMATS, write_subrip

RESULT = "Browser: last byte to result"
_TABS = """
    . labels/ evaluation/ systems/ tracks/ edit/ check/ report
    characters/ characters/v1/ conversations/ bechdel/ review/ corrections/ editions/ listen/
"""


def time_film(visit: Visit, given: str, path: Path) -> None:
    film, labels = _add(visit, given, path), visit.site.folder / "labels.csv"
    labels.write_bytes(visit.page.request.get(f"/{film}segments.csv").body())
    _subtitles(visit, given, film, labels)
    _labels(visit, given, film, labels)
    _characters(visit, given, film)
    for extension, form in FORMATS.items():
        visit.download(f"export {form.title}", given, f"/{film}segments.{extension}")
    for name, extension in (("web page", "html"), ("PDF", "pdf"), ("Word", "docx")):
        visit.download(f"report as {name}", given, f"/{film}report.{extension}")
    draw_check(visit, given, f"/{film}check/")
    visit.pages.append(visit.page.url)
    visit.pages += [f"/{film}{tab}".removesuffix(".") for tab in _TABS.split()]


def draw_check(visit: Visit, given: str, url: str) -> None:
    """The smallest spot check that is offered."""
    page, timed = visit.page, visit.timings.of
    page.goto(url)
    page.select_option("#id_precision", index=0)
    with timed("Browser: draw a spot check", given):
        visit.press("Start the spot check")
        page.wait_for_url("**/listen/")
    with timed("Browser: answer a clip", given):
        visit.send("button[value=female]")


def _add(visit: Visit, given: str, path: Path) -> str:
    """Returns its address, as in "films/1/"."""
    page, timed = visit.page, visit.timings.of
    with timed("Browser: upload", given):
        url = visit.upload(path)
    with timed(RESULT, given):
        page.locator("#share").wait_for()
    with timed("Browser: result to audio preview", given):
        while not page.request.head(url + "preview").ok:
            time.sleep(0.1)
    visit.open("film page drawn", given, url, "#timeline .point")
    page.goto(url + "tracks/")
    page.fill("#id_alpha", "0.5")
    with timed("Browser: fuse again", given):
        visit.press("Apply")
        page.get_by_label("Progress").first.wait_for(state="detached")
    return urlsplit(url).path.removeprefix("/")


def _subtitles(visit: Visit, given: str, film: str, labels: Path) -> None:
    page, timed = visit.page, visit.timings.of
    subtitles = visit.site.folder / "cues.srt"
    subtitles.write_text(write_subrip(read_labels(labels.read_bytes()).segments, ""))
    page.goto(f"/{film}subtitles/")
    page.set_input_files("input[type=file]", subtitles)
    with timed("Browser: import subtitles", given):
        visit.press("Preview")
        visit.press("Save")
    visit.pages.append(page.url)

    with timed("Browser: workbench opened", given):
        visit.press("Label these cues")
        page.get_by_text("Row 1 at").wait_for()
    visit.pages.append(page.url)
    if given == DISC:
        page.mouse.click(1, 1)  # browsers play sound only after a gesture
        slowest = max(page.evaluate(_KEY_TO_SOUND) for _ in range(30))
        name = "Workbench: key to sound, worst of 30, ms"
        visit.timings.bench.cost(name, slowest, "<", 150, ".0f")


def _labels(visit: Visit, given: str, film: str, labels: Path) -> None:
    page, timed = visit.page, visit.timings.of
    page.goto(f"/{film}labels/import/")
    page.set_input_files("input[type=file]", labels)
    with timed("Browser: import labels", given):  # the preview, and saving
        visit.press("Preview")
        visit.press("Save")
    own = urlsplit(page.url).path
    visit.pages.append(own)
    with timed("Browser: approve labels", given):
        visit.press("Approve as version 1")
    visit.open("score labels", given, f"/{film}evaluation/", ".scores")
    visit.call("scores", given, f"{film}evaluation")

    visit.sql(_CHANGE_A_TENTH.format(pk=own.split("/")[2]))
    visit.open("changes since a version", given, own, "#changes")
    with timed("Browser: approve a second version", given):
        visit.press("Approve as version 2")
    visit.download("export a version", given, f"{own}versions/1.csv")
    visit.call("a version's rows", given, f"{own.strip('/')}/rows?version=1")
    visit.call("import labels", given, f"{film}labels?file_name=a.csv", labels.read_bytes())
    page.goto(f"/{film}evaluation/")  # so that the new scores hold up nothing that follows
    page.locator(".scores").first.wait_for()


def _characters(visit: Visit, given: str, film: str) -> None:
    page, timed = visit.page, visit.timings.of
    visit.open("characters drawn", given, f"/{film}characters/", ".cast li")
    page.locator(".cast input[name=name]").first.fill("Ada")
    with timed("Browser: name a character", given):
        visit.press("Save")
    visit.open("conversations drawn", given, f"/{film}conversations/")
    visit.open("review opened", given, f"/{film}review/", "button[name=label]")
    with timed("Browser: answer in the review", given):
        visit.send("button[name=label][value=female]")
    visit.call("characters", given, f"{film}characters")
    visit.call("reviewed segments", given, f"{film}segments?reviewed=true")


_KEY_TO_SOUND = """() => new Promise((resolve) => {
    const started = performance.now();
    const done = () => resolve(performance.now() - started);
    document.querySelector("audio").addEventListener("seeked", done, { once: true });
    document.dispatchEvent(new KeyboardEvent("keydown", { key: "m" }));
})"""
_CHANGE_A_TENTH = """
UPDATE analysis_annotation SET label = 'child' WHERE set_id = {pk}
AND (id - (SELECT min(id) FROM analysis_annotation WHERE set_id = {pk})) % 10 = 0
"""
