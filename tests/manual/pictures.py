"""Follows docs/first-report.md on a new site, and takes the manual's pictures on the way."""

import shutil
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

from mediagender.data_folder import ROOT
from tests.manual.reading import write_examples
from tests.support.running_site import Site, wait_for
from tests.support.speaker_model import provide_speaker_model

WIDTH = 1200


class Tour:
    def __init__(self, page, folder, out):
        self.page, self.folder, self.out = page, folder, out
        page.set_default_timeout(120_000)
        page.set_viewport_size({"width": WIDTH, "height": 900})

    def take(self):
        self.example_library()
        self.sample()
        self.folder_of_films()

    def example_library(self):
        self.press("Show an example library")
        self.link("By group")
        self.picture("explore", down_to="#finding .js-plotly-plot")
        self.link("Reports")
        self.link("New report")
        self.press("Make the report")
        self.picture("report", down_to="section.card:has(.quoted)")
        with self.page.expect_download() as download:
            self.link("Download PDF")
        download.value.save_as(self.folder / "report.pdf")
        self.press("Remove the example")

    def sample(self):
        self.press("Try the sample")
        self.page.locator("#timeline.js-plotly-plot").wait_for()
        self.page.get_by_role("button", name="Next segment").click()
        video = self.page.locator("video")
        wait_for(lambda: video.evaluate("video => video.currentTime") > 3)
        video.evaluate("video => video.pause()")
        self.picture("film", down_to="section:has(#timeline)")
        self.link("Do a spot check")
        self.press("Start the spot check")
        self.picture("spot-check", down_to="#clip")
        self.link("Library")
        self.link("Sample")
        self.link("Characters")
        self.press("Use the subtitles' names")
        self.link("Characters")
        self.picture("characters", down_to="section:has(.cast)")

    def folder_of_films(self):
        write_examples(self.folder)
        self.link("Add films")
        self.link("From a folder or spreadsheet")
        self.page.get_by_label("Folder on the server").fill(str(self.folder / "films"))
        self.page.get_by_label("Allow this folder").check()
        self.page.get_by_label("Spreadsheet").set_input_files(self.folder / "films.csv")
        self.press("Show the preview")
        # The page names the scratch folder, where the manual speaks of /mnt/films.
        self.page.locator(".intake .heading .muted").evaluate(
            "(line, folder) => line.textContent = line.textContent.replace(folder, '/mnt')",
            str(self.folder),
        )
        self.picture("preview", down_to="section:has(.sheet-rows)")
        self.press("Add to the library")
        self.link("Follow the queue")
        self.page.get_by_text("Nothing is waiting").wait_for()

    def link(self, name):
        self.page.get_by_role("link", name=name).first.click()

    def press(self, name):
        self.page.get_by_role("button", name=name, exact=True).click()

    def picture(self, name, down_to):
        last = self.page.locator(down_to).first
        last.wait_for()
        self.page.wait_for_load_state("networkidle")
        self.page.mouse.move(0, 0)
        height = last.evaluate("last => last.getBoundingClientRect().bottom + scrollY") + 12
        self.page.screenshot(
            path=self.out / f"{name}.png",
            full_page=True,
            clip={"x": 0, "y": 0, "width": WIDTH, "height": height},
        )


def main():
    provide_speaker_model()
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        site = Site(Path(scratch)).start()
        try:
            page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
            site.create_account(page)
            Tour(page, Path(scratch), ROOT / "docs" / "pictures").take()
        finally:
            site.stop()


if __name__ == "__main__":
    main()
