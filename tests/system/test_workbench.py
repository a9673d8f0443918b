"""Labelling by keyboard in Chromium, against the real server and workers."""

import random

import pytest
from django.contrib.sessions.models import Session
from playwright.sync_api import expect

from analysis.models import Annotation, AnnotationSet, Movie
from analysis.models.labels import AnnotationRow
from ml.formats.writers import write_subrip
from tests.labelling import make_set
from tests.ml.text_files import rttm
from tests.site import add_scene
from tests.sounds import TRUTH, scene
from tests.support.media_files import TrackToWrite, write_film
from tests.support.running_site import PASSWORD, wait_for
from tests.system.test_browser import add, click_timeline

CUES = TRUTH[:10]


def stored(page):
    expect(page.locator("#saved")).to_have_text("Saved")
    return [(s.start, s.end, s.label) for s in Annotation.objects.segments()]


def press(page, keys):
    for key in keys:
        page.keyboard.press(key)


def test_label_ten_cues_approve_them_and_see_the_scores(page, tmp_path):
    add_scene(page)
    expect(page.locator("#share")).to_be_visible()
    (tmp_path / "cues.srt").write_text(write_subrip(CUES, ""))
    page.get_by_role("link", name="Subtitles and labels").click()
    page.get_by_role("link", name="Add subtitles").click()
    page.locator("input[type=file]").set_input_files(tmp_path / "cues.srt")
    page.get_by_role("button", name="Preview").click()
    page.get_by_role("button", name="Save").click()
    expect(page.locator("#cues .badge")).to_have_text(
        [{"female": "Woman", "male": "Man"}[c.label] for c in CUES]
    )
    page.get_by_role("button", name="Label these cues").click()

    expect(page.locator("#progress")).to_have_text("10 of 10 to do")
    press(
        page, ["c", "u", *(cue.label[0] for cue in CUES[:-1]), "f", "c", "x"]
    )  # the last one wrongly
    expect(page.locator("#progress")).to_have_text("All 10 rows are labelled")
    assert [label for *_, label in stored(page)] == [cue.label for cue in CUES[:-1]] + ["female"]

    page.get_by_role("link", name="Labels by ada").click()
    page.get_by_role("button", name="Approve as version 1").click()
    page.get_by_role("link", name="scored against version 1").click()
    # Three of four women's cues and all six men's.
    expect(page.get_by_role("group", name="Subtitle level")).to_contain_text("87.5%")
    expect(page.locator("[data-figure] .scatterlayer .trace")).to_have_count(2)
    click_timeline(page, CUES[-1].start + 0.3)
    expect(page.locator("#now")).to_contain_text("Wrong gender")
    page.evaluate("document.querySelector('video').currentTime = 0")
    page.get_by_role("button", name="Wrong gender at").click()
    expect(page.locator("#now")).to_contain_text("Wrong gender")


def test_edges_splits_joins_conflicts_and_a_cut_picture(page, site, tmp_path):
    add(
        page,
        site,
        write_film(tmp_path / "f.mkv", [TrackToWrite(scene(), "ac3", 48_000)], "mpeg2video"),
    )
    expect(page.locator("audio")).to_be_visible()
    expect(page.locator("#timeline .point").first).to_be_visible()
    page.get_by_role("button", name="Next segment").click()
    page.get_by_role("button", name="Fix this segment").click()
    page.get_by_label("Is really").select_option("female")
    page.get_by_role("button", name="Save").click()
    expect(page.locator("#reviewed")).to_contain_text("1 correction")

    page.get_by_role("link", name="Subtitles and labels").click()
    page.get_by_role("button", name="Label the speech found").click()
    expect(page.locator("#position")).to_contain_text("Row 1")
    wait_for(lambda: page.evaluate("document.querySelector('#player video')?.videoHeight") == 270)
    (start, end, _), second, *_ = untouched = stored(page)
    assert len(untouched) == Movie.objects.get().result.predictions.count()

    box = page.locator("#waveform").bounding_box()
    pixels_per_second = box["width"] / (end + 2.5 - max(0, start - 2.5))
    page.locator("#waveform").hover(position={"x": box["width"] - 2.5 * pixels_per_second, "y": 40})
    page.mouse.down()
    page.locator("#waveform").hover(position={"x": box["width"] - 3 * pixels_per_second, "y": 40})
    page.mouse.up()
    assert stored(page)[0][1] == pytest.approx(end - 0.5, abs=0.02)
    press(page, "x")
    assert len(stored(page)) == len(untouched) + 1
    press(page, "jj")
    assert stored(page)[0][:2] == (start, second[1])
    press(page, "uuuu")
    assert stored(page) == untouched

    Annotation.objects.filter(start=start).update(label="child", pending=False)  # someone else
    page.route("**/rows/", lambda route: route.abort())
    press(page, "mf")
    page.unroute("**/rows/")
    expect(page.get_by_role("alert")).to_contain_text("changed meanwhile")
    expect(page.locator("#saved")).to_have_text("Not all saved")
    page.get_by_role("button", name="Dismiss").click()
    assert [label for *_, label in stored(page)[:2]] == ["child", "female"]

    AnnotationSet.objects.get().delete()
    press(page, "m")
    expect(page.get_by_role("alert")).to_contain_text("has been deleted")


def test_every_key_is_stored_once_through_lost_messages_reloads_and_a_new_sign_in(page, site):
    add_scene(page)
    expect(page.locator("#share")).to_be_visible()
    rows = [AnnotationRow.unlabelled(5 + second, 5.8 + second) for second in range(24)]
    labels, rng = make_set(Movie.objects.get(), rows), random.Random(0)
    keys, fates = rng.choices("fmbcn", k=len(rows)), []

    def unreliably(route):
        fates.append(rng.choices(["arrives", "is lost", "gets no reply"], [4, 1, 1])[0])
        answer = fates[-1] != "is lost" and route.fetch(max_redirects=0)
        route.fulfill(response=answer) if fates[-1] == "arrives" else route.abort()

    page.on("dialog", lambda dialog: dialog.accept())
    page.route("**/rows/", unreliably)
    page.goto(f"{site.url}/labels/{labels.pk}/workbench/")
    expect(page.locator("#progress")).to_have_text("24 of 24 to do")
    for done in (0, 6, 12):
        press(page, [*keys[done : done + 6], "4"])
        page.reload()
        expect(page.locator("#progress")).to_have_text(f"{18 - done} of 24 to do")
        press(page, "u")

    Session.objects.all().delete()
    press(page, keys[18:])
    expect(page.get_by_role("alert")).to_contain_text("signed out")
    page.reload()
    page.get_by_label("Username").fill("ada")
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Sign in").click()
    expect(page.locator("#progress")).to_have_text("All 24 rows are labelled")
    page.evaluate("(v = document.querySelector('video')).pause(), v.currentTime = 35")
    press(page, "a")

    *labelled, skipped, added = stored(page)
    assert [(start, end, label[0]) for start, end, label in labelled] == [
        (row.start, row.end, key) for row, key in zip(rows, keys, strict=True)
    ]
    assert (skipped, added) == ((28.8, 35, "ignore"), (35, 36, "ignore"))
    assert labels.edits.count() == 1 + len(keys) + 3 * 2 + 1
    assert min(fates.count("is lost"), fates.count("gets no reply")) > 2
    assert page.evaluate("localStorage.length") == 0
    page.unroute_all(behavior="ignoreErrors")


def test_the_preview_follows_a_change_of_label(page, tmp_path):
    add_scene(page)
    (tmp_path / "a.rttm").write_text(rttm("female", "Bo"))
    page.get_by_role("link", name="Subtitles and labels").click()
    page.get_by_role("link", name="Import labels").click()
    page.locator("input[type=file]").set_input_files(tmp_path / "a.rttm")
    page.get_by_role("button", name="Preview").click()
    page.get_by_label("Name").fill("Two people")
    page.get_by_label("Speaker Bo").select_option("male")
    expect(page.locator("#summary")).to_contain_text("50.0%")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("heading", name="Two people")).to_be_visible()
    expect(page.locator("#summary")).to_contain_text("50.0%")
