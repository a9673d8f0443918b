"""A whole study that 0.1.0 stored still shows the figures that 0.1.0 showed.

Only what users can reach is compared: commands, pages, exports and the API.
"""

import csv
import hashlib
import json
import tarfile
from pathlib import Path

import pytest
from bs4 import BeautifulSoup

from tests.support.page_figures import missing_figures
from tests.support.running_site import Site, wait_for
from tests.support.scene import SAMPLE

STUDY = Path(__file__).with_name("released") / "0.1.0-study.tar.xz"
SHOWN = json.loads(STUDY.with_name("0.1.0-study.json").read_text())


@pytest.fixture
def unpacked(tmp_path):
    with tarfile.open(STUDY) as archive:
        archive.extractall(tmp_path / "old")
    return tmp_path / "old"


def test_from_the_data_folder(unpacked):
    assert_whole(Site(unpacked))


def test_from_the_backup(unpacked, shared_services, tmp_path):
    site = Site(tmp_path, **shared_services)
    site.run("restore", unpacked / "backup.zip")
    assert_whole(site)


def assert_whole(site):
    site.start()
    try:
        user = User(site)
        assert_same_tables(site, user)
        assert_same_pages(user)
        assert_trained_system_runs(site)
        assert_stored_frames_fuse(user)
        assert "as they should be" in site.run("verify")
    finally:
        site.stop()


class User:
    def __init__(self, site):
        self._url, self._session = site.url, site.sign_in("ada")

    def get(self, path):
        headers = {"Authorization": f"Bearer {SHOWN['token']}"} if path.startswith("/api/") else {}
        response = self._session.get(self._url + path, headers=headers)
        assert (path, response.status_code, response.history) == (path, 200, [])
        return response

    def post(self, path, **form):
        assert self._session.post(self._url + path, form, allow_redirects=False).is_redirect


def assert_same_tables(site, user):
    for command, lines in SHOWN["commands"].items():
        assert_same_rows(lines, site.run(*command.split()))
    for path, lines in SHOWN["exports"].items():
        assert_same_rows(lines, user.get(path).content.decode("utf-8-sig"))
    for path, answer in SHOWN["api"].items():
        assert with_keys_of(answer, as_before(user.get(path).json())) == answer
    for path, digest in SHOWN["studies"].items():
        assert hashlib.sha256(user.get(path).content).hexdigest() == digest


def assert_same_pages(user):
    for path, figures in SHOWN["pages"].items():
        if "evaluation" in path:
            wait_for(lambda path=path: "Scoring…" not in user.get(path).text, every=0.5)
            figures = [row for row in figures if _is_scored_as_it_was(path, row)]
        assert (path, missing_figures(figures, user.get(path).text)) == (path, [])
    for path, cues in SHOWN["cues"].items():
        page = BeautifulSoup(user.get(path).text, "html.parser")
        assert json.loads(page.select_one("#cue-rows").text) == cues
    history = user.get("/admin/analysis/edit/").text
    assert [edit for edit in SHOWN["history"] if edit not in history] == []


def _is_scored_as_it_was(path, row):
    """0.1.0 wrongly scored film 1's excluded spans, time before a tool's first row, and the film
    that a trained system had learnt. So only film 2's own rows and film 3's must be the same.
    """
    is_the_tools = row[0] in ("98.8%", "78.0%")
    return (path == "/films/2/evaluation/" and not is_the_tools) or row[:2] == ["2011", "0.0%"]


def assert_trained_system_runs(site):
    trained = SHOWN["trained system on the sample"]
    site.run("analyse", SAMPLE, "--system", trained["name"], "--out", "out")
    summary = json.loads((site.folder / "out" / "sample.json").read_text())
    assert summary["female_share"] == pytest.approx(trained["female_share"], abs=0.02)


def assert_stored_frames_fuse(user):
    def result():
        return user.get("/api/films/1").json()["result"]

    before = result()
    user.post("/films/1/exclude/", spans="0:00 - 0:04\n0:36 - 0:39.9")  # only silence is let in
    wait_for(lambda: result()["id"] != before["id"], every=0.25)
    assert result()["female_share"] == pytest.approx(before["female_share"], abs=0.01)


def assert_same_rows(lines, text):
    renamed = "Many doubtful seconds", "The model is often unsure"  # a flag, as the changelog says
    then = list(csv.DictReader(line.replace(*renamed) for line in lines))
    assert with_keys_of(then, list(map(as_before, csv.DictReader(text.splitlines())))) == then


def as_before(film):
    """0.1.0 gave film 2's corrected share only on the page of the check that covers it."""
    on_that_page = pytest.approx([0.369, 0.209, 0.558], abs=0.0005)
    match film:
        case {"id": 2, "result": {"corrected_share": share} as result}:
            assert list(share.values()) == on_that_page
            return film | {
                "result": result | {"spot_check": "not checked", "corrected_share": None}
            }
        case {"film_id": "2", "corrected_share": _}:
            columns = [f"corrected_share{part}" for part in ("", "_low", "_high")]
            assert [float(film[column]) for column in columns] == on_that_page
            return film | dict.fromkeys(columns, "") | {"spot_check": "not checked"}
    return film


def with_keys_of(then, now):
    """Later versions may add columns and fields."""
    match then, now:
        case dict(), dict():
            return {key: with_keys_of(then[key], now[key]) for key in then.keys() & now.keys()}
        case list(), list() if len(then) == len(now):
            return list(map(with_keys_of, then, now, strict=True))
    return now
