from django.db import models
from django.db.models.functions import Lower
from django.urls import reverse

from analysis.models.films import Collection
from analysis.models.jobs import Job, State


class Adaptation(Job):
    """A head fitted to the user's films. Once accepted, it is a system of that name."""

    class Source(models.TextChoices):
        LABELS = "labels", "Approved labels"
        CUES = "cues", "Subtitles in any language: improves speech detection only"
        ALIGNED = "aligned", "English subtitles, aligned word by word: slower, and more exact"

    name = models.CharField(max_length=60, help_text="For example: Early sound films")
    source = models.CharField("learn from", max_length=7, choices=Source, default=Source.LABELS)
    collection = models.ForeignKey(
        Collection, models.SET_NULL, null=True, blank=True, related_name="+"
    )
    # Titles, not links: the record outlives the films.
    trained_on = models.JSONField(default=list)
    left_out = models.JSONField(default=list, help_text="Rows of title and reason.")
    held_out = models.JSONField(
        default=list, help_text="Rows of title, and `Confusion` matrices before and after."
    )
    weights = models.BinaryField(default=b"", help_text="A safetensors file.")
    model_hash = models.CharField(max_length=64, blank=True)
    accepted = models.DateTimeField(null=True)

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint(
                Lower("name"),
                name="adaptation_named_once",
                violation_error_message="That name is taken.",
            )
        ]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("adaptation", args=[self.pk])

    @property
    def stage(self) -> str:
        if self.state == State.DONE:
            return "Accepted" if self.accepted else "Awaits your decision"
        return "Training" if self.state == State.RUNNING else self.get_state_display()
