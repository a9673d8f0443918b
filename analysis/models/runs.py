"""The row is the truth about a run; a message only wakes a worker.

queued -> running -> fusing -> done, or failed or cancelled on the way. Every step is an UPDATE
that names the state it leaves, so that of two who try it only one succeeds.
"""

from collections.abc import Sequence
from datetime import timedelta

from django.db import models
from django.db.models import F
from django.utils import timezone

from analysis.models.films import AudioTrack, Movie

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


class AnalysisQuerySet(models.QuerySet["Analysis"]):
    def active(self) -> "AnalysisQuerySet":
        return self.filter(state__in=ACTIVE)

    def claim_next(self, worker: str) -> "Analysis | None":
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
            f"The worker stopped {MAX_ATTEMPTS} times while analysing this film. The file may be "
            "damaged, or the machine may be short of memory.",
        )
        stale.filter(attempts__lt=MAX_ATTEMPTS).update(state=State.QUEUED, progress=0)

    def hand_back(self, workers: Sequence[str]) -> None:
        """For workers that were stopped on purpose, which is not held against the film."""
        running = self.filter(state=State.RUNNING, worker__in=workers)
        running.update(state=State.QUEUED, progress=0, attempts=F("attempts") - 1)


class Analysis(models.Model):
    """One run of one system on one film."""

    movie = models.ForeignKey(Movie, models.CASCADE, related_name="analyses")
    system = models.CharField(max_length=60)
    state = models.CharField(max_length=9, choices=State, default=State.QUEUED, db_index=True)
    progress = models.FloatField(default=0)
    error = models.TextField(blank=True)
    attempts = models.PositiveSmallIntegerField(default=0)
    worker = models.CharField(max_length=300, blank=True)
    requested = models.DateTimeField(auto_now_add=True)
    started = models.DateTimeField(null=True)
    heartbeat = models.DateTimeField(null=True)
    listened = models.FloatField(null=True, help_text="Seconds that the long part took.")
    finished = models.DateTimeField(null=True)

    settings = models.JSONField(default=dict, help_text="The system's segmenter.")
    versions = models.JSONField(default=dict)
    file_hash = models.CharField(max_length=64, blank=True)
    model_hash = models.CharField(max_length=64, blank=True)
    declared_duration = models.FloatField(null=True)

    objects = AnalysisQuerySet.as_manager()

    class Meta:
        verbose_name_plural = "analyses"
        constraints = [
            models.UniqueConstraint(
                fields=["movie"], condition=models.Q(state__in=ACTIVE), name="one_active_analysis"
            )
        ]

    def __str__(self) -> str:
        return f"Analysis {self.pk} ({self.system}, {self.state})"

    @property
    def is_active(self) -> bool:
        return self.state in ACTIVE

    @property
    def stage(self) -> str:
        if self.state == State.RUNNING and not self.progress:
            return "Reading the file"
        return self.get_state_display()

    def while_ours(self) -> AnalysisQuerySet:
        """This row, unless it was cancelled or given to another worker since we claimed it."""
        return Analysis.objects.filter(pk=self.pk, state=State.RUNNING, started=self.started)


class ChannelResult(models.Model):
    """What the system heard in one channel. Fusion needs nothing else, and no audio."""

    analysis = models.ForeignKey(Analysis, models.CASCADE, related_name="channels")
    track = models.ForeignKey(AudioTrack, models.CASCADE, related_name="+")
    mix = models.CharField(max_length=6)
    frames = models.BinaryField(help_text="`ml.voice.frames.Frames.to_bytes`")
    coverage = models.JSONField(help_text="`ml.media.decode.Coverage`")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["analysis", "track", "mix"], name="channel_heard_once")
        ]

    def __str__(self) -> str:
        return f"{self.track} ({self.mix})"
