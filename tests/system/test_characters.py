"""A cast, a review and the timeline's corrections, in Chromium."""

import pytest
from playwright.sync_api import expect

from analysis.films.removal import remove_media
from analysis.models import Movie
from ml.segments import Label, Segment
from tests.site import add_scene
from tests.support.invented_cast import with_lines
from tests.support.running_site import wait_for
from tests.system.test_browser import click_timeline

F, M = Label.FEMALE, Label.MALE
LINES = [
    Segment(1, 11, M, 0.99, 1),
    Segment(12, 20, F, 0.99, 2),
    Segment(21, 27, M, 0.55, 3),
    Segment(28, 32, F, 0.99, 4),
    Segment(33, 35, M, 0.99, 1),
]


@pytest.fixture
def film(page):
    add_scene(page)
    expect(page.locator("#share")).to_be_visible()
    film = with_lines(Movie.objects.get(), LINES)
    page.reload()
    return film


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def submit(page, key):
    with page.expect_navigation():
        page.keyboard.press(key)


def test_a_cast_is_named_merged_and_reviewed_by_keyboard(page, film):
    names = page.locator(".cast .name a")
    with page.expect_navigation():
        page.get_by_role("link", name="Characters").press("Enter")
    for name in ("Tom Jenkins", "Anna"):  # their letters are shortcuts outside the field
        press(page, "j", "n")
        page.keyboard.type(name)
        submit(page, "Enter")
    press(page, "x", "j", "j", "x", "p")
    wait_for(lambda: page.evaluate("document.querySelector('video').currentTime") > 28.1)
    submit(page, "m")
    expect(names).to_have_text(["Tom Jenkins", "Anna", "Voice 3"])
    expect(page.locator("#v2")).to_contain_text("12.0 s · 2 lines")
    submit(page, "u")
    expect(names).to_have_text(["Tom Jenkins", "Anna", "Voice 3", "Voice 4"])

    with page.expect_navigation():
        page.get_by_role("link", name="Review this film").press("Enter")
    expect(page.locator("form[data-row]")).to_contain_text("Voice 3")
    submit(page, "f")
    expect(page.locator("#reviewed")).to_contain_text("Reviewed share: 60.0%")


def test_spans_are_dragged_out_and_a_line_is_fixed_without_media(page, film):
    remove_media(film)
    page.reload()
    click_timeline(page, 24)
    page.get_by_role("button", name="Fix this segment").click()
    expect(page.get_by_label("From", exact=True)).to_have_value("21")
    page.get_by_label("Is really").select_option("female")
    with page.expect_navigation():
        page.get_by_role("button", name="Save").click()
    expect(page.locator("#share")).to_have_text("60.0%")
    expect(page.locator("#now")).to_contain_text("A woman's voice, reviewed")

    page.get_by_text("Leave parts out…").click()
    area = page.locator("#timeline .nsewdrag").first
    box = area.bounding_box()
    left, right = ({"x": box["width"] * part, "y": 20} for part in (0.25, 0.5))
    area.drag_to(area, source_position=left, target_position=right, steps=5, force=True)
    page.get_by_role("button", name="Apply").click()
    expect(page.locator("#timeline .shapelayer").get_by_text("Left out")).to_be_visible()
    (span,) = Movie.objects.get().result.settings["excluded_spans"]
    assert span == pytest.approx([10, 20], abs=0.2)
