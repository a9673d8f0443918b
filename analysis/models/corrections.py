"""What people have put right. These records outlive every analysis and result."""

from typing import Any

from django.conf import settings
from django.db import models
from django.utils import timezone

from analysis.models.films import AudioTrack, Movie
from analysis.models.results import Result
from ml.characters import corrections
from ml.characters.corrections import Action
from ml.segments import Label


class OnOneSound(models.Model):
    """Times on the film's clock, which hold only for the track and file that were heard."""

    movie = models.ForeignKey(Movie, models.CASCADE, related_name="%(class)ss")
    file_hash = models.CharField(max_length=64, blank=True)
    track = models.ForeignKey(AudioTrack, models.RESTRICT, related_name="+")
    spans = models.JSONField(default=list)

    class Meta:
        abstract = True
        ordering = ["pk"]

    @staticmethod
    def sound_of(result: Result) -> dict[str, Any]:
        analysis = result.analysis
        return {"file_hash": analysis.file_hash, "track": analysis.tracks[result.original_track]}

    def is_of(self, result: Result) -> bool:
        """A track is known by its streams, since another reading of the file renumbers it."""
        sound = self.sound_of(result)
        return (self.file_hash, self.track.sources) == (sound["file_hash"], sound["track"].sources)


class Character(OnOneSound):
    """A voice that a correction refers to, known by when it speaks."""

    def __str__(self) -> str:
        return f"Character {self.pk}"


class Correction(OnOneSound):
    """`ml.characters.corrections.Correction` as a row. Those made in one step share `created`."""

    action = models.CharField(max_length=10, choices=[(a.value, a.value) for a in Action])
    character = models.ForeignKey(Character, models.CASCADE, null=True, related_name="corrections")
    into = models.ForeignKey(Character, models.CASCADE, null=True, related_name="arrivals")
    label = models.CharField(max_length=7, blank=True)
    name = models.CharField(max_length=100, blank=True)
    passes = models.BooleanField(null=True)

    summary = models.TextField(help_text="In the names that the voices had at the time.")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    created = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.summary

    @property
    def value(self) -> corrections.Correction:
        return corrections.Correction(
            action=Action(self.action),
            spans=self.spans,
            character=self.character_id,
            into=self.into_id,
            label=Label(self.label) if self.label else None,
            name=self.name,
            passes=self.passes,
        )
