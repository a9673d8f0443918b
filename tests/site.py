"""The real site with its real workers, started as users start it, and a real browser."""

import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import time
from urllib.parse import quote

import psutil
import pytest
from django.conf import settings
from django.db import connection
from playwright.sync_api import expect, sync_playwright

PASSWORD = "a long password"


def wait_for(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.05)
    return value


class Site:
    def __init__(self, folder, command=(sys.executable, "-m", "mediagender"), **environment):
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            self.port = probe.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}"
        self.folder = folder
        self.command = [*command, "serve", "--port", str(self.port)]
        self.environment = os.environ | {
            "DJANGO_SETTINGS_MODULE": "mediagender.settings",
            "MEDIAGENDER_DATA": str(folder / "data"),
            **environment,
        }

    def start(self):
        log = self.folder / "site.log"
        with log.open("w") as file:
            self.process = psutil.Popen(
                self.command, env=self.environment, cwd=self.folder, stdout=file, stderr=file
            )
        wait_for(lambda: "Ctrl-C" in log.read_text() or self.process.poll() is not None, 180)
        assert self.process.poll() is None, log.read_text()
        link = re.search(r"http\S+/setup/\S+", log.read_text())
        self.setup_link = link and link[0]
        return self

    def stop(self):
        if self.process.poll() is None:
            self.process.send_signal(signal.SIGINT)
        return self.process.wait(20)

    def worker(self, queue):
        (found,) = (p for p in self.process.children() if f"--queues={queue}" in p.cmdline())
        return found


@pytest.fixture
def site(transactional_db, tmp_path):
    """It shares the tests' database, so they can look at what it stored."""
    database = connection.settings_dict
    if connection.vendor == "sqlite":
        url = f"sqlite:///{database['NAME']}"
    else:
        url = re.sub(r"/[^/]*$", "/" + quote(database["NAME"]), os.environ["DATABASE_URL"])
    site = Site(tmp_path, DATABASE_URL=url, MEDIAGENDER_SECRET_KEY=settings.SECRET_KEY).start()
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
        page.goto(site.setup_link)
        page.get_by_label("Username").fill("ada")
        page.get_by_label("Password:", exact=True).fill(PASSWORD)
        page.get_by_label("Password confirmation").fill(PASSWORD)
        page.get_by_role("button", name="Create account").click()
        page.wait_for_url(site.url + "/")
        yield page
        assert faults == []
