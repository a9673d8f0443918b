# ruff: noqa: F811
import io
from datetime import datetime
from xml.etree import ElementTree

import openpyxl

from analysis.dashboards.exploration import PAGES
from analysis.dashboards.export_tables import TABLES
from analysis.dashboards.measures import MEASURES
from analysis.dashboards.selection import Selection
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
