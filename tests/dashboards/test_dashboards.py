import csv
import io
import re

import openpyxl
import pytest

from analysis.models import Field, Figures, Genre, Movie, Result, Token
from tests.sounds import TRUE_SHARE
from tests.support.invented_library import invent_films
from tests.support.scene import SAMPLE
from tests.support.scene.adding import add_sample

PAGES = ["/dashboards/", "/dashboards/trend/", "/dashboards/groups/", "/dashboards/periods/"]
NASTY = '=1+1<a href="//x">'


@pytest.fixture
def films(user):
    invent_films(40, segments_each=3)
    Result.objects.update(cut_short=False)
    return list(Movie.objects.order_by("pk"))


def table_of(response):
    return list(csv.DictReader(io.StringIO(response.getvalue().decode("utf-8-sig"))))


def counted(response):
    return len(response.context["selection"].table)


def marks_of(response):
    return [mark for series in response.context["finding"].chart.series for mark in series.marks]


@pytest.mark.parametrize("page", [*PAGES, "/report", "/queue/"])
def test_with_no_films_and_with_one(page, browser_client, user):
    assert browser_client.get(page).status_code == 200
    invent_films(1)
    assert "nan" not in re.findall(r"\w+", browser_client.get(page).text.lower())


def test_the_sample_never_counts_beside_real_films(browser_client, film):
    assert counted(browser_client.get("/dashboards/")) == 1
    invent_films(3)
    Result.objects.update(cut_short=False)
    page = browser_client.get("/dashboards/")
    assert (counted(page), "1 synthetic sample" in page.text) == (3, True)
    rows = table_of(browser_client.get("/exports/films.csv"))
    assert [row["title"] for row in rows if row["left_out_because"]] == [film.title]


def test_what_is_not_counted_is_shown_and_never_counted_as_zero(browser_client, films):
    Result.objects.filter(pk=films[0].result_id).update(cut_short=True)
    silent = {"female_share": None, "female_seconds": 0, "male_seconds": 0, "first_voice": ""}
    Figures.objects.filter(movie=films[1]).update(**silent)
    Movie.objects.filter(pk__in=[films[2].pk, films[3].pk]).update(edition_of=films[0])
    Movie.objects.filter(pk=films[4].pk).update(year=None)
    films[5].genres.clear()
    Movie.objects.create(title="Awaited")

    page = browser_client.get("/dashboards/")
    shares = [film.result.female_share for film in [films[2], *films[4:]]]
    assert f"37 films, women have {sum(shares) / 37:.1%}" in page.text
    for reason in ("1 whose file", "1 cut short", "1 with no speech", "1 extra edition"):
        assert reason in page.text
    assert counted(browser_client.get("/dashboards/?cut_short=on")) == 37
    for url, name in (
        ("/dashboards/trend/?data", "No year"),
        ("/dashboards/groups/?data", "No genre"),
    ):
        assert [table_of(browser_client.get(url))[-1][key] for key in ("group", "films")] == [
            name,
            "1",
        ]


@pytest.mark.parametrize(
    "query", ["trend/?by=year", "groups/?year_from=1960", "periods/", "groups/?by=field-{}"]
)
def test_every_mark_leads_to_just_its_films(query, browser_client, films):
    Result.objects.filter(pk=films[0].result_id).update(cut_short=True)
    marks = marks_of(browser_client.get("/dashboards/" + query.format(Field.named("budget").pk)))
    assert len(marks) > 3
    for mark in marks[:6]:
        shares = [
            film.result.female_share for film, _ in browser_client.get(mark.url).context["films"]
        ]
        assert mark.hover[1].split()[0] == str(len(shares))
        assert mark.value == pytest.approx(sum(shares) / len(shares))


def test_a_wrong_filter_gives_no_figure(browser_client, films):
    assert "No films to count" in browser_client.get("/dashboards/?genre=99999").text


def test_mixed_models_are_pointed_out(browser_client, films):
    assert "different systems" not in browser_client.get("/dashboards/trend/").text
    Result.objects.filter(analysis__movie=films[0]).update(system_version="older")
    assert "different systems" in browser_client.get("/dashboards/trend/").text
    assert "different systems" in browser_client.get("/report").text


def test_users_text_stays_text(browser_client, films):
    Movie.objects.filter(pk=films[0].pk).update(title=NASTY)
    films[0].genres.add(Genre.named(NASTY))
    for page in [*PAGES, "/report", "/dashboards/groups/?by=film"]:
        response = browser_client.get(page)
        assert NASTY not in response.text
        assert "\\u003Ca href" not in response.text  # in a chart, where Plotly would read the tag
    for name in ("films", "segments"):
        assert table_of(browser_client.get(f"/exports/{name}.csv"))[0]["title"] == "'" + NASTY
        book = openpyxl.load_workbook(
            io.BytesIO(browser_client.get(f"/exports/{name}.xlsx").getvalue())
        )
        assert (book[name]["B2"].value, book[name]["B2"].data_type) == (NASTY, "s")
        explained = {row[1] for row in book["dictionary"].values if row[0] == name}
        assert explained == {cell.value for cell in book[name][1]}


def test_a_report_needs_no_other_file(browser_client, film):
    for url in ("/report", f"/films/{film.pk}/report"):
        page = browser_client.get(url).text
        assert f"{film.result.female_share:.1%}" in page
        assert film.result.analysis.model_hash[:12] in page
        assert not re.search(r"src=|href=|url\(", page)


def test_collections_flags_and_comparing(browser_client, films):
    chosen = {"chosen": [film.pk for film in films[:3]], "name": "Noir"}
    browser_client.post("/bulk/", chosen | {"action": "collect"})
    assert table_of(browser_client.get("/dashboards/groups/?by=collection&data"))[0]["films"] == "3"
    compared = browser_client.post("/bulk/", chosen | {"action": "compare"}, follow=True)
    assert len(marks_of(compared)) == 3
    for film, minutes in zip(films, (97, 104, 130), strict=False):
        Movie.objects.filter(pk=film.pk).update(stated_minutes=minutes)
    ((film, (flag,)),) = browser_client.get("/?flag=length").context["films"]
    assert (film, flag.name) == (films[2], "Unexpected length")


def test_excluded_spans_leave_every_figure(browser_client, film, run_jobs):
    url = f"/films/{film.pk}/exclude/"
    assert "not a start and an end" in browser_client.post(url, {"spans": "0:50 - end"}).text
    browser_client.post(url, {"spans": "0:00 - 0:04.8\n\n7.5 to END"})
    run_jobs()
    result = Movie.objects.get().result
    assert (result.female_share, result.first_voice) == (1, "female")
    assert result.no_speech_seconds == pytest.approx(2.7 - result.female_seconds)
    assert result.longest_without_female < 1
    assert len(table_of(browser_client.get("/exports/segments.csv"))) == 1


def test_removed_media_leaves_the_result_and_can_come_back(browser_client, film, user):
    browser_client.post("/bulk/", {"chosen": film.pk, "action": "remove_media", "confirmed": ""})
    assert not film.path.exists()
    assert "media has been removed" in browser_client.get(film.get_absolute_url()).text
    assert browser_client.get(f"/films/{film.pk}/media").status_code == 404
    assert counted(browser_client.get("/dashboards/")) == 1
    assert add_sample(user).path.exists()
    assert Movie.objects.get().result == film.result


def test_the_api_from_upload_to_segments(browser_client, user, run_jobs):
    secret = browser_client.post("/tokens/", {"name": "script"}, follow=True).context["secret"]
    assert secret not in str(Token.objects.values().get())
    script = type(browser_client)(
        enforce_csrf_checks=True, headers={"Authorization": f"Bearer {secret}"}
    )

    film = script.post(
        "/api/films?name=Ferry (2021).mp4", SAMPLE.read_bytes(), "application/octet-stream"
    ).json()
    assert (film["year"], film["latest_analysis"]["state"], film["result"]) == (
        2021,
        "queued",
        None,
    )
    run_jobs()
    (listed,) = script.get("/api/films?year_from=2020").json()["items"]
    assert listed["result"]["female_share"] == pytest.approx(TRUE_SHARE, abs=0.01)
    segments = script.get(f"/api/films/{film['id']}/segments").json()
    assert sum(s["end"] - s["start"] for s in segments if s["label"] == "male") == pytest.approx(
        listed["result"]["male_seconds"]
    )
    assert (
        script.post(f"/api/films/{film['id']}/analyse").json()["latest_analysis"]["state"]
        == "queued"
    )
    assert (
        script.post(
            "/uploads/", headers={"Tus-Resumable": "1.0.0", "Upload-Length": "9"}
        ).status_code
        == 201
    )
    assert script.get("/admin/").status_code == 302
    assert (
        browser_client.post(f"/api/films/{film['id']}/analyse").status_code == 401
    )  # cookies are no token

    browser_client.post("/tokens/", {"revoke": Token.objects.get().pk})
    assert script.get("/api/films").status_code == 401
