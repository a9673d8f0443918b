from collections.abc import Iterable
from typing import Any, NamedTuple, NoReturn

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import models
from django.urls import reverse
from django.utils.translation import gettext, gettext_lazy

from analysis.models.fields import RecordsField
from analysis.models.films import Movie
from analysis.models.segments import StoredSegment
from analysis.models.subtitles import Subtitle
from ml.scoring.labelled import LabelledTime
from ml.segments import Label, Segment
from ml.timeline import Span


class AnnotationRow(NamedTuple):
    """An annotation's values, by which edits and versions know it."""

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

    @property
    def span(self) -> Span:
        return self.start, self.end

    @property
    def segment(self) -> Segment:
        return Segment(self.start, self.end, Label(self.label), self.confidence)

    def __str__(self) -> str:
        label = gettext("unlabelled") if self.pending else self.label
        return f"{self.start:.2f}–{self.end:.2f} {label}"


def labelled_time(rows: Iterable[AnnotationRow], span: Span) -> LabelledTime:
    done, waiting = [], []
    for row in rows:
        if row.pending:
            waiting.append(row.span)
        else:
            done.append(row.segment)
    return LabelledTime.so_far(done, waiting, span)


class AnnotationSetQuerySet(models.QuerySet["AnnotationSet"]):
    def approved(self) -> AnnotationSetQuerySet:
        return self.exclude(state=AnnotationSet.State.DRAFT)

    def references(self) -> AnnotationSetQuerySet:
        """At most one for each film."""
        return self.filter(is_reference=True)


class AnnotationSet(models.Model):
    """Labels for one film, from people or another tool. They never change its predictions.

    Its rows are a draft, which anyone may edit. Whatever is published uses a `LabelVersion`.
    """

    class Kind(models.TextChoices):
        LABELS = "labels", gettext_lazy("People's labels")
        TOOL = "tool", gettext_lazy("Another tool's output")
        CORRECTIONS = "corrections", gettext_lazy("Corrections")

    class State(models.TextChoices):
        DRAFT = "draft", gettext_lazy("Draft")
        APPROVED = "approved", gettext_lazy("Approved")
        CHANGED = "changed", gettext_lazy("Changed since approval")

    class Times(models.TextChoices):  # the most independent first
        LABELLER = "labeller", gettext_lazy("Whoever made the labels")
        CUES = "cues", gettext_lazy("Subtitle cues, with their pauses")
        MODEL = "model", gettext_lazy("The speech that MediaGender found")

    movie = models.ForeignKey(
        Movie, models.CASCADE, related_name="annotation_sets", verbose_name=gettext_lazy("film")
    )
    name = models.CharField(gettext_lazy("name"), max_length=255)
    kind = models.CharField(gettext_lazy("kind"), max_length=11, choices=Kind, default=Kind.LABELS)
    state = models.CharField(
        gettext_lazy("state"), max_length=8, choices=State, default=State.DRAFT, editable=False
    )
    version = models.PositiveIntegerField(default=0, editable=False, help_text="The last approved.")
    is_reference = models.BooleanField(
        gettext_lazy("film's reference"), default=False, editable=False
    )
    source = models.TextField(gettext_lazy("source"), blank=True)
    author = models.CharField(
        gettext_lazy("made by"),
        max_length=255,
        blank=True,
        help_text=gettext_lazy("Who made the labels."),
    )
    started_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, editable=False, related_name="+"
    )
    subtitle = models.ForeignKey(
        Subtitle, models.SET_NULL, null=True, editable=False, related_name="+"
    )
    span_start = models.FloatField(
        gettext_lazy("labelled from"),
        default=0,
        help_text=gettext_lazy("Seconds. Only this span is scored."),
    )
    span_end = models.FloatField(gettext_lazy("labelled to"))
    has_gender = models.BooleanField(gettext_lazy("has gender"), default=True, editable=False)
    times_from = models.CharField(
        gettext_lazy("times from"), max_length=8, choices=Times, default=Times.LABELLER
    )
    created = models.DateTimeField(gettext_lazy("created"), auto_now_add=True)

    objects = AnnotationSetQuerySet.as_manager()

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint(
                fields=["movie"],
                condition=models.Q(kind="corrections"),
                name="one_set_of_corrections",
            ),
            models.UniqueConstraint(
                fields=["movie"], condition=models.Q(is_reference=True), name="one_reference"
            ),
            models.UniqueConstraint(
                fields=["movie", "name"], condition=models.Q(kind="tool"), name="tool_named_once"
            ),
        ]
        verbose_name = gettext_lazy("set of labels")
        verbose_name_plural = gettext_lazy("sets of labels")

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("labels", args=[self.pk])

    def clean(self) -> None:
        if self.span_end is not None and not 0 <= (self.span_start or 0) < self.span_end:
            raise ValidationError(gettext("The span must start at 0 or later and end after that."))
        namesakes = self.movie.annotation_sets.filter(kind=self.Kind.TOOL, name=self.name)
        if self.kind == self.Kind.TOOL and namesakes.exclude(pk=self.pk).exists():
            raise ValidationError(
                gettext(
                    'This film has an output named "{name}" already. Outputs of the same '
                    "name are scored together over all films, so choose another name, or "
                    "delete that one first."
                ).format(name=self.name)
            )

    @property
    def span(self) -> Span:
        return self.span_start, self.span_end

    @property
    def approval(self) -> str:
        if self.state == self.State.DRAFT:
            return gettext("Draft") if self.kind == self.Kind.LABELS else ""
        state = (
            gettext("Reference, version {version}").format(version=self.version)
            if self.is_reference
            else gettext("Approved, version {version}").format(version=self.version)
        )
        if self.state == self.State.CHANGED:
            return gettext("{state}, with changes to approve").format(state=state)
        return state

    def rows(self) -> list[AnnotationRow]:
        return rows_of(self.annotations.all())

    def labelled_time(self) -> LabelledTime:
        return labelled_time(self.rows(), self.span)

    def last_version(self) -> LabelVersion | None:
        return self.versions.filter(number=self.version).first()


class Annotation(StoredSegment):
    """Changed only through `analysis.labels.editing`, which keeps the history."""

    set = models.ForeignKey(
        AnnotationSet,
        models.CASCADE,
        verbose_name=gettext_lazy("set of labels"),
        related_name="annotations",
    )
    text = models.TextField(
        gettext_lazy("text"), blank=True, help_text=gettext_lazy("A cue's words, or a note.")
    )
    # A row that waits for its label has this one meanwhile, and so is not scored.
    PENDING_LABEL = Label.IGNORE
    pending = models.BooleanField(gettext_lazy("not labelled yet"), default=False)

    class Meta(StoredSegment.Meta):
        indexes = [models.Index(fields=["label"])]
        verbose_name = gettext_lazy("row of labels")
        verbose_name_plural = gettext_lazy("rows of labels")

    @property
    def row(self) -> AnnotationRow:
        return AnnotationRow(*(getattr(self, name) for name in AnnotationRow._fields))


def rows_of(annotations: models.QuerySet[Annotation]) -> list[AnnotationRow]:
    return sorted(map(AnnotationRow._make, annotations.values_list(*AnnotationRow._fields)))


class LabelVersionQuerySet(models.QuerySet["LabelVersion"]):
    def update(self, **values: Any) -> NoReturn:
        raise TypeError("An approved version never changes. Approve a new one.")


class LabelVersion(models.Model):
    """A set as it was approved. It never changes, since scores against it get published."""

    set = models.ForeignKey(AnnotationSet, models.CASCADE, related_name="versions")
    number = models.PositiveIntegerField()
    approved = models.DateTimeField(auto_now_add=True)
    approved_by = models.CharField(max_length=150, blank=True)
    span_start = models.FloatField()
    span_end = models.FloatField()
    times_from = models.CharField(max_length=8, choices=AnnotationSet.Times)
    rows = RecordsField(AnnotationRow)

    objects = LabelVersionQuerySet.as_manager()

    class Meta:
        ordering = ["set", "number"]
        constraints = [models.UniqueConstraint(fields=["set", "number"], name="numbered_once")]

    def __str__(self) -> str:
        return gettext("{labels}, version {number}").format(labels=self.set, number=self.number)

    def save(self, *args: Any, **kwargs: Any) -> None:
        if not self._state.adding:
            raise TypeError("An approved version never changes. Approve a new one.")
        super().save(*args, **kwargs)

    @property
    def span(self) -> Span:
        return self.span_start, self.span_end

    def labelled_time(self) -> LabelledTime:
        return labelled_time(self.rows, self.span)

    def matches(self, labels: AnnotationSet) -> bool:
        same_details = (self.span, self.times_from) == (labels.span, labels.times_from)
        return same_details and sorted(self.rows) == labels.rows()


class Edit(models.Model):
    """One change to a set: the rows that went, and the rows that came."""

    set = models.ForeignKey(
        AnnotationSet,
        models.CASCADE,
        verbose_name=gettext_lazy("set of labels"),
        related_name="edits",
    )
    key = models.CharField(
        max_length=32, blank=True, help_text="The browser's id, so that it is stored only once."
    )
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    user_name = models.CharField(gettext_lazy("person"), max_length=150, blank=True, db_index=True)
    time = models.DateTimeField(gettext_lazy("time"), auto_now_add=True, db_index=True)
    summary = models.CharField(gettext_lazy("summary"), max_length=200)
    before = RecordsField(AnnotationRow, verbose_name=gettext_lazy("before"))
    after = RecordsField(AnnotationRow, verbose_name=gettext_lazy("after"))
    span_before = models.JSONField(
        gettext_lazy("span before"),
        null=True,
        help_text=gettext_lazy("If the change moved the set's span."),
    )
    span_after = models.JSONField(gettext_lazy("span after"), null=True)
    reverts = models.OneToOneField("self", models.DO_NOTHING, null=True, related_name="revert")

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["set", "key"], condition=~models.Q(key=""), name="edit_stored_once"
            )
        ]
        verbose_name = gettext_lazy("change to labels")
        verbose_name_plural = gettext_lazy("changes to labels")

    def __str__(self) -> str:
        return self.summary


class Assignment(models.Model):
    """A film that a manager has asked someone to label."""

    movie = models.ForeignKey(
        Movie, models.CASCADE, related_name="assignments", verbose_name=gettext_lazy("film")
    )
    annotator = models.ForeignKey(
        settings.AUTH_USER_MODEL,
        models.CASCADE,
        verbose_name=gettext_lazy("annotator"),
        related_name="+",
    )
    assigned = models.DateTimeField(gettext_lazy("assigned"), auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["movie", "annotator"], name="assigned_once")]
        verbose_name = gettext_lazy("assignment")
        verbose_name_plural = gettext_lazy("assignments")

    def __str__(self) -> str:
        return gettext("{film} for {annotator}").format(film=self.movie, annotator=self.annotator)
