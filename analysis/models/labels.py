import math
from typing import Any, NamedTuple

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import models
from django.urls import reverse

from analysis.models.fields import RecordsField
from analysis.models.films import Movie
from analysis.models.segments import StoredSegment
from ml.media.limits import MAX_SECONDS
from ml.segments import Label, Segment
from ml.timeline import Span


class AnnotationSetQuerySet(models.QuerySet["AnnotationSet"]):
    def references(self) -> AnnotationSetQuerySet:
        return self.filter(kind=AnnotationSet.Kind.LABELS, state=AnnotationSet.State.APPROVED)

    def one_a_film(self) -> list[AnnotationSet]:
        """The newest of each film, preferring those with gender."""
        return list({own.movie_id: own for own in self.order_by("has_gender", "pk")}.values())


class AnnotationSet(models.Model):
    """Labels for one film, from people or another tool. They never change its predictions."""

    class Kind(models.TextChoices):
        LABELS = "labels", "People's labels"
        TOOL = "tool", "Another tool's output"
        CORRECTIONS = "corrections", "Corrections"

    class State(models.TextChoices):
        DRAFT = "draft"
        APPROVED = "approved"

    class Times(models.TextChoices):
        LABELLER = "labeller", "Whoever made the labels"
        CUES = "cues", "Subtitle cues, with their pauses"
        MODEL = "model", "The speech that MediaGender found"

    movie = models.ForeignKey(
        Movie, models.CASCADE, related_name="annotation_sets", verbose_name="film"
    )
    name = models.CharField(max_length=255)
    kind = models.CharField(max_length=11, choices=Kind, default=Kind.LABELS)
    state = models.CharField(
        max_length=8,
        choices=State,
        default=State.DRAFT,
        help_text="Only approved labels count as a reference.",
    )
    source = models.TextField(blank=True)
    author = models.CharField(max_length=255, blank=True, help_text="Who made the labels.")
    span_start = models.FloatField(default=0, help_text="Seconds. Only this span is scored.")
    span_end = models.FloatField()
    has_gender = models.BooleanField(default=True, help_text="Or only speech times.")
    times_from = models.CharField(max_length=8, choices=Times, default=Times.LABELLER)
    created = models.DateTimeField(auto_now_add=True)

    objects = AnnotationSetQuerySet.as_manager()

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint(
                fields=["movie"],
                condition=models.Q(kind="corrections"),
                name="one_set_of_corrections",
            )
        ]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("labels", args=[self.pk])

    def clean(self) -> None:
        if self.span_end is not None and not 0 <= (self.span_start or 0) < self.span_end:
            raise ValidationError("The span must start at 0 or later and end after that.")

    @property
    def span(self) -> Span:
        return self.span_start, self.span_end


class Annotation(StoredSegment):
    """Changed only through `analysis.labels.editing`, which keeps the history."""

    set = models.ForeignKey(AnnotationSet, models.CASCADE, related_name="annotations")
    text = models.TextField(blank=True, help_text="A cue's words, or a note.")
    # A row that waits for its label has this one meanwhile, and so is not scored.
    PENDING_LABEL = Label.IGNORE
    pending = models.BooleanField(default=False)

    class Meta(StoredSegment.Meta):
        indexes = [models.Index(fields=["label"])]


class AnnotationRow(NamedTuple):
    """An annotation's values."""

    start: float
    end: float
    label: str
    confidence: float = 1
    text: str = ""
    pending: bool = False

    @classmethod
    def of(cls, segment: Segment) -> AnnotationRow:
        return cls(segment.start, segment.end, segment.label.value, segment.confidence)

    @classmethod
    def unlabelled(cls, start: float, end: float, text: str = "") -> AnnotationRow:
        return cls(start, end, Annotation.PENDING_LABEL.value, 1, text, pending=True)

    @classmethod
    def parse(cls, values: Any) -> AnnotationRow:
        """From JSON that a browser sent."""
        start, end, label, confidence, text, pending = values
        row = cls(
            float(start),
            float(end),
            Label(label).value,
            float(confidence),
            str(text),
            bool(pending),
        )
        if (
            not (0 <= row.start < row.end <= MAX_SECONDS and math.isfinite(row.confidence))
            or "\0" in row.text
        ):
            raise ValueError(row)
        return row


class Edit(models.Model):
    """One change to a set: the rows that went, and the rows that came."""

    set = models.ForeignKey(AnnotationSet, models.CASCADE, related_name="edits")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    time = models.DateTimeField(auto_now_add=True)
    summary = models.CharField(max_length=200)
    before = RecordsField(AnnotationRow)
    after = RecordsField(AnnotationRow)
    span_before = models.JSONField(null=True, help_text="If the change moved the set's span.")

    def __str__(self) -> str:
        return self.summary
