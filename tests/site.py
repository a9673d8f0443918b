"""Fixtures: the real site with its workers, and a real browser."""

import os
import re
import shutil
import subprocess
import sys
from urllib.parse import quote

import pytest
from django.conf import settings
from django.db import connection
from playwright.sync_api import expect, sync_playwright

from tests.support.running_site import Site
from tests.support.scene import SAMPLE
from tests.support.scene.adding import NAME


@pytest.fixture
def shared_services(transactional_db):
    """The settings with which another process uses the tests' database."""
    database = connection.settings_dict
    if connection.vendor == "sqlite":
        url = f"sqlite:///{database['NAME']}"
    else:
        url = re.sub(r"/[^/]*$", "/" + quote(database["NAME"]), os.environ["DATABASE_URL"])
    return {"DATABASE_URL": url, "CELERY_BROKER_URL": os.environ.get("CELERY_BROKER_URL", "")}


@pytest.fixture
def site(shared_services, tmp_path):
    """It shares the tests' database, so they can look at what it stored."""
    site = Site(tmp_path, MEDIAGENDER_SECRET_KEY=settings.SECRET_KEY, **shared_services).start()
    yield site
    site.stop()


@pytest.fixture(scope="session")
def _browser_path():
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if not path:
        subprocess.run([sys.executable, "-m", "playwright", "install", "chromium"], check=True)
    return path


@pytest.fixture
def page(site, _browser_path, monkeypatch):
    """Signed in through the one-time link. Fails on script errors and on requests elsewhere."""
    monkeypatch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")  # Playwright runs an event loop here
    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=_browser_path).new_page()
        faults = []
        page.on("pageerror", lambda error: faults.append(error))
        page.on(
            "console", lambda message: "Content Security" in message.text and faults.append(message)
        )
        page.on(
            "request", lambda r: r.url.startswith((site.url, "data:", "blob:")) or faults.append(r)
        )
        site.create_account(page)
        yield page
        assert faults == []


def add_scene(page):
    """Uploads the tests' own scene, and opens its page."""
    page.get_by_role("navigation").get_by_role("link", name="Add films").click()
    page.locator("input[type=file]").set_input_files(
        {"name": NAME, "mimeType": "video/mp4", "buffer": SAMPLE.read_bytes()}
    )
    page.wait_for_url("**/films/*/", timeout=120_000)  # a single upload opens by itself
