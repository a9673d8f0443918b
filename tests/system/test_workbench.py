"""Labelling by keyboard in Chromium, against the real server and workers."""

import pytest
from playwright.sync_api import expect

from analysis.labels.editing import create_set
from analysis.models import Annotation, AnnotationSet, Evaluation, Movie, User
from analysis.models.labels import AnnotationRow
from ml.formats.writers import write_subrip
from tests.sounds import TRUTH, scene
from tests.support.media_files import TrackToWrite, write_film
from tests.support.running_site import wait_for
from tests.system.test_browser import add, click_timeline

CUES = TRUTH[:10]


def stored(page):
    expect(page.locator("#saved")).to_have_text("Saved")
    return [(s.start, s.end, s.label) for s in Annotation.objects.segments()]


def press(page, keys):
    for key in keys:
        page.keyboard.press(key)


def test_label_ten_cues_approve_them_and_see_the_scores(page, tmp_path):
    page.get_by_role("button", name="Try the sample").click()
    expect(page.locator("#share")).to_be_visible()
    (tmp_path / "cues.srt").write_text(write_subrip(CUES, ""))
    page.get_by_role("link", name="Subtitles and labels").click()
    page.get_by_role("link", name="Add subtitles").click()
    page.locator("input[type=file]").set_input_files(tmp_path / "cues.srt")
    page.get_by_role("button", name="Add", exact=True).click()
    expect(page.locator("#cues .badge")).to_have_text(
        [{"female": "Woman", "male": "Man"}[c.label] for c in CUES]
    )
    page.get_by_role("button", name="Label these cues").click()

    expect(page.locator("#progress")).to_have_text("10 of 10 to do")
    press(page, ["c", "u", *(cue.label[0] for cue in CUES[:-1]), "f"])  # the last one wrongly
    expect(page.locator("#progress")).to_have_text("All 10 rows are labelled")
    assert [label for *_, label in stored(page)] == [cue.label for cue in CUES[:-1]] + ["female"]

    page.get_by_role("link", name="Admin").click()
    page.get_by_role("link", name="Annotation sets").first.click()
    page.locator("input.action-select").check()
    page.locator("select[name=action]").select_option("approve")
    page.get_by_role("button", name="Run").click()
    page.get_by_role("link", name="Scores").click()
    # Three of four women's cues and all six men's.
    expect(page.get_by_role("group", name="Subtitle level")).to_contain_text("87.5%")
    expect(page.locator("[data-figure] .scatterlayer .trace")).to_have_count(2)
    click_timeline(page, CUES[-1].start + 0.3)
    expect(page.locator("#now")).to_contain_text("Confused speech")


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
    press(page, "m")
    expect(page.get_by_role("alert")).to_contain_text("changed meanwhile")
    assert stored(page)[0][2] == "child"


def test_a_waiting_page_gets_its_scores_when_the_labels_change_meanwhile(page, site):
    page.get_by_role("button", name="Try the sample").click()
    expect(page.locator("#share")).to_be_visible()
    film = Movie.objects.get()
    labels = create_set(
        map(AnnotationRow.of, TRUTH),
        User.objects.get(),
        movie=film,
        name="Truth",
        state="approved",
        span_end=30,
    )

    polls = []

    def edited_once_scored(route):
        if len(polls) == 1:  # the first asked for the scores
            wait_for(Evaluation.objects.exists)
            AnnotationSet.objects.filter(pk=labels.pk).update(span_end=20)
        polls.append(route)
        route.continue_()

    address = f"{site.url}/films/{film.pk}/evaluation/"
    page.route(
        address,
        lambda r: edited_once_scored(r) if "hx-request" in r.request.headers else r.continue_(),
    )
    page.goto(address)
    expect(page.get_by_role("group", name="Subtitle level")).to_be_visible()
    assert len(polls) > 2
