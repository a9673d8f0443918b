"""The site on its own PostgreSQL and Redis, which stop answering. `benchmark faults` times this."""

import shutil
from concurrent.futures import ThreadPoolExecutor

import psycopg2
import pytest
import requests

from tests.support.running_site import PASSWORD, Site, wait_for
from tests.support.scene import SAMPLE
from tests.support.services import frozen, services

pytestmark = pytest.mark.skipif(not shutil.which("redis-server"), reason="needs Debian's servers")
HANGS = 30  # s


@pytest.fixture(scope="module")
def team(tmp_path_factory):
    with services() as (postgres, redis):
        site = Site(
            tmp_path_factory.mktemp("team"), DATABASE_URL=postgres.url, CELERY_BROKER_URL=redis.url
        ).start()
        try:
            site.run("shell", "-c", f"User.objects.create_superuser('ada', None, {PASSWORD!r})")
            yield site, site.sign_in("ada"), postgres, redis
        finally:
            site.stop()


def faults(site):
    answer = requests.get(f"{site.url}/health", timeout=HANGS)
    return {name for name, is_fine in answer.json().items() if not is_fine}


def test_with_the_database_frozen_every_page_says_so_and_then_recovers(team):
    site, session, postgres, _ = team
    with frozen(postgres.pid):
        for path in ("/", "/status/"):
            answer = session.get(site.url + path, timeout=HANGS)
            assert (answer.status_code, "database is not answering" in answer.text) == (503, True)
        token = {"Authorization": "Bearer any"}
        answer = requests.get(f"{site.url}/api/films", headers=token, timeout=HANGS)
        assert (answer.status_code, "database" in answer.json()["detail"]) == (503, True)
        assert "database" in faults(site)
    wait_for(lambda: not faults(site), every=0.5)


def test_a_slow_query_is_waited_for_until_the_server_freezes(team):
    site, session, postgres, _ = team
    with psycopg2.connect(postgres.url) as database, ThreadPoolExecutor() as pool:
        cursor = database.cursor()

        def blocked_page():
            cursor.execute("LOCK TABLE django_session")
            page = pool.submit(session.get, site.url, timeout=HANGS)
            waiting = "SELECT 1 FROM pg_locks WHERE NOT granted"
            wait_for(lambda: cursor.execute(waiting) or cursor.fetchall())
            return page

        page = blocked_page()
        cursor.execute("SELECT pg_sleep(4.5)")  # longer than all our timeouts together
        database.commit()
        assert page.result().status_code == 200

        page = blocked_page()
        with frozen(postgres.pid):
            assert page.result().status_code == 503
    wait_for(lambda: not faults(site), every=0.5)


def test_with_the_queue_frozen_the_site_goes_on_and_the_film_is_analysed_later(team):
    site, session, _, redis = team
    films, script = f"{site.url}/api/films", site.script()
    with frozen(redis.pid):
        sent = script.post(f"{films}?name=a.mp4", SAMPLE.read_bytes(), timeout=HANGS)
        assert sent.status_code == 200
        assert "It does not answer" in session.get(f"{site.url}/status/", timeout=HANGS).text
        assert "queue" in faults(site)
    wait_for(lambda: script.get(f"{films}/1").json()["result"], 120, every=0.5)
