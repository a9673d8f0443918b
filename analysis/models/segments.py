from dataclasses import fields

from django.db import models
from django.utils.translation import gettext, gettext_lazy

from ml.segments import Label, Segment

_LABELS = {label.value: label for label in Label}  # several times as fast as `Label(text)`


class SegmentQuerySet(models.QuerySet):
    def segments(self) -> list[Segment]:
        columns = [field.name for field in fields(Segment) if hasattr(self.model, field.name)]
        rows = self.order_by("start", "end").values_list(*columns)
        return [Segment(start, end, _LABELS[label], *rest) for start, end, label, *rest in rows]


class StoredSegment(models.Model):
    """`ml.segments.Segment` as a row."""

    start = models.FloatField(
        gettext_lazy("start"), help_text=gettext_lazy("Seconds from the film's start.")
    )
    end = models.FloatField(gettext_lazy("end"))
    label = models.CharField(
        gettext_lazy("label"), max_length=7, choices=[(label.value, label.value) for label in Label]
    )
    confidence = models.FloatField(default=1)

    objects = SegmentQuerySet.as_manager()

    class Meta:
        abstract = True
        constraints = [
            models.CheckConstraint(
                condition=models.Q(start__gte=0, end__gt=models.F("start")),
                name="%(class)s_ends_after_it_starts",
                violation_error_message=gettext_lazy(
                    "A segment must start at 0 or later and end after that."
                ),
            )
        ]

    def __str__(self) -> str:
        return gettext("{start:.2f} to {end:.2f} s: {label}").format(
            start=self.start, end=self.end, label=self.label
        )
