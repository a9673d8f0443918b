import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Self

import psutil
from django.conf import settings
from django.db import Error, InterfaceError, OperationalError, connection
from django.utils import timezone

from analysis.models.jobs import Job, State
from ml.errors import InputError

BEAT_EVERY = 0.5  # s; this is also how fresh the page's percentage is, and how soon cancel works
UNEXPECTED = "Something went wrong that we did not foresee. The server's log has the details."

logger = logging.getLogger(__name__)


class RunTakenAwayError(Exception):
    """The run was cancelled, its film was deleted, or another worker has it now."""


@contextmanager
def ended_on_failure(job: Job) -> Iterator[None]:
    try:
        yield
    except RunTakenAwayError:
        pass
    except InputError as error:
        job.while_ours().end(State.FAILED, str(error))
    except InterfaceError, OperationalError:
        raise  # the database is away, which is no fault of the job: the sweep starts it again
    except Exception:
        logger.exception("%s failed", job)
        job.while_ours().end(State.FAILED, UNEXPECTED)


class Heartbeat:
    """Shows that a run is alive, from a thread of its own so that a slow step cannot stall it."""

    def __init__(self, job: Job) -> None:
        self._job = job
        self._progress = 0.0
        self._taken_away = False
        self._over_limit = ""
        self._over = threading.Event()
        self._thread = threading.Thread(target=self._beat, daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self._over.set()
        self._thread.join()

    def report(self, progress: float) -> None:
        if self._taken_away:
            raise RunTakenAwayError
        if self._over_limit:
            raise InputError(f"It needed more {self._over_limit} than this installation allows.")
        self._progress = progress

    def _beat(self) -> None:
        deadline = time.monotonic() + settings.ANALYSIS_TIME_LIMIT
        while not self._over.wait(BEAT_EVERY):
            if time.monotonic() > deadline:
                self._over_limit = "time (MEDIAGENDER_TIME_HOURS)"
            elif psutil.Process().memory_info().rss > settings.ANALYSIS_MEMORY_LIMIT:
                self._over_limit = "memory (MEDIAGENDER_MEMORY_GB)"
            try:
                row = self._job.while_ours()
                self._taken_away = not row.update(heartbeat=timezone.now(), progress=self._progress)
            except Error:
                logger.warning("The database missed a heartbeat of %s", self._job)
                connection.close()  # the next beat connects again
        connection.close()
