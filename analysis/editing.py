"""Every change to annotations swaps some rows for others.

The swap names the old rows with their values, and fails if they have changed meanwhile. So two
people never overwrite each other unawares, and undoing a change is the same swap backwards.
"""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from django.db import transaction
from django.db.models import QuerySet

from analysis.models import Annotation, AnnotationSet, Edit, User
from ml.errors import InputError
from ml.media.limits import MAX_SECONDS
from ml.segments import GENDERS, Label, Segment
from ml.timeline import Span


class ConflictError(InputError):
    pass


class Row(NamedTuple):
    start: float
    end: float
    label: str
    confidence: float = 1
    text: str = ""
    pending: bool = False

    @classmethod
    def of(cls, segment: Segment) -> Row:
        return cls(segment.start, segment.end, segment.label.value, segment.confidence)

    @classmethod
    def unlabelled(cls, start: float, end: float, text: str = "") -> Row:
        return cls(start, end, Annotation.PENDING_LABEL.value, 1, text, pending=True)

    @classmethod
    def parse(cls, values: Any) -> Row:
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


def rows_of(annotations: QuerySet[Annotation]) -> list[Row]:
    return [
        Row(*values) for values in annotations.order_by("start", "end").values_list(*Row._fields)
    ]


@transaction.atomic
def create_set(rows: Iterable[Row], user: User, **details: Any) -> AnnotationSet:
    created = AnnotationSet.objects.create(**details)
    _insert(created, rows)
    created.edits.create(user=user, summary="Created the set", before=[], after=[])
    return created


@transaction.atomic
def swap(
    labels: AnnotationSet,
    before: Sequence[Row],
    after: Sequence[Row],
    user: User,
    summary: str = "",
    span: Span | None = None,
) -> Edit:
    locked = AnnotationSet.objects.select_for_update().get(pk=labels.pk)
    wanted, ids = Counter(before), []
    if before:
        starts = [row.start for row in before]
        nearby = labels.annotations.filter(start__range=(min(starts), max(starts)))
        for pk, *values in nearby.values_list("pk", *Row._fields):
            if wanted[row := Row(*values)] > 0:
                wanted[row] -= 1
                ids.append(pk)
    if len(ids) < len(before):
        last = labels.edits.select_related("user").last()
        by = f" The last change was by {last.user}." if last and last.user else ""
        raise ConflictError(f"These labels have changed meanwhile, so nothing was saved.{by}")
    # Rows are changed in place where they can be, so that their admin pages stay.
    if len(ids) == len(after) == 1:
        Annotation.objects.filter(pk=ids[0]).update(**after[0]._asdict())
    else:
        for at in range(0, len(ids), 500):
            Annotation.objects.filter(pk__in=ids[at : at + 500]).delete()
        _insert(labels, after)
    changed = AnnotationSet.objects.filter(pk=labels.pk)
    if span:
        changed.update(span_start=span[0], span_end=span[1])
    if not locked.has_gender and any(row.label in GENDERS for row in after):
        changed.update(has_gender=True)
    summary = summary or _describe(before, after)
    return labels.edits.create(
        user=user, summary=summary, before=before, after=after, span_before=span and locked.span
    )


def revert(edit: Edit, user: User) -> Edit:
    if not edit.before and not edit.after:
        raise InputError("Creating a set cannot be reverted. Delete the set instead.")
    before, after = ([Row(*values) for values in rows] for rows in (edit.after, edit.before))
    return swap(edit.set, before, after, user, f"Reverted: {edit.summary}"[:200], edit.span_before)


def _insert(labels: AnnotationSet, rows: Iterable[Row]) -> None:
    Annotation.objects.bulk_create((Annotation(set=labels, **row._asdict()) for row in rows), 2000)


def _describe(before: Sequence[Row], after: Sequence[Row]) -> str:
    def side(rows: Sequence[Row]) -> str:
        if not 0 < len(rows) <= 2:
            return f"{len(rows)} rows"
        return " and ".join(
            f"{r.start:.2f}–{r.end:.2f} {'unlabelled' if r.pending else r.label}" for r in rows
        )

    return f"{side(before)} → {side(after)}"
