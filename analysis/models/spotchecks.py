from typing import NamedTuple

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy

from analysis.models.fields import RecordsField
from ml.statistics import Estimate


class SampledFilm(NamedTuple):
    movie_id: int
    result_id: int
    title: str
    track: int
    female_seconds: float
    male_seconds: float
    stratum_seconds: dict[str, float]
    parts: list[str]  # its decade, language and genres
    weight: float = 1  # in this draw: less for a film that had clips already
    first_check: int = 0  # an earlier check that drew from the very same strata


class SpotCheck(models.Model):
    """One draw of clips. Its answers count wherever its films do, once all are in."""

    name = models.TextField()
    frame = RecordsField(SampledFilm, help_text="The sampled films as they were.")
    seed = models.BigIntegerField()
    size = models.PositiveIntegerField()
    created = models.DateTimeField(auto_now_add=True)
    finished = models.DateTimeField(null=True)
    figures = models.JSONField(default=dict, help_text="Empty until every clip has its answer.")

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("check", args=[self.pk])

    @property
    def is_top_up(self) -> bool:
        return any(film.first_check for film in self.frame)

    @property
    def share(self) -> Estimate | None:
        return Estimate(**self.figures["share"]) if self.figures.get("share") else None

    @property
    def speaking_time(self) -> Estimate | None:
        return Estimate(**self.figures["seconds"]) if self.figures else None


class Clip(models.Model):
    spot_check = models.ForeignKey(SpotCheck, models.CASCADE, related_name="clips")
    film = models.PositiveIntegerField(help_text="Its film's position in the check's frame.")
    time = models.FloatField()
    stratum = models.CharField(max_length=60)
    wants_second = models.BooleanField(help_text="Drawn for a second listener too.")

    def __str__(self) -> str:
        return f"Clip {self.pk}"


class Answer(models.Model):
    class Choice(models.TextChoices):
        FEMALE = "female", gettext_lazy("Woman")
        MALE = "male", gettext_lazy("Man")
        BOTH = "both", gettext_lazy("Both")
        CHILD = "child", gettext_lazy("Child")
        NONE = "none", gettext_lazy("No speech")
        UNKNOWN = "unknown", gettext_lazy("Can't tell")

    clip = models.ForeignKey(Clip, models.CASCADE, related_name="answers")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    choice = models.CharField(max_length=7, choices=Choice)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["clip", "user"], name="answered_once")]

    def __str__(self) -> str:
        return self.choice
