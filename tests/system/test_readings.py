"""Listening to two readings of a file, and choosing one, in Chromium."""

import pytest
from playwright.sync_api import expect

from tests.results.test_readings import ambiguous
from tests.sounds import TRUE_SHARE
from tests.system.test_browser import add, shown_share


def test_listen_and_choose(page, site, tmp_path):
    add(page, site, ambiguous(tmp_path))
    assert shown_share(page) > TRUE_SHARE + 0.05
    page.get_by_role("link", name="Listen and choose").click()
    clip = page.get_by_label("Track 2 from 0:12")
    assert clip.evaluate("audio => audio.play().then(() => audio.duration)") == 12
    page.get_by_role("button", name="Track 2 is the film").press("Enter")
    expect(page.get_by_text("read in the way that was chosen")).to_be_visible()
    expect(page.get_by_text("Two readings")).to_be_hidden()
    assert shown_share(page) == pytest.approx(TRUE_SHARE, abs=0.02)
