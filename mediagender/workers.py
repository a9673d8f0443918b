"""The two kinds of Celery worker, as child processes that are kept alive."""

import os
import socket
import subprocess
import sys
from contextlib import suppress

import psutil

# One analysis uses every core, so a worker runs one at a time. In a forked child it can crash or
# pass its time limit without taking the worker along; macOS cannot fork safely.
OPTIONS = {
    "analyses": ["--concurrency=1", "--pool=" + ("prefork" if sys.platform == "linux" else "solo")],
    "short": ["--concurrency=2", "--pool=threads", "--beat", "--scheduler=celery.beat:Scheduler"],
}


class Worker:
    def __init__(self, queue: str) -> None:
        self.name = f"{queue}-{os.getpid()}@{socket.gethostname()}"
        self._command = [
            *(
                sys.executable,
                "-P",
                "-m",
                "celery",
                "--quiet",
                "--app=mediagender.celery",
                "worker",
            ),
            *(f"--queues={queue}", f"--hostname={self.name}", *OPTIONS[queue]),
            *("--without-gossip", "--without-mingle", "--without-heartbeat"),
        ]
        self._process: psutil.Popen | None = None
        self._children: list[psutil.Process] = []

    def keep_running(self) -> None:
        if self._process and self._process.poll() is None:
            self._children = self._process.children(recursive=True)
        else:
            self.stop()
            self._process = psutil.Popen(self._command, stdin=subprocess.DEVNULL)

    def stop(self) -> None:
        """At once: the database knows what was running, so nothing needs to wind down."""
        if not self._process:
            return
        with suppress(psutil.NoSuchProcess):
            self._children += self._process.children(recursive=True)
        for process in (self._process, *self._children):
            with suppress(psutil.NoSuchProcess):
                process.kill()
        self._process.wait()
