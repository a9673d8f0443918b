import hashlib
from collections.abc import Iterable
from typing import NamedTuple

from django.conf import settings
from django.db import models
from django.urls import reverse

from analysis.models.fields import RecordsField
from analysis.models.results import Result
from ml.statistics import Estimate


def basis_of(result_ids: Iterable[int]) -> str:
    """Names an exact set of results. A check speaks for that set and no other."""
    return hashlib.sha256(repr(sorted(result_ids)).encode()).hexdigest()


class SampledFilm(NamedTuple):
    movie_id: int
    result_id: int
    title: str
    track: int
    female_seconds: float
    male_seconds: float
    stratum_seconds: dict[str, float]
    parts: list[str]  # its decade, language and genres


class SpotCheckQuerySet(models.QuerySet["SpotCheck"]):
    def of_results(self, result_ids: Iterable[int]) -> SpotCheck | None:
        """The finished one with the most clips: chosen by size, never by its figure."""
        return (
            self.filter(basis=basis_of(result_ids), finished__isnull=False).defer("frame").first()
        )


class SpotCheck(models.Model):
    name = models.TextField()
    basis = models.CharField(max_length=64, db_index=True)
    # Set where there is only one, so that lists of films can fetch their checks together.
    result = models.ForeignKey(Result, models.SET_NULL, null=True, related_name="checks")
    frame = RecordsField(SampledFilm, help_text="The sampled films as they were.")
    seed = models.BigIntegerField()
    size = models.PositiveIntegerField()
    created = models.DateTimeField(auto_now_add=True)
    finished = models.DateTimeField(null=True)
    figures = models.JSONField(default=dict, help_text="Empty until every clip has its answer.")

    objects = SpotCheckQuerySet.as_manager()

    class Meta:
        ordering = ["-size", "pk"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("check", args=[self.pk])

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
        FEMALE = "female", "Woman"
        MALE = "male", "Man"
        BOTH = "both", "Both"
        CHILD = "child", "Child"
        NONE = "none", "No speech"
        UNKNOWN = "unknown", "Can't tell"

    clip = models.ForeignKey(Clip, models.CASCADE, related_name="answers")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    choice = models.CharField(max_length=7, choices=Choice)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["clip", "user"], name="answered_once")]

    def __str__(self) -> str:
        return self.choice
