"""Chromium against the real server and workers."""

import hashlib
import re

import numpy as np
import pytest
from playwright.sync_api import expect

from analysis import sample
from analysis.models import Movie, Upload
from ml.formats.labels import read_labels
from ml.totals import Totals
from tests.sounds import TRUE_SHARE, scene, surround, voice
from tests.support.media_files import TrackToWrite, write_film
from tests.support.scene import SAMPLE


def shown_share(page):
    return float(page.locator("#share").inner_text().rstrip("%")) / 100


def add(page, site, *paths):
    page.goto(site.url + "/add/")
    page.locator("input[type=file]").set_input_files(paths)


def click_timeline(page, seconds):
    expect(page.locator("#timeline .bars .point").first).to_be_visible()
    area = page.locator("#timeline .nsewdrag").first
    box = area.bounding_box()
    x = box["width"] * seconds / Movie.objects.get().result.duration
    area.click(position={"x": x, "y": 20})


def test_upload_a_film_and_see_its_share(page, site, tmp_path):
    expect(page.get_by_role("heading", name="Who gets to speak?")).to_be_visible()
    film = tmp_path / "The.Last.Ferry.2021.1080p.mp4"
    film.write_bytes(SAMPLE.read_bytes())
    add(page, site, film)

    assert shown_share(page) == pytest.approx(TRUE_SHARE, abs=0.02)
    expect(page.get_by_role("heading", name="The Last Ferry")).to_be_visible()
    expect(page.locator("#timeline .bars .point")).to_have_count(
        Movie.objects.get().result.predictions.count()
    )
    assert page.locator("#timeline").evaluate("chart => chart._context.showSendToCloud") is False

    click_timeline(page, 24)
    expect(page.locator("#now")).to_contain_text(re.compile("0:2[45] · A man's voice"))
    page.get_by_role("button", name="Next segment").press("Enter")
    expect(page.locator("#now")).to_contain_text(re.compile("0:2[78] · A woman's voice"))

    page.get_by_role("link", name="Library").click()
    expect(page.get_by_role("row", name="The Last Ferry")).to_contain_text(
        re.compile("2021.*Done.*%", re.S)
    )


def test_a_disc_plays_through_its_preview_and_its_tracks_can_be_changed(page, site, tmp_path):
    original = TrackToWrite(surround(centre=scene()), "ac3", 48_000, "eng")
    commentary = TrackToWrite(
        np.resize(voice("female"), len(scene())), title="Director's commentary"
    )
    add(page, site, write_film(tmp_path / "disc.mkv", [original, commentary], "mpeg2video"))

    assert shown_share(page) == pytest.approx(TRUE_SHARE, abs=0.02)
    expect(page.locator("#channels li.unused")).to_contain_text("marked as commentary")
    expect(page.locator("audio")).to_be_visible()
    click_timeline(page, 8.5)
    expect(page.locator("#now")).to_contain_text(re.compile("0:(09|10) · A man's voice"))

    page.get_by_role("link", name="Change…").click()
    page.get_by_label("Original track").select_option("1")
    page.get_by_role("button", name="Apply").click()
    expect(page.locator("#share")).to_have_text("100.0%")
    assert not Movie.objects.get().result.why_no_voices  # the new original has been given its own


def test_an_upload_survives_a_dropped_connection_and_a_reload(page, site, tmp_path):
    film = write_film(
        tmp_path / "long.wav", [TrackToWrite(surround(np.tile(scene(), 2)), "pcm_s16le", 48_000)]
    )
    offsets = []

    def unreliable(route):
        if route.request.method == "PATCH":
            offsets.append(int(route.request.headers["upload-offset"]))
            if len(offsets) in (2, 4):
                return route.abort()
        return route.continue_()

    page.route("**/uploads/*", unreliable)
    page.route(
        "**/uploads/*", lambda route: route.abort() if len(offsets) == 4 else route.fallback()
    )
    page.on("dialog", lambda dialog: dialog.accept())
    add(page, site, film)
    while len(offsets) < 4:
        page.wait_for_timeout(50)
    expect(page.get_by_text("The connection is lost")).to_be_visible()
    page.reload()
    expect(page.get_by_text("Interrupted")).to_be_visible()
    offsets.append(None)
    page.locator("input[type=file]").set_input_files(film)

    assert shown_share(page) == pytest.approx(TRUE_SHARE, abs=0.02)
    chunk = 16 << 20
    assert offsets == [0, chunk, chunk, 2 * chunk, None, 2 * chunk]
    assert Upload.objects.count() == 1
    assert Movie.objects.get().sha256 == hashlib.sha256(film.read_bytes()).hexdigest()


def test_bad_files_are_explained_and_the_worker_lives_on(page, site, tmp_path):
    (tmp_path / "notes.mkv").write_text("These are not the frames you are looking for.")
    (tmp_path / "empty.mp4").touch()
    add(page, site, tmp_path / "notes.mkv", tmp_path / "empty.mp4")
    expect(page.get_by_text("The file is empty.")).to_be_visible()
    page.get_by_role("link", name="Open").click()
    expect(page.get_by_role("alert")).to_contain_text("not a video or audio file")

    page.get_by_role("link", name="Add films").click()
    page.get_by_role("button", name="Try the sample").click()
    script = read_labels(sample.SAMPLE.with_name("labels.csv").read_bytes()).segments
    assert shown_share(page) == pytest.approx(Totals.of(script, 90).female_share, abs=0.02)
    assert len(Movie.objects.get(sha256=sample.SAMPLE_SHA256).subtitles.get().cues) == 16
