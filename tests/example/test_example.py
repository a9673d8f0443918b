import io
import zipfile

import pytest

from analysis.example import catalogue
from analysis.models import Field, Genre, Movie, Series
from tests.support.scene.adding import add_sample


@pytest.fixture
def example(browser_client, run_jobs, monkeypatch):
    monkeypatch.setattr(catalogue, "FILMS_A_YEAR", 1)
    monkeypatch.setattr(catalogue, "EPISODES", 1)
    browser_client.post("/example/")
    run_jobs()


def test_it_is_marked_everywhere_and_goes_with_one_click(browser_client, example):
    film = Movie.objects.earliest("pk")
    assert film.figures.lead_label
    for page in ("/", "/dashboards/groups/", f"/films/{film.pk}/", f"/films/{film.pk}/characters/"):
        assert "Invented example" in browser_client.get(page).text
    for download in ("/exports/films.csv", "/exports/films.xlsx", "/report.docx"):
        response = browser_client.get(download)
        assert "INVENTED-" in response["Content-Disposition"]
        content = response.getvalue()
    assert b"Invented example" in zipfile.ZipFile(io.BytesIO(content)).read("word/document.xml")

    assert "Invented example" not in browser_client.post("/example/remove/", follow=True).text
    assert [model.objects.count() for model in (Movie, Field, Genre, Series)] == [0, 0, 0, 0]


def test_it_never_stands_beside_a_real_film(browser_client, user, example, run_jobs):
    real = add_sample(user)
    browser_client.post("/example/")
    run_jobs("example")
    assert list(Movie.objects.all()) == [real]
