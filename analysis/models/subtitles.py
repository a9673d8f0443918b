from django.db import models
from django.urls import reverse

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
    cues = models.JSONField(default=list, help_text="Rows of start, end and text, as they came.")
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

    def original_cues(self) -> list[Cue]:
        return [Cue(*row) for row in self.cues]

    def synced_cues(self) -> list[Cue]:
        sync = Sync(**self.sync)
        moved = (Cue(max(0, sync.moved(s)), sync.moved(e), text) for s, e, text in self.cues)
        return [cue for cue in moved if cue.end > 0]
