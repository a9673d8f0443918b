"""The two kinds of Celery worker, as child processes that are kept alive."""

import os
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import suppress

import psutil
from django import db
from django.conf import settings

from analysis import models
from mediagender.celery import app
from ml.speech.system import prepare_default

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


def supervise(queues: Sequence[str], when_ready: Callable[[], None]) -> None:
    """Keeps a worker running for each queue, until this process is told to stop."""
    if "analyses" in queues:
        prepare_default()
    if settings.EMBEDDED_QUEUE:
        with app.connection_for_write() as connection:  # or the workers race to make its tables
            for queue in OPTIONS:
                connection.default_channel.queue_declare(queue)
    stopping: list[int] = []
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda number, _: stopping.append(number))
    workers = [Worker(queue) for queue in queues]
    names = [worker.name for worker in workers]
    try:
        when_ready()
        sys.stdout.flush()
        while not stopping:
            for worker in workers:
                worker.keep_running()
            time.sleep(0.5)
    finally:
        for worker in workers:
            worker.stop()
        db.connection.close()  # it has been idle since the start
        for kind in models.JOBS:
            kind.objects.hand_back(names)
        models.Worker.objects.filter(name__in=names).delete()
