import pytest

from tests.labelling import import_files, make_set
from tests.sounds import TRUTH


@pytest.fixture
def import_labels(browser_client, film):
    url = f"/films/{film.pk}/labels/import/"
    return lambda files, **answers: import_files(browser_client, url, files, **answers)


@pytest.fixture
def labels(film):
    return make_set(film, TRUTH)
