"""The kinds of Celery worker."""

import os
import socket
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from django import db
from django.conf import settings

from analysis import models
from mediagender.celery import app
from mediagender.processes import Child
from ml.speech.system import prepare_default

# One analysis uses every core, so a worker runs one at a time. In a forked child it can crash or
# pass its time limit without taking the worker along; macOS cannot fork safely.
OPTIONS = {
    "analyses": ["--concurrency=1", "--pool=" + ("prefork" if sys.platform == "linux" else "solo")],
    "short": ["--concurrency=4", "--pool=threads"],
    "site": ["--concurrency=2", "--pool=threads"],
}
ANYWHERE = ["analyses", "short"]  # the queues whose workers may be on any machine


@contextmanager
def workers(queues: Sequence[str]) -> Iterator[list[Child]]:
    """One for each queue. Afterwards, the jobs that they were running are free for others."""
    if "analyses" in queues:
        prepare_default()
    if settings.EMBEDDED_QUEUE:
        with app.connection_for_write() as connection:  # or the workers race to make its tables
            for queue in OPTIONS:
                connection.default_channel.queue_declare(queue)
    names = [f"{queue}-{os.getpid()}@{socket.gethostname()}" for queue in queues]
    try:
        yield list(map(_worker, queues, names, strict=True))
    finally:
        db.connection.close()  # it has been idle since the start
        models.Job.objects.hand_back(names)
        models.Worker.objects.filter(name__in=names).delete()


def _worker(queue: str, name: str) -> Child:
    return Child(
        *("celery.__main__:main", "--quiet", "--app=mediagender.celery", "worker"),
        *(f"--queues={queue}", f"--hostname={name}", *OPTIONS[queue]),
        *("--without-gossip", "--without-mingle", "--without-heartbeat"),
    )
