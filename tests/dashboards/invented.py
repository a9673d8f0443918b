"""An invented library for the tests of Explore and reports, and its figures worked out apart."""

import io

import pandas as pd
import pytest
from django.db.models import FETCH_RAISE

from analysis.models import Field, Movie, Result
from tests.support.invented_library import invent_details, invent_films


@pytest.fixture
def library(user, monkeypatch):
    """Gives the fields' keys by name. A page that would query once for each film fails on it."""
    invent_films(120, segments_each=3)
    invent_details(fields=5, years=range(2020, 2026))
    Result.objects.filter(analysis__movie__in=Movie.objects.order_by("pk")[40:43]).update(
        cut_short=True
    )
    Movie.objects.create(title="Awaited", year=2025)
    Movie.objects.create(title="Waiting", year=2024, size=1, file="films/waiting")
    monkeypatch.setattr("django.db.models.query.DEFAULT_FETCH_MODE", FETCH_RAISE)
    return {field.name: f"field-{field.pk}" for field in Field.objects.all()}


def frame_of(response):
    return pd.read_csv(io.BytesIO(response.getvalue()))


def counted(films):
    return films[films.left_out_because.isna()]


def titles_of(films):
    """From rows of the export: each film, and each series with its episodes added together."""
    titles = films.groupby(films.series.fillna(films.film_id.astype(str))).agg(
        women=("reviewed_female_seconds", "sum"),
        men=("reviewed_male_seconds", "sum"),
        duration=("duration", "sum"),
        year=("year", "mean"),
    )
    return titles.assign(share=titles.women / (titles.women + titles.men))


def each_value(films, column):
    """A row for each of a film's values in that column."""
    return films.assign(**{column: films[column].str.split("|")}).explode(column)
