# ruff: noqa: F811
import io
from datetime import datetime
from xml.etree import ElementTree

import openpyxl

from analysis.dashboards.exploration import PAGES, Exploration
from analysis.dashboards.export_tables import TABLES
from analysis.dashboards.measures import MEASURES
from analysis.dashboards.selection import Selection
from analysis.films.invented import NOTICE
from analysis.models import Movie
from tests.dashboards.invented import frame_of, library  # noqa: F401


def test_every_column_is_explained(browser_client, library):
    explained = frame_of(browser_client.get("/exports/dictionary.csv")).groupby("table").column
    for name in TABLES.keys() - {"dictionary"}:
        table = frame_of(browser_client.get(f"/exports/{name}.csv?year_from=2025"))
        assert list(table) == list(explained.get_group(name))


def test_in_excel_numbers_are_numbers(browser_client, library):
    book = openpyxl.load_workbook(io.BytesIO(browser_client.get("/exports/films.xlsx").getvalue()))
    cells = {
        name.value: cell for name, cell in zip(book["films"][1], book["films"][2], strict=True)
    }
    assert (cells["female_share"].data_type, cells["female_share"].number_format) == ("n", "0.0%")
    assert cells["Budget"].data_type == "n"
    assert isinstance(cells["Funded on"].value, datetime)


def test_a_downloaded_chart_stands_alone(browser_client, library):
    names = set()
    for page in PAGES:
        url = "/dashboards/" + f"{page}/" * (page != "overview") + "?where=kind:Film"
        chart = browser_client.get(url).context["finding"].chart
        picture = browser_client.get(f"{url}&chart=svg")
        words = " ".join(" ".join(ElementTree.fromstring(picture.content).itertext()).split())
        assert chart.title in words
        assert "Film or series: Film" in chart.about
        assert " films." in chart.about
        assert chart.about in words
        names.add(picture["Content-Disposition"])
    assert len(names) == len(PAGES)
    assert browser_client.get(f"{url}&chart=png").content.startswith(b"\x89PNG")


def test_every_field_and_every_figure_can_be_shown(browser_client, library):
    queries = [f"groups/?by={key}&edit={key}" for key in Selection().variables if key != "share"]
    queries += [f"compare/?measure={key}&by=kind" for key in MEASURES]
    for query in queries:
        assert browser_client.get(f"/dashboards/{query}").context["finding"].chart, query


def test_a_chart_over_time_takes_the_users_own_bands(browser_client, library):
    page = browser_client.get("/dashboards/trend/?bands.year=2022; 2024")
    assert page.context["finding"].chart.categories == [
        "Before 2022",
        "2022 to 2023",
        "2024 or later",
    ]
    download = browser_client.get(page.context["exploration"].url + "&data=1")
    assert list(frame_of(download).group) == page.context["finding"].chart.categories


def test_filters_that_find_nothing_say_so(browser_client, library):
    for query in ("where=genre:Two%0Alines", "q=no such film&in=share:Under 40%25"):
        assert "No films to count" in browser_client.get(f"/dashboards/?{query}").text


def test_every_chart_of_the_example_library_says_that_it_is_invented(browser_client, library):
    Movie.objects.update(is_invented=True)
    for page in PAGES:
        assert str(NOTICE) in Exploration(page, "").finding.chart.about
