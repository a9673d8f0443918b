import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Self

import psutil
from django.conf import settings
from django.db import Error, connection, transaction
from django.utils import timezone
from django.utils.translation import gettext

from analysis.models import Movie
from analysis.models.jobs import Job, State
from ml.errors import InputError

BEAT_EVERY = 0.5  # s; this is also how fresh the page's percentage is, and how soon cancel works

logger = logging.getLogger(__name__)


class JobTakenAwayError(Exception):
    """The job was cancelled, its film was deleted, or another worker has it now."""


class RunningJob:
    """A job in a worker's hands. Its heartbeat has a thread, so a slow step cannot stall it."""

    def __init__(self, job: Job) -> None:
        self.pk = job.pk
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
            raise JobTakenAwayError
        if self._over_limit:
            raise InputError(self._over_limit)
        self._progress = progress

    @property
    def movie(self) -> Movie:
        assert self._job.movie
        return self._job.movie

    @contextmanager
    def holding(self) -> Iterator[None]:
        """A transaction that is entered only while the job is still ours."""
        with transaction.atomic():
            # The film first, as those who start and cancel jobs lock it, or we could deadlock.
            Movie.objects.select_for_update().filter(pk=self._job.movie_id or 0).first()
            if not self._job.while_ours().update(heartbeat=timezone.now()):
                raise JobTakenAwayError
            yield

    @contextmanager
    def finishing(self) -> Iterator[dict[str, Any]]:
        """What is written inside is kept if and only if the job ends as done. So it is kept once.

        It gives the job's outcome, to fill in. Its "next" is where the job's page then leads.
        """
        outcome: dict[str, Any] = {}
        with self.holding():
            yield outcome
            self._job.while_ours().end(State.DONE, progress=1, outcome=outcome)

    def _beat(self) -> None:
        deadline = time.monotonic() + settings.ANALYSIS_TIME_LIMIT
        while not self._over.wait(BEAT_EVERY):
            if time.monotonic() > deadline:
                self._over_limit = gettext(
                    "It needed more time (MEDIAGENDER_TIME_HOURS) than this installation allows."
                )
            elif psutil.Process().memory_info().rss > settings.ANALYSIS_MEMORY_LIMIT:
                self._over_limit = gettext(
                    "It needed more memory (MEDIAGENDER_MEMORY_GB) than this installation allows."
                )
            try:
                row = self._job.while_ours()
                self._taken_away = not row.update(heartbeat=timezone.now(), progress=self._progress)
            except Error:
                logger.warning("The database missed a heartbeat of %s", self._job)
                connection.close()  # the next beat connects again
        connection.close()
