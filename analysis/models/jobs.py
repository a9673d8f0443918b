"""The row is the truth about a job; a message only wakes a worker.

queued -> running -> done, or failed or cancelled on the way. Every step is an UPDATE that names
the state it leaves, so that of two who try it only one succeeds.
"""

from collections.abc import Sequence
from datetime import timedelta
from typing import Any, Self

from django.db import models
from django.db.models import F
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext, gettext_lazy

MAX_ATTEMPTS = 3
STALE_AFTER = timedelta(seconds=30)


class State(models.TextChoices):
    QUEUED = "queued", gettext_lazy("Waiting")
    RUNNING = "running", gettext_lazy("Running")
    DONE = "done", gettext_lazy("Done")
    FAILED = "failed", gettext_lazy("Failed")
    CANCELLED = "cancelled", gettext_lazy("Cancelled")


ACTIVE = (State.QUEUED, State.RUNNING)


class Queue(models.TextChoices):
    ANALYSES = "analyses"  # work that reads whole films, and takes every core
    SHORT = "short"
    SITE = "site"  # with a bucket: work on the uploads that only the site's machine has


class JobQuerySet(models.QuerySet["Job"]):
    def active(self) -> Self:
        return self.filter(state__in=ACTIVE)

    def claim_next(self, worker: str) -> Job | None:
        in_transit = Job.objects.active().filter(queue=Queue.SITE, movie__isnull=False)
        ready = self.filter(state=State.QUEUED).exclude(
            queue=Queue.ANALYSES, movie__in=in_transit.values("movie")
        )
        while waiting := ready.order_by("priority", "pk").first():
            now = timezone.now()
            claim = {"state": State.RUNNING, "worker": worker, "started": now, "heartbeat": now}
            unchanged = self.filter(pk=waiting.pk, state=State.QUEUED, attempts=waiting.attempts)
            claim |= {"attempts": waiting.attempts + 1, "progress": 0}
            if unchanged.update(**claim):
                for field, value in claim.items():
                    setattr(waiting, field, value)
                return waiting
        return None

    def end(self, state: State, **details: Any) -> int:
        return self.active().update(state=state, finished=timezone.now(), **details)

    def cancel(self) -> int:
        return self.end(State.CANCELLED)

    def queue_again(self) -> int:
        """Those that failed or were cancelled."""
        return self.filter(state__in=[State.FAILED, State.CANCELLED]).update(
            state=State.QUEUED,
            progress=0,
            error="",
            attempts=0,
            requested=timezone.now(),
            finished=None,
        )

    def recover_stale(self) -> None:
        """Jobs whose worker died start again, but not for ever: the job may be what kills it."""
        stale = self.filter(state=State.RUNNING, heartbeat__lt=timezone.now() - STALE_AFTER)
        stale.filter(attempts__gte=MAX_ATTEMPTS).end(
            State.FAILED,
            error=gettext(
                "The worker stopped {limit} times during this job. A file may be damaged, or "
                "the machine may be short of memory."
            ).format(limit=MAX_ATTEMPTS),
        )
        stale.filter(attempts__lt=MAX_ATTEMPTS).update(state=State.QUEUED, progress=0)

    def hand_back(self, workers: Sequence[str]) -> None:
        """For workers that were stopped on purpose, which is not held against the job."""
        running = self.filter(state=State.RUNNING, worker__in=workers)
        running.update(state=State.QUEUED, progress=0, attempts=F("attempts") - 1)


class Job(models.Model):
    """Background work of any kind. What it makes is kept in other records."""

    kind = models.CharField(max_length=40)
    # What it makes, such as "result 12". A subject keeps only its latest job, so two jobs never
    # work on one thing, and a failure shows until a later job takes its place.
    subject = models.CharField(max_length=300, unique=True)
    activity = models.CharField(max_length=60, help_text="What it does, such as Analysing.")
    title = models.TextField(blank=True, help_text="What it works on, if not a film.")
    movie = models.ForeignKey("Movie", models.CASCADE, null=True, related_name="jobs")
    queue = models.CharField(max_length=8, choices=Queue)
    priority = models.SmallIntegerField(default=0, help_text="The lowest goes first.")
    arguments = models.JSONField(default=dict)
    outcome = models.JSONField(default=dict)

    state = models.CharField(max_length=9, choices=State, default=State.QUEUED)
    progress = models.FloatField(default=0)
    error = models.TextField(blank=True)
    attempts = models.PositiveSmallIntegerField(default=0)
    worker = models.CharField(max_length=300, blank=True)
    requested = models.DateTimeField(default=timezone.now)
    started = models.DateTimeField(null=True)
    heartbeat = models.DateTimeField(null=True)
    finished = models.DateTimeField(null=True)

    objects = JobQuerySet.as_manager()

    class Meta:
        indexes = [models.Index(fields=["state", "priority", "id"], name="jobs_in_order")]

    def __str__(self) -> str:
        return f"{self.activity}: {self.title or self.movie}"

    def get_absolute_url(self) -> str:
        return reverse("job", args=[self.pk])

    @property
    def is_active(self) -> bool:
        return self.state in ACTIVE

    @property
    def stage(self) -> str:
        return self.activity if self.state == State.RUNNING else self.get_state_display()

    def while_ours(self) -> JobQuerySet:
        """This row, unless it was cancelled or given to another worker since we claimed it."""
        return Job.objects.filter(pk=self.pk, state=State.RUNNING, started=self.started)
