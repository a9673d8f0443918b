from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import models
from django.urls import reverse

from analysis.models.films import Movie
from analysis.models.segments import StoredSegment
from ml.segments import Label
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
    """Changed only through `analysis.editing`, which keeps the history."""

    set = models.ForeignKey(AnnotationSet, models.CASCADE, related_name="annotations")
    text = models.TextField(blank=True, help_text="A cue's words, or a note.")
    # A row that waits for its label has this one meanwhile, and so is not scored.
    PENDING_LABEL = Label.IGNORE
    pending = models.BooleanField(default=False)

    class Meta(StoredSegment.Meta):
        indexes = [models.Index(fields=["label"])]


class Edit(models.Model):
    """One change to a set: the rows that went, and the rows that came."""

    set = models.ForeignKey(AnnotationSet, models.CASCADE, related_name="edits")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    time = models.DateTimeField(auto_now_add=True)
    summary = models.CharField(max_length=200)
    before = models.JSONField()
    after = models.JSONField()
    span_before = models.JSONField(null=True, help_text="If the change moved the set's span.")

    def __str__(self) -> str:
        return self.summary


class Evaluation(models.Model):
    """A reference's scores, kept until anything that they rest on changes."""

    reference = models.OneToOneField(AnnotationSet, models.CASCADE, related_name="+")
    basis = models.CharField(max_length=64, help_text="`analysis.evaluations.bases`")
    outputs = models.JSONField(
        help_text="Rows of name, whether it pools over films, and scorecard."
    )

    def __str__(self) -> str:
        return f"Scores against {self.reference}"
