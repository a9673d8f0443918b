"""One page of every kind passes axe-core and fits the window: light and dark, wide and narrow.

Colours and widths do not depend on each other, so two of the four looks are tried. Set
MEDIAGENDER_SCREENSHOTS to a folder to try all four, and to look at them.
"""

import os
import re
from collections import deque
from importlib.resources import files
from pathlib import Path
from urllib.parse import urlsplit

from django.urls import resolve
from playwright.sync_api import expect, sync_playwright

from analysis.models import Movie
from tests.manual.reading import write_examples
from tests.release.stored import unpack
from tests.support.running_site import PASSWORD, Site

AXE = files("axe_playwright_python").joinpath("axe.min.js").read_text()
PICTURES = os.environ.get("MEDIAGENDER_SCREENSHOTS")
LOOKS = [("light", 1280), ("dark", 390), ("light", 390), ("dark", 1280)][: 4 if PICTURES else 2]
NOT_OURS = re.compile(r"^/(api|static)/|^/(admin/)?(logout|login|r/)")
SERIOUS = """async () => (await axe.run({ resultTypes: ["violations"] })).violations
  .filter(({ impact }) => impact === "serious" || impact === "critical")
  .map(({ id, nodes }) => `${id}: ${nodes[0].html.slice(0, 120)}`)"""
CUT_TABLES = """async () => {
  for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);
  return [...document.querySelectorAll(".scrolls:has(.scores)")]
    .filter((frame) => frame.scrollWidth > frame.clientWidth)
    .map((frame) => `the table ${frame.ariaLabel} is cut off`);
}"""
PREPARE = """
from analysis.films.details import set_details
long = "Harbour_Lights_FINAL_v2_international_master_prores_422_hq_2160p_stereo_and_surround"
set_details(Movie.objects.get(pk=4), {"title": long, "series": "Harbours", "episode": 1}, None)
Movie.objects.filter(pk=4).update(file_name=long + ".mov")
"""


def kind_of(path):
    """Django's own pages for history and deleting are the same for every model."""
    return re.sub(r"admin:\w+_(history|delete)", r"admin:\1", resolve(path).view_name)


def faults_of(page, name):
    page.evaluate(
        "new Promise(done => window.django?.jQuery?.(done) ?? done())"
    )  # the admin's boxes
    page.evaluate(AXE)
    for scheme, width in LOOKS:
        page.emulate_media(color_scheme=scheme)
        page.set_viewport_size({"width": width, "height": 800})
        found = page.evaluate(CUT_TABLES) + page.evaluate(SERIOUS)
        if (used := page.evaluate("document.documentElement.scrollWidth")) > width:
            found.append(f"it is {used} px wide")
        yield from (f"{name}, {scheme} at {width} px: {fault}" for fault in found)
        if PICTURES:
            page.screenshot(path=Path(PICTURES, f"{name}-{scheme}-{width}.png"), full_page=True)
    page.set_viewport_size({"width": LOOKS[0][1], "height": 800})


def test_every_kind_of_page(_browser_path, tmp_path):  # noqa: PT019
    unpack("0.1.0", tmp_path)
    site = Site(tmp_path).start()
    try:
        site.run("shell", "-c", PREPARE)
        with sync_playwright() as playwright:
            page = playwright.chromium.launch(executable_path=_browser_path).new_page(
                base_url=site.url
            )
            page.set_default_timeout(120_000)
            page.goto("/login/")
            faults = list(faults_of(page, "signing-in"))
            page.get_by_label("Username").fill("ada")
            page.get_by_label("Password").fill(PASSWORD)
            page.get_by_role("button", name="Sign in").click()
            page.goto("/add/")
            page.get_by_role("button", name="Try the sample").click()
            expect(page.locator("#share")).to_be_visible(timeout=120_000)
            starts = [page.url + "characters/", page.url + "conversations/", page.url + "review/"]
            page.goto("/reports/new/")
            page.locator("main form[method=post] button").first.click()
            page.wait_for_load_state()
            waiting, seen = deque(["/films/1/", *starts, page.url, "/checks/3/listen/", "/"]), set()
            while waiting:
                address = waiting.popleft()
                path = urlsplit(address).path
                if NOT_OURS.search(path) or (name := kind_of(path)) in seen:
                    continue
                seen.add(name)
                answer = page.request.get(address)
                if (
                    "html" not in answer.headers["content-type"]
                    or "content-disposition" in answer.headers
                ):
                    continue
                assert page.goto(address).ok, address
                faults += faults_of(page, name.replace(":", "-"))
                waiting += page.eval_on_selector_all("a[href^='/']", "all => all.map(a => a.href)")
        assert len(seen) > 60
        assert not faults, "\n".join(faults)
    finally:
        site.stop()


def test_the_pages_that_no_link_leads_to(page, site, tmp_path):
    """Those that answer a form or a mistake, and charts with many films."""
    faults = []

    def look(name):
        page.wait_for_load_state()
        faults.extend(faults_of(page, name))

    def press(name):
        page.get_by_role("button", name=name, exact=True).first.click()

    page.set_default_timeout(120_000)
    look("welcome")
    press("Show an example library")
    page.wait_for_url("**/dashboards/")
    for view in ("", "trend/", "groups/", "periods/", "compare/", "ranking/"):
        page.goto(f"{site.url}/dashboards/{view}")
        look(f"example-{view.strip('/') or 'overview'}")
    page.goto(site.url)
    page.get_by_label("Tick all films on this page").check()
    look("example-ticked")
    page.get_by_label("With the ticked films").select_option("delete")
    press("Go")
    look("deleting-films")
    page.goto(f"{site.url}/fields/")
    page.get_by_role("link", name="Country").click()
    page.get_by_role("link", name="Change the field").click()
    look("field")
    press("Delete…")
    look("question")

    write_examples(tmp_path)
    page.goto(f"{site.url}/intake/")
    page.get_by_label("Folder on the server").fill(str(tmp_path / "films"))
    page.get_by_label("Spreadsheet").set_input_files(tmp_path / "films.csv")
    press("Show the preview")
    page.get_by_role("heading", name="How the columns are read").wait_for()
    look("intake-preview")
    press("Add to the library")
    page.get_by_role("heading", name="Added").wait_for()
    look("intake-done")
    film = site.url + Movie.objects.earliest("pk").get_absolute_url()
    for address, name in (("subtitles/", "film.srt"), ("labels/import/", "labels.csv")):
        page.goto(film + address)
        page.locator("input[type=file]").set_input_files(tmp_path / name)
        press("Preview")
        look(f"preview-of-{name}")

    page.goto(f"{site.url}/films/0/")
    look("not-found")
    page.goto(f"{site.url}/tokens/")
    page.get_by_label("What a new token is for").fill("R")
    page.context.clear_cookies(name="mediagender_csrf")
    press("Make a token")
    expect(page.get_by_role("heading", name="This page was out of date")).to_be_visible()
    look("stale-form")
    assert not faults, "\n".join(faults)
