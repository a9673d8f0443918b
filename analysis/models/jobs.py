"""The row is the truth about a job; a message only wakes a worker.

queued -> running -> fusing -> done, or failed or cancelled on the way. Every step is an UPDATE
that names the state it leaves, so that of two who try it only one succeeds.
"""

from collections.abc import Sequence
from datetime import timedelta
from typing import Self, TypeVar

from django.db import models
from django.db.models import F
from django.utils import timezone

MAX_ATTEMPTS = 3
STALE_AFTER = timedelta(seconds=30)


class State(models.TextChoices):
    QUEUED = "queued", "Waiting"
    RUNNING = "running", "Listening"
    FUSING = "fusing", "Adding up"
    DONE = "done", "Done"
    FAILED = "failed", "Failed"
    CANCELLED = "cancelled", "Cancelled"


ACTIVE = (State.QUEUED, State.RUNNING, State.FUSING)


AnyJob = TypeVar("AnyJob", bound="Job")


class JobQuerySet(models.QuerySet[AnyJob]):
    def active(self) -> Self:
        return self.filter(state__in=ACTIVE)

    def claim_next(self, worker: str) -> AnyJob | None:
        while waiting := self.filter(state=State.QUEUED).order_by("pk").first():
            now = timezone.now()
            claim = {"state": State.RUNNING, "worker": worker, "started": now, "heartbeat": now}
            unchanged = self.filter(pk=waiting.pk, state=State.QUEUED, attempts=waiting.attempts)
            claim |= {"attempts": waiting.attempts + 1, "progress": 0}
            if unchanged.update(**claim):
                for field, value in claim.items():
                    setattr(waiting, field, value)
                return waiting
        return None

    def end(self, state: State, error: str = "") -> int:
        return self.active().update(state=state, error=error, finished=timezone.now())

    def recover_stale(self) -> None:
        """Runs whose worker died start again, but not for ever: the film may be what kills it."""
        stale = self.filter(state=State.RUNNING, heartbeat__lt=timezone.now() - STALE_AFTER)
        stale.filter(attempts__gte=MAX_ATTEMPTS).end(
            State.FAILED,
            f"The worker stopped {MAX_ATTEMPTS} times during this job. A file may be damaged, "
            "or the machine may be short of memory.",
        )
        stale.filter(attempts__lt=MAX_ATTEMPTS).update(state=State.QUEUED, progress=0)

    def hand_back(self, workers: Sequence[str]) -> None:
        """For workers that were stopped on purpose, which is not held against the film."""
        running = self.filter(state=State.RUNNING, worker__in=workers)
        running.update(state=State.QUEUED, progress=0, attempts=F("attempts") - 1)


class Job(models.Model):
    """Long work for a worker."""

    state = models.CharField(max_length=9, choices=State, default=State.QUEUED, db_index=True)
    progress = models.FloatField(default=0)
    error = models.TextField(blank=True)
    attempts = models.PositiveSmallIntegerField(default=0)
    worker = models.CharField(max_length=300, blank=True)
    requested = models.DateTimeField(auto_now_add=True)
    started = models.DateTimeField(null=True)
    heartbeat = models.DateTimeField(null=True)
    finished = models.DateTimeField(null=True)

    objects = JobQuerySet.as_manager()

    class Meta:
        abstract = True

    @property
    def is_active(self) -> bool:
        return self.state in ACTIVE

    def while_ours(self) -> JobQuerySet[Self]:
        """This row, unless it was cancelled or given to another worker since we claimed it."""
        return JobQuerySet(type(self)).filter(pk=self.pk, state=State.RUNNING, started=self.started)
