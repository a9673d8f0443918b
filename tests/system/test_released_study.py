"""A whole study that a released version stored still shows the figures that it showed then.

Only what users can reach is compared: commands, pages, exports and the API.
"""

import csv
from collections import Counter

import pytest

from tests.release.stored import VERSIONS, Visitor, shown_by, unpack
from tests.support.page_figures import missing_figures
from tests.support.running_site import Site, wait_for


class Release:
    """Its methods allow for what the changelog says has changed since."""

    same_share_without = "0:00 - 0:01"  # as film 1's excluded spans: only silence is let in

    def __init__(self, version):
        self.version, self.shown = version, shown_by(version)

    def renamed(self, line):
        return line

    def as_before(self, film):
        return film

    def still_holds(self, path, figures):
        return True


class FirstRelease(Release):
    same_share_without = "0:00 - 0:04\n0:36 - 0:39.9"

    def renamed(self, line):
        return line.replace("Many doubtful seconds", "The model is often unsure")

    def as_before(self, film):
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

    def still_holds(self, path, figures):
        """0.1.0 wrongly scored film 1's excluded spans, time before a tool's first row, and the
        film that a trained system had learnt. So only film 2's own scores and film 3's hold.
        """
        is_the_tools = figures[0] in ("98.8%", "78.0%")
        return (
            "evaluation" not in path
            or (path == "/films/2/evaluation/" and not is_the_tools)
            or figures[:2] == ["2011", "0.0%"]
        )


@pytest.fixture(params=VERSIONS)
def release(request):
    return (FirstRelease if request.param == "0.1.0" else Release)(request.param)


def test_from_the_data_folder(release, tmp_path):
    assert_whole(Site(unpack(release.version, tmp_path)), release)


def test_from_the_backup(release, shared_services, tmp_path):
    site = Site(tmp_path, **shared_services)
    site.run("restore", unpack(release.version, tmp_path / "old") / "backup.zip")
    assert_whole(site, release)


def assert_whole(site, release):
    site.start()
    try:
        visitor = Visitor(site, release.shown["token"])
        assert_same_tables(site, visitor, release)
        assert_same_pages(visitor, release)
        trained = release.shown["trained system on the sample"]
        assert visitor.share_by(trained["name"]) == pytest.approx(trained["female_share"], abs=0.02)
        assert_stored_frames_fuse(visitor, release)
        assert "as they should be" in site.run("verify")
    finally:
        site.stop()


def assert_same_tables(site, visitor, release):
    for command, lines in release.shown["commands"].items():
        assert_same_rows(lines, site.run(*command.split()), release)
    for path, lines in release.shown["exports"].items():
        assert_same_rows(lines, visitor.table(path), release)
    for path, answer in release.shown["api"].items():
        assert with_keys_of(answer, release.as_before(visitor.get(path).json())) == answer
    for path, checksum in release.shown["studies"].items():
        assert visitor.checksum(path) == checksum


def assert_same_pages(visitor, release):
    for path, figures in release.shown["pages"].items():
        expected = [row for row in figures if release.still_holds(path, row)]
        assert (path, missing_figures(expected, visitor.page(path))) == (path, [])
    for path, cues in release.shown["cues"].items():
        assert visitor.cues(path) == cues
    assert Counter(release.shown["history"]) <= Counter(visitor.history())


def assert_stored_frames_fuse(visitor, release):
    def result():
        return visitor.get("/api/films/1").json()["result"]

    before = result()
    visitor.post("/films/1/exclude/", spans=release.same_share_without)
    wait_for(lambda: result()["id"] != before["id"], every=0.25)
    assert result()["female_share"] == pytest.approx(before["female_share"], abs=0.01)


def assert_same_rows(lines, text, release):
    then = list(csv.DictReader(map(release.renamed, lines)))
    now = list(map(release.as_before, csv.DictReader(text.splitlines())))
    assert with_keys_of(then, now) == then


def with_keys_of(then, now):
    """Later versions may add columns and fields."""
    match then, now:
        case dict(), dict():
            return {key: with_keys_of(then[key], now[key]) for key in then.keys() & now.keys()}
        case list(), list() if len(then) == len(now):
            return list(map(with_keys_of, then, now, strict=True))
    return now
