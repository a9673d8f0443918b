"""A scratch installation whose web server and workers are separate processes."""

import json
import os
import sqlite3
import subprocess
import time
from collections.abc import Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import Any, Self

import psutil
import psycopg2
import requests

from benchmarks.bench import MEDIAGENDER
from tests.support.running_site import NO_SERVICES, free_port, listener, wait_for

_MAKE_TOKEN = "print(Token.issue(User.objects.create_superuser('ada'), 'benchmark'))"
_SIGN_IN = """
import json, uuid
from django.test import Client
clients = [Client() for _ in range({count})]
for client in clients:
    client.force_login(User.objects.create_user(uuid.uuid4().hex, role={role}))
print(json.dumps(dict((c.session.session_key, c.session["_auth_user_id"]) for c in clients)))
"""
_ACTIVE = (
    "SELECT count(*) FROM analysis_job WHERE state IN ('queued', 'running') AND kind != 'preview'"
)


class Installation:
    def __init__(
        self, data: Path, log: Path, database_url: str = "", broker_url: str = "", bucket: str = ""
    ) -> None:
        self.data, self._database_url, self.port = data, database_url, free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self._log = log.open("w")
        self._environment = os.environ | {
            "MEDIAGENDER_DATA": str(data),
            **NO_SERVICES,
            "DATABASE_URL": database_url,
            "CELERY_BROKER_URL": broker_url,
            "MEDIAGENDER_BUCKET": bucket,
        }
        self._processes: list[psutil.Popen] = []

    def __enter__(self) -> Self:
        subprocess.run([*MEDIAGENDER, "migrate", "-v0"], env=self._environment, check=True)
        self.headers = {"Authorization": f"Bearer {self.python(_MAKE_TOKEN)}"}
        self.start_web()
        return self

    def __exit__(self, *exception: object) -> None:
        for process in self._processes:
            self.stop(process)
        self._log.close()

    def start(self, *arguments: str, core: int | None = None) -> psutil.Popen:
        pinned = [] if core is None else ["taskset", "-c", str(core)]
        command = [*pinned, *MEDIAGENDER, *arguments]
        self._processes.append(
            psutil.Popen(command, env=self._environment, stdout=self._log, stderr=self._log)
        )
        return self._processes[-1]

    def stop(self, process: psutil.Popen) -> None:
        with suppress(psutil.NoSuchProcess):
            process.terminate()
        process.wait(30)

    def start_web(self) -> None:
        self.web = self.start("serve", "--web-only", "--port", str(self.port))
        wait_for(lambda: listener(self.web))

    def python(self, code: str) -> str:
        """Runs code with the models at hand, and returns the last line that it printed."""
        command = [*MEDIAGENDER, "shell", "-v0", "-c", code]
        return (
            subprocess.check_output(command, env=self._environment, text=True)
            .strip()
            .rpartition("\n")[2]
        )

    def sessions(self, count: int, role: int) -> dict[str, str]:
        """So many new people: each one's session key and id."""
        return json.loads(self.python(_SIGN_IN.format(count=count, role=role)))

    def api(self, method: str, path: str, data: bytes | None = None) -> Any:
        response = requests.request(
            method, f"{self.url}/api/{path}", data=data, headers=self.headers, timeout=60
        )
        response.raise_for_status()
        return response.json()

    def upload_all(self, films: Sequence[Path]) -> list[float]:
        """Returns the seconds that each request took."""
        seconds = []
        for film in films:
            for _ in range(100):  # as a user would, after a refusal
                time.sleep(0.6)
                started = time.monotonic()
                try:
                    self.api("POST", f"films?name={film.name}", film.read_bytes())
                    break
                except requests.RequestException:
                    continue
                finally:
                    seconds.append(time.monotonic() - started)
        return seconds

    def query(self, sql: str) -> list[Any]:
        url, file = self._database_url, self.data / "db.sqlite3"
        with closing(
            psycopg2.connect(url) if url else sqlite3.connect(file, timeout=30)
        ) as database:
            cursor = database.cursor()
            cursor.execute(sql)
            return cursor.fetchall()

    def wait_for_previews(self) -> None:
        lacking = "SELECT 1 FROM analysis_movie WHERE preview_track IS NULL"
        wait_for(lambda: not self.query(lacking), 600, every=0.5)

    def wait_until_idle(self, seconds: float) -> int:
        """Returns how many analyses are still not over."""
        with suppress(TimeoutError):
            wait_for(lambda: not self.query(_ACTIVE)[0][0], seconds, every=0.25)
        return self.query(_ACTIVE)[0][0]
