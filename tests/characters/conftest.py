import pytest
from django.test import Client

from analysis.models import Token
from ml.segments import Label, Segment
from tests.support.invented_cast import with_lines

F, M = Label.FEMALE, Label.MALE
# Three conversations. Women have 130 of the 400 seconds.
LINES = [
    Segment(0, 100, M, 0.99, 1),
    Segment(101, 161, F, 0.99, 2),
    Segment(162, 212, M, 0.99, 1),
    Segment(220, 250, F, 0.99, 2),
    Segment(251, 281, F, 0.99, 4),
    Segment(290, 360, M, 0.6, 3),
    Segment(361, 381, M, 0.99, 5),
    Segment(382, 412, M, 0.99, 1),
    Segment(420, 430, F, 0.7),
]


@pytest.fixture
def cast_film(film):
    return with_lines(film, LINES)


@pytest.fixture
def api(user):
    script = Client(headers={"Authorization": f"Bearer {Token.issue(user, 'script')}"})
    return lambda path: script.get(f"/api/films{path}").json()


@pytest.fixture
def change(browser_client, film):
    def post(kind, **form):
        film.refresh_from_db()
        form.setdefault("result", film.result_id)
        return browser_client.post(f"/films/{film.pk}/change/{kind}/", form, follow=True)

    return post
