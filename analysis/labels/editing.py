"""Every change to annotations swaps some rows for others.

The swap names the old rows with their values, and fails if they have changed meanwhile. So two
people never overwrite each other unawares, and undoing a change is the same swap backwards.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import batched
from typing import Any

from django.db import transaction
from django.db.models import QuerySet

from analysis.models import Annotation, AnnotationSet, Edit, User
from analysis.models.labels import AnnotationRow
from ml.errors import InputError
from ml.segments import GENDERS
from ml.timeline import Span


class ConflictError(InputError):
    pass


def rows_of(annotations: QuerySet[Annotation]) -> list[AnnotationRow]:
    return [
        AnnotationRow(*values)
        for values in annotations.order_by("start", "end").values_list(*AnnotationRow._fields)
    ]


@transaction.atomic
def create_set(rows: Iterable[AnnotationRow], user: User, **details: Any) -> AnnotationSet:
    created = AnnotationSet.objects.create(**details)
    _insert(created, rows)
    created.edits.create(user=user, summary="Created the set", before=[], after=[])
    return created


@transaction.atomic
def swap(
    labels: AnnotationSet,
    before: Sequence[AnnotationRow],
    after: Sequence[AnnotationRow],
    user: User,
    summary: str = "",
    span: Span | None = None,
) -> Edit:
    locked = AnnotationSet.objects.select_for_update().get(pk=labels.pk)
    wanted, ids = Counter(before), []
    if before:
        starts = [row.start for row in before]
        nearby = labels.annotations.filter(start__range=(min(starts), max(starts)))
        for pk, *values in nearby.values_list("pk", *AnnotationRow._fields):
            if wanted[row := AnnotationRow(*values)] > 0:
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
        for batch in batched(ids, 500, strict=False):
            Annotation.objects.filter(pk__in=batch).delete()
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
    summary = f"Reverted: {edit.summary}"[:200]
    return swap(edit.set, edit.after, edit.before, user, summary, edit.span_before)


def _insert(labels: AnnotationSet, rows: Iterable[AnnotationRow]) -> None:
    Annotation.objects.bulk_create((Annotation(set=labels, **row._asdict()) for row in rows), 2000)


def _describe(before: Sequence[AnnotationRow], after: Sequence[AnnotationRow]) -> str:
    def side(rows: Sequence[AnnotationRow]) -> str:
        if not 0 < len(rows) <= 2:
            return f"{len(rows)} rows"
        return " and ".join(
            f"{r.start:.2f}–{r.end:.2f} {'unlabelled' if r.pending else r.label}" for r in rows
        )

    return f"{side(before)} → {side(after)}"
