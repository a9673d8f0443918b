"""One figure, worked out beforehand, wherever a share shows."""

import csv
import io
import zipfile
from dataclasses import replace

import pytest
from bs4 import BeautifulSoup
from django.core.management import call_command

from analysis.models import Movie, Study
from ml.segments import Label
from tests.characters.conftest import LINES
from tests.support.invented_cast import with_lines

# Women: 130 + 70 (voice 3) + 20 (voice 5) + 50 (a moved line) + 5 (missed) - 30 (a song).
# Men: 270 - 70 - 20 - 50 - 30 (a child).
WOMEN, MEN = 245, 100
SHARE = WOMEN / (WOMEN + MEN)
SHOWN = "71.0%"


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text.lstrip("\ufeff"))))


def womens_seconds(rows):
    return sum(float(r["end"]) - float(r["start"]) for r in rows if r["label"] == "female")


def assert_everywhere(client, api, run_jobs, automatic):
    def get(path):
        return client.get(path).getvalue().decode()

    film = Movie.objects.get()
    own = film.get_absolute_url()
    tabs = ("", "characters/", "conversations/", "bechdel/", "review/", "corrections/", "report")
    for path in ("/", "/dashboards/", "/report", *(own + tab for tab in tabs)):
        text = BeautifulSoup(get(path), "html.parser").main.text
        assert (path, SHOWN in text, f"{automatic:.1%}" in text) == (path, True, True)
        assert "reviewed" in text.lower()
    bars = client.get(own).context["timeline"]["data"]
    assert sum(sum(bar["x"]) for bar in bars if bar["name"] == "Women") == WOMEN

    client.post("/studies/new/", {"name": f"Study {film.result_id}"})
    run_jobs()
    study = zipfile.ZipFile(io.BytesIO(Study.objects.latest("pk").archive))
    assert SHOWN in study.read("report.html").decode()
    call_command("export", "films", stdout=(command := io.StringIO()))
    for text in (get("/exports/films.csv"), command.getvalue(), study.read("films.csv").decode()):
        (row,) = rows_of(text)
        assert (float(row["reviewed_share"]), float(row["female_share"])) == (SHARE, automatic)
        assert (row["lead_label"], row["bechdel_status"]) == ("female", "passes")
    lead = rows_of(get("/exports/characters.csv"))[0]
    assert (lead["name"], float(lead["seconds"]), lead["lines"]) == ("Ada", 140, "3")

    for answer in (api(f"/{film.pk}"), api("")["items"][0]):
        assert answer["result"]["female_share"] == automatic
        assert answer["result"]["reviewed_share"] == answer["figures"]["reviewed_share"] == SHARE
    for reviewed, as_found in (
        (rows_of(get(own + "segments.csv?reviewed")), rows_of(get(own + "segments.csv"))),
        (rows_of(get("/exports/reviewed_segments.csv")), rows_of(get("/exports/segments.csv"))),
        (api(f"/{film.pk}/segments?reviewed=true"), api(f"/{film.pk}/segments")),
    ):
        assert womens_seconds(reviewed) == pytest.approx(WOMEN)
        assert womens_seconds(as_found) == pytest.approx(film.result.female_seconds)


def test_each_kind_of_correction_counts_everywhere_and_lasts(
    browser_client, api, cast_film, change, run_jobs
):
    change("voice", voice="v3", name="Ada", label="female")
    change("merge", voices=["v3", "v5"])
    change("move", lines="162 212", into="v3")
    change("move", lines="382 412", into="new")
    split_off = f"c{cast_film.characters.last().pk}"
    change("voice", voice=split_off, label="child")
    change("bechdel", exchange="220 281", verdict="passes")
    change("voice", voice="v4", label="ignore")
    browser_client.post(
        f"/films/{cast_film.pk}/correct/", {"start": 413, "end": 418, "label": "female"}
    )
    assert_everywhere(browser_client, api, run_jobs, automatic=130 / 400)

    # Another model numbers the voices otherwise, splits one, joins two and labels one otherwise.
    voices = [7, 1, 3, 1, None, 2, 4, 2, None]
    regrouped = [replace(line, voice=voice) for line, voice in zip(LINES, voices, strict=True)]
    regrouped[5] = replace(regrouped[5], label=Label.FEMALE)
    with_lines(cast_film, regrouped)
    assert_everywhere(browser_client, api, run_jobs, automatic=200 / 400)
