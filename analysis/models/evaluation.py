from typing import NamedTuple

from django.db import models
from django.utils.translation import gettext

from analysis.models.fields import RecordsField
from analysis.models.labels import AnnotationSet
from ml.scoring.scorecard import Scorecard


class Scored(NamedTuple):
    name: str
    pools: bool  # its name means the same in every film
    card: Scorecard
    is_system: bool = False
    is_tool: bool = False
    has_learnt_the_film: bool = False
    has_the_references_times: bool = False
    beside: str = ""  # the tool to whose part of the film this score is limited


class Evaluation(models.Model):
    """Scores against a set's approved version, kept until anything that they rest on changes."""

    reference = models.OneToOneField(AnnotationSet, models.CASCADE, related_name="+")
    basis = models.CharField(max_length=64, help_text="A digest of all that they rest on.")
    has_model_times = models.BooleanField(default=False)
    labelled_seconds = models.FloatField(default=0)
    outputs = RecordsField(Scored)

    def __str__(self) -> str:
        return gettext("Scores against {reference}").format(reference=self.reference)

    @property
    def coverage(self) -> float | None:
        """The share of the film that is scored."""
        result = self.reference.movie.result
        return self.labelled_seconds / result.duration if result and result.duration else None
