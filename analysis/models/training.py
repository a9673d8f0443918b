from typing import NamedTuple

from django.db import models
from django.db.models.functions import Lower
from django.urls import reverse
from django.utils.translation import gettext, gettext_lazy

from analysis.models.fields import RecordsField
from analysis.models.films import Movie
from analysis.models.jobs import Job
from analysis.models.names import Collection
from ml.scoring.scorecard import Scorecard


class LeftOut(NamedTuple):
    title: str
    reason: str


class LearntFrom(NamedTuple):
    title: str
    sha256: str
    labels: str = ""  # the version or the subtitles


class HeldOut(NamedTuple):
    """A film that training did not see, scored with the default and with the new system."""

    title: str
    before: Scorecard
    after: Scorecard
    labels: str = ""
    has_model_times: bool = False


class TrainedSystem(models.Model):
    """A head fitted to the user's films. Once accepted, it is a system of that name."""

    class Source(models.TextChoices):
        LABELS = "labels", gettext_lazy("Approved labels")
        CUES = "cues", gettext_lazy("Subtitles in any language: improves speech detection only")
        ALIGNED = (
            "aligned",
            gettext_lazy("English subtitles, aligned word by word: slower, and more exact"),
        )

    name = models.CharField(
        gettext_lazy("name"),
        max_length=60,
        help_text=gettext_lazy("For example: Early sound films"),
    )
    source = models.CharField(
        gettext_lazy("learn from"), max_length=7, choices=Source, default=Source.LABELS
    )
    collection = models.ForeignKey(
        Collection, models.SET_NULL, null=True, blank=True, related_name="+"
    )
    # Titles, not links: the record outlives the films.
    trained_on = RecordsField(LearntFrom)
    left_out = RecordsField(LeftOut)
    held_out = RecordsField(HeldOut)
    weights = models.BinaryField(default=b"", help_text="A safetensors file.")
    model_hash = models.CharField(max_length=64, blank=True)
    created = models.DateTimeField(auto_now_add=True)
    accepted = models.DateTimeField(null=True)
    job = models.OneToOneField(Job, models.SET_NULL, null=True, related_name="+")

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint(
                Lower("name"),
                name="adaptation_named_once",
                violation_error_message=gettext_lazy("That name is taken."),
            )
        ]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("trained-system", args=[self.pk])

    @classmethod
    def names_taught_by(cls, movie: Movie) -> set[str]:
        """The systems that learnt from this film, in any of its editions."""
        work = movie.work_id
        editions = Movie.objects.filter(models.Q(pk=work) | models.Q(edition_of=work))
        hashes = set(editions.values_list("sha256", flat=True))
        systems = cls.objects.only("name", "trained_on")
        return {own.name for own in systems if any(f.sha256 in hashes for f in own.trained_on)}

    @property
    def stage(self) -> str:
        if self.job and not self.model_hash:
            return self.job.stage
        return gettext("Accepted") if self.accepted else gettext("Awaits your decision")
