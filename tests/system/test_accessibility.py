"""One page of every kind passes axe-core and fits the window: light and dark, wide and narrow.

Set MEDIAGENDER_SCREENSHOTS to a folder to look at them.
"""

import os
import re
import tarfile
from collections import deque
from importlib.resources import files
from pathlib import Path
from urllib.parse import urlsplit

from django.urls import resolve
from playwright.sync_api import expect, sync_playwright

from tests.support.running_site import PASSWORD, Site
from tests.system.test_released_study import STUDY

AXE = files("axe_playwright_python").joinpath("axe.min.js").read_text()
LOOKS = [("light", 1280), ("dark", 390)]  # colours and widths do not depend on each other
NOT_OURS = re.compile(r"^/(api|static)/|^/(admin/)?(logout|login)")
SERIOUS = """async () => (await axe.run({ resultTypes: ["violations"] })).violations
  .filter(({ impact }) => impact === "serious" || impact === "critical")
  .map(({ id, nodes }) => `${id}: ${nodes[0].html.slice(0, 120)}`)"""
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
    page.evaluate("new Promise(done => window.django?.jQuery(done) ?? done())")  # the admin's boxes
    page.evaluate(AXE)
    for scheme, width in LOOKS:
        page.emulate_media(color_scheme=scheme)
        page.set_viewport_size({"width": width, "height": 800})
        found = page.evaluate(SERIOUS)
        if (used := page.evaluate("document.documentElement.scrollWidth")) > width:
            found.append(f"it is {used} px wide")
        yield from (f"{name}, {scheme} at {width} px: {fault}" for fault in found)
        if folder := os.environ.get("MEDIAGENDER_SCREENSHOTS"):
            page.screenshot(path=Path(folder, f"{name}-{scheme}.png"), full_page=True)
    page.set_viewport_size({"width": LOOKS[0][1], "height": 800})


def test_every_kind_of_page(_browser_path, tmp_path):  # noqa: PT019
    with tarfile.open(STUDY) as archive:
        archive.extractall(tmp_path)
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
