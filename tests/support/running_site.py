"""The real site with its real workers, started as users start it. Tests use it too."""

import os
import re
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, Self

import psutil
import requests
from playwright.sync_api import Page

PASSWORD = "a long password"
# Never the services of a real installation.
NO_SERVICES = dict.fromkeys(
    ["DATABASE_URL", "CELERY_BROKER_URL", "MEDIAGENDER_MEDIA", "MEDIAGENDER_BUCKET"], ""
)
_port_locks: list[socket.socket] = []


def wait_for[Value](
    condition: Callable[[], Value], seconds: float = 60, every: float = 0.05
) -> Value:
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError
        time.sleep(every)
    return value


def free_port() -> int:
    """A port that stays free until its server starts.

    Linux gives the ports from 32768 up to any outgoing connection, so these lie below. The lock
    lasts as long as this process, and keeps the other test processes away.
    """
    for port in range(20000, 32768):
        lock = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
        try:
            lock.bind(("127.0.0.1", port))
            socket.create_server(("127.0.0.1", port)).close()
        except OSError:
            lock.close()
        else:
            _port_locks.append(lock)
            return port
    raise OSError("No port is free.")


def listener(parent: psutil.Process) -> Any:
    """The process under `parent` that serves the pages, if there is one yet."""
    for process in parent.children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            if any(c.status == "LISTEN" for c in process.net_connections()):
                return process
    return None


def has_ended(process: psutil.Process) -> bool:
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


class Site:
    def __init__(
        self,
        folder: Path,
        command: Sequence[str] = (sys.executable, "-m", "mediagender"),
        **environment: str,
    ) -> None:
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.folder = folder
        self._program = command
        self.command = [*command, "serve", "--port", str(self.port)]
        self.environment = os.environ | {
            "DJANGO_SETTINGS_MODULE": "mediagender.settings",
            "MEDIAGENDER_DATA": str(folder / "data"),
            **NO_SERVICES,
            **environment,
        }

    def start(self) -> Self:
        log = self.folder / "site.log"
        with log.open("w") as file:
            self.process = psutil.Popen(
                self.command, env=self.environment, cwd=self.folder, stdout=file, stderr=file
            )
        try:
            wait_for(lambda: "Ctrl-C" in log.read_text() or self.process.poll() is not None, 180)
        except TimeoutError:
            self.process.kill()  # no caller would stop a site that never started
            raise
        if self.process.poll() is not None:
            raise RuntimeError(log.read_text())
        link = re.search(r"http\S+/setup/\S+", log.read_text())
        self.setup_link = link[0] if link else ""
        return self

    def stop(self) -> int:
        if self.process.poll() is None:
            self.process.send_signal(signal.SIGINT)
        return self.process.wait(20)

    def run(self, *arguments: str | Path) -> str:
        """What a command prints on this installation."""
        return subprocess.check_output(
            [*self._program, *arguments], env=self.environment, cwd=self.folder, text=True
        )

    def sign_in(self, username: str) -> requests.Session:
        session, login = requests.Session(), f"{self.url}/login/"
        session.get(login)
        form = {"username": username, "password": PASSWORD}
        session.post(login, form, headers={"X-CSRFToken": session.cookies["mediagender_csrf"]})
        session.headers["X-CSRFToken"] = session.cookies["mediagender_csrf"]
        return session

    def script(self) -> requests.Session:
        """With the token of a new administrator."""
        issue = "print(Token.issue(User.objects.create_superuser('script'), 'test'))"
        session = requests.Session()
        session.headers["Authorization"] = f"Bearer {self.run('shell', '-v0', '-c', issue).strip()}"
        return session

    @property
    def web(self) -> psutil.Process:
        return listener(self.process)

    def worker(self, queue: str) -> psutil.Process:
        (found,) = (p for p in self.process.children() if f"--queues={queue}" in p.cmdline())
        return found

    def create_account(self, page: Page) -> None:
        page.goto(self.setup_link)
        page.get_by_label("Username").fill("ada")
        page.get_by_label("Password", exact=True).fill(PASSWORD)
        page.get_by_label("Password confirmation").fill(PASSWORD)
        page.get_by_role("button", name="Create account").click()
        page.wait_for_url(self.url + "/")
