"""A worker may finish between any two of a page's queries."""

import csv
import io
from itertools import count, islice

import pytest
from django.db import DatabaseError, connection

from analysis.dashboards.table import LeftOut
from analysis.jobs.runner import work_through
from analysis.models import Genre, Job, Movie, Token
from analysis.results.jobs import change_fusion
from analysis.snapshots import snapshot
from ml.fusion.settings import FusionSettings
from tests.support.scene.adding import add_sample
from tests.threads import at_once


class FusionBeforeQuery:
    def __init__(self, number):
        self.left = number

    def __call__(self, execute, *query):
        if self.left == 0:
            at_once(lambda: work_through(Job.objects.filter(kind="fusion"), "test"), times=1)
        self.left -= 1
        return execute(*query)


@pytest.mark.parametrize(
    ("address", "waiting", "figure"),
    [
        ("/films/{}/", "Waiting", "{:.1%}"),
        ("/films/{}/systems/", "Waiting", "{:.1%}"),
        ("/", "Waiting", "{:.1%}"),
        ("/api/films/{}", '"fusing"', "{}"),
        ("/api/films", '"fusing"', "{}"),
    ],
)
def test_an_old_figure_is_never_shown_as_finished(
    browser_client, user, film, address, waiting, figure
):
    token = {"Authorization": f"Bearer {Token.issue(user, 'script')}"}
    shown = set()
    for number in count():
        old = Movie.objects.get().result.female_share
        change_fusion(film, FusionSettings(excluded_spans=[(0, 8 + 12 * (number % 2))]))
        with connection.execute_wrapper(worker := FusionBeforeQuery(number)):
            page = browser_client.get(address.format(film.pk), headers=token).text
        if worker.left >= 0:
            break
        new = Movie.objects.get().result.female_share
        assert abs(new - old) > 0.01
        assert figure.format(old if waiting in page else new) in page
        shown.add(waiting in page)
    assert shown == {True, False}


def test_a_snapshot_refuses_writes_and_leaves_later_ones_alone(transactional_db):
    with pytest.raises(DatabaseError, match=r"read-?only"), snapshot():
        Genre.named("Drama")
    Genre.named("Comedy")
    assert [genre.name for genre in Genre.objects.all()] == ["Comedy"]


def test_a_streamed_export_agrees_with_itself(browser_client, user, run_jobs):
    add_sample(user)
    response = browser_client.get("/exports/films.csv")
    at_once(run_jobs, times=1)
    (row,) = csv.DictReader(io.StringIO(response.getvalue().decode("utf-8-sig")))
    assert (row["left_out_because"] == LeftOut.NOT_ANALYSED) == (row["female_share"] == "")


def test_an_abandoned_export_ends_its_snapshot(browser_client, film):
    response = browser_client.get("/exports/segments.csv")
    assert b"".join(islice(response, 2)).decode("utf-8-sig").startswith("film_id,")
    response.close()
    assert Genre.named("Drama").pk
