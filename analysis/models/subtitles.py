from django.db import models
from django.urls import reverse

from analysis.models.fields import RecordsField
from analysis.models.films import Movie, language_name
from ml.cues import Cue
from ml.scoring.sync import Sync


class Subtitle(models.Model):
    movie = models.ForeignKey(Movie, models.CASCADE, related_name="subtitles")
    name = models.CharField(max_length=255)
    language = models.TextField(blank=True)
    stream = models.PositiveIntegerField(
        null=True, help_text="Its place in the film's file, if any."
    )
    is_pictures = models.BooleanField(default=False)
    cues = RecordsField(Cue, help_text="As they came.")
    sync = models.JSONField(default=dict, help_text="The `ml.scoring.sync.Sync` that is applied.")

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint(fields=["movie", "stream"], name="stream_stored_once")
        ]

    def __str__(self) -> str:
        return f"{self.name} ({language_name(self.language)})" if self.language else self.name

    def get_absolute_url(self) -> str:
        return reverse("subtitle", args=[self.pk])

    @property
    def applied_sync(self) -> Sync | None:
        return Sync(**self.sync) if self.sync else None

    def synced_cues(self) -> list[Cue]:
        if not (sync := self.applied_sync):
            return list(self.cues)
        moved = (
            cue._replace(start=max(0, sync.moved(cue.start)), end=sync.moved(cue.end))
            for cue in self.cues
        )
        return [cue for cue in moved if cue.end > 0]
