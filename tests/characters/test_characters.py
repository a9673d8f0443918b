"""The Characters and Conversations tabs, and the review, through HTTP."""

import csv
import io

import av
import pytest
from bs4 import BeautifulSoup
from django.core.management import call_command

from analysis.models import Character, Correction, Figures, User
from ml.cues import Cue
from ml.formats.subtitles import read_subtitles
from ml.segments import Label, Segment
from tests.characters.conftest import LINES
from tests.support.invented_cast import invented_lines, store_sounds, with_lines


def exported():
    call_command("export", "characters", stdout=(text := io.StringIO()))
    return list(csv.DictReader(io.StringIO(text.getvalue())))


def cast():
    return [(row["name"], row["label"], float(row["seconds"])) for row in exported()]


def soup(response):
    return BeautifulSoup(response.text, "html.parser")


def undo(client, film):
    form = soup(client.get(f"/films/{film.pk}/characters/")).select_one("#player form")
    return client.post(form["action"], follow=True)


def test_the_figures_of_a_cast(api, cast_film):
    assert api(f"/{cast_film.pk}")["figures"] == {
        "reviewed_share": 130 / 400,
        "reviewed_female_seconds": 130,
        "reviewed_male_seconds": 270,
        "corrections": 0,
        "lead_label": "male",
        "women_over_a_minute": 1,
        "men_over_a_minute": 2,
        "women_in_top_five": 2,
        "share_without_lead": 130 / 220,
        "among_women_seconds": 60,
        "among_men_seconds": 120,
        "mixed_seconds": 210,
        "bechdel_status": "candidates found",
    }
    assert [(row["lines"], row["words"]) for row in exported()][:2] == [("3", ""), ("2", "")]


def test_each_step_can_be_undone(browser_client, cast_film, change):
    seen = [cast()]
    for kind, form in [
        ("voice", {"voice": "v3", "name": "=Ada <b>", "label": "female", "was_label": "male"}),
        ("merge", {"voices": ["v5", "v3", "v4"]}),
        ("move", {"lines": ["162 212"], "into": "v5"}),  # by the key that it had before the merge
        ("move", {"lines": ["0 100"], "into": "new"}),
    ]:
        assert "Ada <b>" not in change(kind, **form).text
        seen.append(cast())
    assert seen[-1] == [
        ("'=Ada <b>", "female", 170),
        (f"New voice {Character.objects.last().pk}", "male", 100),
        ("Voice 2", "female", 90),
        ("Voice 1", "male", 30),
    ]
    for before in reversed(seen[:-1]):
        undo(browser_client, cast_film)
        assert cast() == before
    assert not Character.objects.exists()


def test_undo_is_for_ones_own_steps(client, cast_film, change):
    change("voice", voice="v1", name="Bo")
    client.force_login(User.objects.create_user("bea", role=User.Role.ANNOTATOR))
    assert not soup(client.get(f"/films/{cast_film.pk}/characters/")).select("#player form")


def test_an_old_page_keeps_a_newer_label_when_it_saves_a_name(cast_film, change):
    change("voice", voice="v1", label="child", was_label="male")
    change("voice", voice="v1", name="Bo", label="male", was_label="male")
    assert cast()[0] == ("Bo", "child", 180)


@pytest.mark.parametrize(
    ("kind", "form", "message"),
    [
        ("voice", {"voice": "v1", "name": "Bo", "result": 0}, "has a new result"),
        ("voice", {"voice": "v9", "name": "Bo"}, "no lines any more"),
        ("merge", {"voices": ["v1", "v1"]}, "at least two"),
        ("split", {"voice": "v3"}, "No second speaker"),
        ("answer", {"voice": ["v1", "v9"], "label": "male"}, "no lines any more"),
        ("move", {"into": "new"}, "Tick the lines"),
        ("move", {"into": "new", "lines": "1 nan"}, "not the times"),
        ("line", {"line": "1 9999", "label": "male"}, "after the film"),
    ],
)
def test_a_refused_change_says_why_and_stores_nothing(cast_film, change, kind, form, message):
    assert message in change(kind, **form).text
    assert not Correction.objects.exists()
    assert not Character.objects.exists()


def test_subtitles_suggest_names_and_count_words(browser_client, cast_film, change):
    text = """WEBVTT

00:10.000 --> 00:12.000
BO: Where is the boat?

02:38.000 --> 02:45.000
<v Anna>Gone, I fear.
<v Bo>Gone - where?

04:20.000 --> 04:22.000
[sighs] ANNA: 我不知道
"""
    cast_film.subtitles.create(name="Film.vtt", cues=read_subtitles(text.encode()))
    named = [(row["suggested_name"], row["words"]) for row in exported()]
    assert named == [("Bo", "6"), ("Anna", "3"), ("", "0"), ("Anna", "4"), ("", "0")]
    page = change("names")
    assert [name for name, *_ in cast()] == ["Bo", "Anna", "Voice 3", "Anna", "Voice 5"]
    assert "have the same name" in page.text


def test_voices_that_sound_alike_are_suggested_until_they_have_two_names(
    browser_client, cast_film, change
):
    store_sounds(cast_film, LINES, [1, 2, 1, 2, 2, 3, 5, 1, None])
    page = soup(browser_client.get(f"/films/{cast_film.pk}/characters/"))
    assert [p.text for p in page.select("p.name")] == ["Voice 2 and Voice 4 sound alike."]
    assert "sound alike" in change("voice", voice="v2", name="Anna").text
    assert "sound alike" not in change("voice", voice="v4", name="Maud").text


def test_a_voice_is_split_by_its_sound(browser_client, film, change):
    lines = [Segment(3 * n, 3 * n + 2, Label.MALE, 0.7, 1) for n in range(20)]
    speakers = [2 if n in (3, 4, 11) else 1 for n in range(20)]
    store_sounds(with_lines(film, lines), lines, speakers)
    played = soup(browser_client.get(f"/films/{film.pk}/review/")).select(".excerpt")
    assert {speakers[int(float(own["data-play"].split()[0])) // 3] for own in played} == {1, 2}
    change("split", voice="v1")
    assert Correction.objects.get().spans == [[9, 11], [12, 14], [33, 35]]
    assert [seconds for *_, seconds in cast()] == [34, 6]


def test_small_voices_that_are_probably_wrong_share_a_question(browser_client, film, change):
    """Three voices that seemed a man's turn out to be women's, so the rest are in doubt."""
    voices = [*[1] * 100, *[2] * 5, *[3] * 5, *[4] * 5, 5, 6, 7]
    lines = [
        Segment(3 * n, 3 * n + 2, *((Label.FEMALE, 0.9999) if v == 1 else (Label.MALE, 0.7)), v)
        for n, v in enumerate(voices)
    ]
    store_sounds(with_lines(film, lines), lines, voices)
    change("answer", voice=["v1", "v2", "v3", "v4"], label="female")
    url = f"/films/{film.pk}/review/"
    page = soup(browser_client.get(url))
    assert {field["value"] for field in page.select("[name=voice]")} == {"v5", "v6", "v7"}
    singly = soup(browser_client.get(url + page.select_one("[data-key=d]")["href"]))
    assert len(singly.select("[name=voice]")) == 1
    undo(browser_client, film)
    assert not Correction.objects.exists()


def test_small_voices_fold_into_one_row(browser_client, film):
    film = with_lines(film, invented_lines(3600, voices=60))
    url = f"/films/{film.pk}/characters/"
    folded, unfolded = (soup(browser_client.get(url + query)) for query in ("", "?small=1"))
    hidden = len(exported()) - len(folded.select("[data-row]"))
    assert f"{hidden} voices that speak little" in folded.select_one("#small").text
    assert len(unfolded.select("[data-row]")) == len(exported())


def test_a_still_is_a_picture(browser_client, cast_film):
    still = browser_client.get(f"/films/{cast_film.pk}/still/5000").content
    assert next(av.open(io.BytesIO(still)).decode(video=0)).height == 96


def test_the_chart_leads_to_a_pairs_conversations(browser_client, cast_film):
    url = f"/films/{cast_film.pk}/conversations/"
    page = soup(browser_client.get(url))
    assert page.select_one("#list h2").text == "3 conversations"
    cell = page.select_one('[aria-label="Voice 1 and Voice 2: 2"]')
    page = soup(browser_client.get(url + cell["href"]))
    assert [button["data-play"] for button in page.select("[data-play]")] == ["0.0 212.0"]


def test_only_a_person_passes_or_fails_a_film(browser_client, cast_film, change):
    def after(**form):
        change("bechdel", **form)
        return Figures.objects.get().bechdel

    cast_film.subtitles.create(name="Film.srt", cues=[Cue(222, 224, "About the boat.")])
    page = soup(browser_client.get(f"/films/{cast_film.pk}/bechdel/"))
    assert "Voice 2: About the boat." in page.text
    exchange = page.select_one("[name=exchange]")["value"]
    assert after(exchange=exchange, verdict="passes") == "passes"
    assert after(exchange=exchange, verdict="fails") == "none found"
    assert after(verdict="fails") == "fails"
    assert after(exchange=exchange, verdict="passes") == "passes"
    with_lines(cast_film, LINES[:3])
    assert Figures.objects.get().bechdel == "passes"
    assert Figures.objects.get().corrections == 0


def test_the_review_asks_about_the_large_doubt_first_and_ends(browser_client, cast_film):
    url, asked = f"/films/{cast_film.pk}/review/", []
    page = soup(browser_client.get(url))
    while form := page.select_one("form[data-row]"):
        fields = {field["name"]: field["value"] for field in form.select("input")}
        asked.append(fields.get("voice") or fields["line"])
        page = soup(browser_client.post(form["action"], fields | {"label": "female"}, follow=True))
    assert asked[0] == "v3"
    assert len(asked) == len(set(asked))
    assert "nothing left to ask" in page.select_one("#enough").text
    assert Figures.objects.get().female_share == 1


def test_a_skipped_question_stays_skipped(browser_client, cast_film):
    url = f"/films/{cast_film.pk}/review/"
    skip = soup(browser_client.get(url)).select_one("[data-key=s]")["href"]
    page = soup(browser_client.get(url + skip))
    assert not page.select('[name=voice][value="v3"]')
    assert page.select_one("form[data-row] [name=next]")["value"] == url + skip


@pytest.mark.parametrize("page", ["characters", "conversations", "bechdel"])
def test_a_film_without_voices_says_so(browser_client, film, page):
    with_lines(film, LINES[-1:])
    assert "has no voices" in browser_client.get(f"/films/{film.pk}/{page}/").text
    assert (Figures.objects.get().women_over_a_minute, exported()) == (None, [])
