from typing import NamedTuple

from django.db import models

from analysis.models.fields import RecordsField
from analysis.models.labels import AnnotationSet
from ml.scoring.scorecard import Scorecard


class Scored(NamedTuple):
    name: str
    pools: bool  # its name means the same in every film
    card: Scorecard


class Evaluation(models.Model):
    """A reference's scores, kept until anything that they rest on changes."""

    reference = models.OneToOneField(AnnotationSet, models.CASCADE, related_name="+")
    basis = models.CharField(max_length=64, help_text="A digest of all that they rest on.")
    outputs = RecordsField(Scored)

    def __str__(self) -> str:
        return f"Scores against {self.reference}"
