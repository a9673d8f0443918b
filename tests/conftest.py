import os
from pathlib import Path

import pytest

from analysis.jobs.runner import work_through
from analysis.models import Job, User
from ml.pipeline import analyse
from ml.speech.system import prepare_default
from tests.support.scene import SAMPLE
from tests.support.scene.adding import add_sample
from tests.support.speaker_model import provide_speaker_model

pytest_plugins = ["tests.site"]


def pytest_xdist_auto_num_workers():
    """Sites on one outside broker would take each other's messages."""
    return 0 if os.environ.get("CELERY_BROKER_URL") else 2


def pytest_collection_modifyitems(items):
    for item in items:
        if {"db", "transactional_db"} & set(item.fixturenames):
            item.add_marker(pytest.mark.services)


@pytest.fixture(scope="session", autouse=True)
def _compiled_model():
    prepare_default()
    provide_speaker_model()


@pytest.fixture(scope="session")
def corpus():
    if not os.environ.get("MEDIAGENDER_CORPUS"):
        pytest.skip("MEDIAGENDER_CORPUS does not name the corpus folder")
    return Path(os.environ["MEDIAGENDER_CORPUS"])


@pytest.fixture(scope="session")
def sample_result():
    return analyse(SAMPLE)


@pytest.fixture
def user(transactional_db, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path / "media"
    return User.objects.create_superuser("ada", password="a long password")


@pytest.fixture
def browser_client(client, user):
    client.force_login(user)
    return client


@pytest.fixture
def run_jobs():
    """Does in this process what the workers would: the kinds named, or all but previews."""

    def run(*kinds):
        jobs = Job.objects.filter(kind__in=kinds) if kinds else Job.objects.exclude(kind="preview")
        work_through(jobs, "test")

    return run


@pytest.fixture
def film(user, run_jobs):
    movie = add_sample(user)
    run_jobs()
    return type(movie).objects.get()
