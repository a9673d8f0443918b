"""A feature declares its kinds of job in its own `jobs.py`, and starts them through these."""

import json
import logging
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

from celery import current_app
from django.db import IntegrityError, transaction

from analysis.models import Job, Movie
from analysis.models.jobs import ACTIVE, JobQuerySet, Queue, State
from analysis.outages import Breaker

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

WORK = "analysis.work"  # the task's name is fixed, wherever its code lives

KINDS: dict[str, Kind] = {}
SWEEPS: list[Callable[[], object]] = []

logger = logging.getLogger(__name__)
_breaker = Breaker()


@dataclass(frozen=True)
class Kind:
    """`run` takes the running job, and the arguments that it was started with."""

    name: str
    activity: StrOrPromise  # as pages say it while the job runs
    run: Callable[..., None]
    queue: Queue = Queue.SHORT
    priority: int = 0

    def __post_init__(self) -> None:
        KINDS[self.name] = self

    def start(self, subject: str, about: Movie | str, **arguments: Any) -> Job | None:
        """None if a job is at work on the subject already. `about` is a film or a title."""
        place = {"movie": about} if isinstance(about, Movie) else {"title": about}
        try:
            with transaction.atomic():
                Job.objects.filter(subject=subject).exclude(state__in=ACTIVE).delete()
                job = Job.objects.create(
                    kind=self.name,
                    subject=subject,
                    activity=str(self.activity),
                    queue=self.queue,
                    priority=self.priority,
                    arguments=arguments,
                    **place,
                )
        except IntegrityError:
            return None
        wake(self.queue)
        return job

    @transaction.atomic
    def restart(self, subject: str, about: Movie | str, **arguments: Any) -> Job | None:
        """In place of any job that is at work on the subject."""
        Job.objects.filter(subject=subject).delete()
        return self.start(subject, about, **arguments)

    def ensure(self, subject: str, about: Movie | str, **arguments: Any) -> None:
        """For work that starts by itself. It is not tried again unasked after a failure."""
        last = Job.objects.filter(subject=subject).exclude(state=State.DONE).first()
        if not last or last.arguments != json.loads(json.dumps(arguments)):
            self.restart(subject, about, **arguments)


def every_sweep[F: Callable[[], object]](chore: F) -> F:
    """Has a feature's housekeeping done every few seconds."""
    SWEEPS.append(chore)
    return chore


def retry(jobs: JobQuerySet) -> int:
    queues = set(jobs.values_list("queue", flat=True))
    count = jobs.queue_again()
    for queue in queues:
        wake(queue)
    return count


def wake(queue: str) -> None:
    """If the message is lost the row still stands, and the sweep will find it."""
    transaction.on_commit(partial(_send, queue))


def _send(queue: str) -> None:
    if _breaker.is_tripped:
        return
    try:
        # It expires, or messages would pile up behind a long film.
        current_app.send_task(WORK, [queue], queue=queue, expires=60, ignore_result=True)
    except Exception as error:  # each transport has errors of its own
        _breaker.trip()
        logger.warning("The queue does not answer, so jobs will start later: %s", error)
