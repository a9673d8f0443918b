"""The data folders of released versions, and what users could see in them."""

import hashlib
import json
import tarfile
from pathlib import Path

from bs4 import BeautifulSoup

from tests.support.page_figures import figures_of
from tests.support.running_site import wait_for
from tests.support.scene import SAMPLE

FOLDER = Path(__file__).parents[1] / "system" / "released"
VERSIONS = sorted(path.name.removesuffix("-study.json") for path in FOLDER.glob("*-study.json"))
TRAINED_SYSTEM = "Boats"

_TABLES = "films segments reviewed_segments characters summary"
_EXPORTS = """
    /films/1/segments.csv /films/1/segments.csv?reviewed /labels/1/export.csv
    /labels/1/versions/1.csv /labels/1/versions/2.csv /labels/2/export.csv /labels/3/export.csv
"""
_API = """
    /api/films/1 /api/films/2 /api/films/3 /api/films/1/characters /api/films/1/labels /api/fields
    /api/checks /api/reports /api/studies
"""
_PAGES = """
    /films/1/ /films/1/characters/ /films/1/conversations/ /films/1/corrections/ /films/1/labels/
    /films/1/evaluation/ /films/2/ /films/3/systems/ /series/1/ /evaluation/ /systems/1/ /checks/1/
    /labels/1/ /dashboards/
"""


def unpack(version, folder):
    """It then holds `data` and `backup.zip`."""
    with tarfile.open(FOLDER / f"{version}-study.tar.xz") as archive:
        archive.extractall(folder)
    return folder


def shown_by(version):
    return json.loads((FOLDER / f"{version}-study.json").read_text())


class Visitor:
    def __init__(self, site, token):
        self._site, self._session, self._token = site, site.sign_in("ada"), token

    def get(self, path):
        headers = {"Authorization": f"Bearer {self._token}"} if path.startswith("/api/") else {}
        response = self._session.get(self._site.url + path, headers=headers)
        assert (path, response.status_code, response.history) == (path, 200, [])
        return response

    def post(self, path, **form):
        assert self._session.post(self._site.url + path, form, allow_redirects=False).is_redirect

    def page(self, path):
        wait_for(lambda: "Scoring…" not in self.get(path).text, every=0.5)
        return self.get(path).text

    def table(self, path):
        return self.get(path).content.decode("utf-8-sig")

    def cues(self, path):
        return json.loads(BeautifulSoup(self.page(path), "html.parser").find(id="cue-rows").text)

    def checksum(self, path):
        return hashlib.sha256(self.get(path).content).hexdigest()

    def history(self):
        page = BeautifulSoup(self.page("/admin/analysis/edit/"), "html.parser")
        return sorted(cell.text for cell in page.select(".field-summary"))

    def share_by(self, system):
        """Of the tests' scene."""
        self._site.run("analyse", SAMPLE, "--system", system, "--out", "out")
        return json.loads((self._site.folder / "out" / "sample.json").read_text())["female_share"]


def record(site, token):
    site.start()
    try:
        visitor = Visitor(site, token)
        commands = [f"export {table}" for table in _TABLES.split()]
        return {
            "token": token,
            "commands": {own: site.run(*own.split()).splitlines() for own in commands},
            "exports": {path: visitor.table(path).splitlines() for path in _EXPORTS.split()},
            "api": {path: visitor.get(path).json() for path in _API.split()},
            "pages": {path: figures_of(visitor.page(path)) for path in _PAGES.split()},
            "history": visitor.history(),
            "cues": {"/subtitles/1/": visitor.cues("/subtitles/1/")},
            "studies": {"/studies/1.zip": visitor.checksum("/studies/1.zip")},
            "trained system on the sample": {
                "name": TRAINED_SYSTEM,
                "female_share": visitor.share_by(TRAINED_SYSTEM),
            },
        }
    finally:
        site.stop()
