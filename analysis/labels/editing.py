"""Every change to annotations swaps some rows for others, in the workbench and the admin alike.

The swap names the old rows with their values, and fails if they have changed meanwhile. So two
people never overwrite each other unawares, and undoing a change is the same swap backwards.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

from django.db import transaction
from django.db.models import Q
from django.utils.translation import gettext, ngettext

from analysis.models import Annotation, AnnotationRow, AnnotationSet, Edit, User
from analysis.pages.shortcuts import names_in_words
from ml.clock import clock_time
from ml.errors import InputError
from ml.media.limits import MAX_SECONDS
from ml.segments import GENDERS
from ml.timeline import Span, spans_of, union, without

_OVERRUN = 0.1  # s by which players and decoders may differ about a film's length

type Rows = Sequence[AnnotationRow]


class ConflictError(InputError):
    pass


@transaction.atomic
def create_set(rows: Iterable[AnnotationRow], user: User, **details: Any) -> AnnotationSet:
    created = AnnotationSet.objects.create(started_by=user, **details)
    _insert(created, rows)
    _record(created, user, summary=gettext("Created the set"), before=[], after=[])
    return created


def lock(labels: AnnotationSet) -> None:
    """Brings it up to date, and keeps it so until the transaction ends."""
    try:
        labels.refresh_from_db(from_queryset=AnnotationSet.objects.select_for_update())
    except AnnotationSet.DoesNotExist as error:
        raise ConflictError(gettext("These labels have been deleted.")) from error


@transaction.atomic
def swap(
    labels: AnnotationSet,
    before: Rows,
    after: Rows,
    user: User,
    summary: str = "",
    span: Span | None = None,
    **facts: Any,
) -> Edit:
    """With no `span` given, the set's own follows the rows. `facts` are fields of the edit."""
    lock(labels)
    ids = _find(labels, before)
    span = span or span_with(labels, before, after)
    # Rows are changed in place where they can be, so that their admin pages stay.
    if len(ids) == len(after) == 1:
        Annotation.objects.filter(pk=ids[0]).update(**after[0]._asdict())
    else:
        for at in range(0, len(ids), 500):
            Annotation.objects.filter(pk__in=ids[at : at + 500]).delete()
        _insert(labels, after)
    if span != labels.span:
        facts |= {"span_before": labels.span, "span_after": span}
        labels.span_start, labels.span_end = span
    summary = summary or f"{_describe(before)} → {_describe(after)}"
    return _record(labels, user, summary=summary[:200], before=before, after=after, **facts)


@transaction.atomic
def revert(edit: Edit, user: User, key: str = "") -> Edit:
    labels = edit.set
    lock(labels)
    if not (edit.before or edit.after or edit.span_before):
        raise InputError(
            gettext('"{edit}" cannot be reverted, since it changed no row or span.').format(
                edit=edit
            )
        )
    if labels.edits.filter(reverts=edit).exists():
        raise InputError(gettext('"{edit}" has been reverted already.').format(edit=edit))
    # An end of the span that someone has moved since then stays where they put it.
    ends = zip(
        labels.span, edit.span_before or labels.span, edit.span_after or labels.span, strict=True
    )
    start, end = (before if now == after else now for now, before, after in ends)
    summary = gettext("Reverted: {edit}").format(edit=edit)
    rows = edit.after, edit.before
    return swap(labels, *rows, user, summary, (start, end), key=key, reverts=edit)


@transaction.atomic
def set_times_from(labels: AnnotationSet, times_from: str, user: User) -> None:
    lock(labels)
    labels.times_from = times_from
    summary = gettext("Times are now from: {source}").format(source=labels.get_times_from_display())
    _record(labels, user, summary=summary, before=[], after=[])


def span_with(labels: AnnotationSet, before: Rows, after: Rows) -> Span:
    """The set's span after a swap. It grows only with a row, as a gap in it means no speech."""
    added = spans_of(without((row.segment for row in after), (row.span for row in before)))
    refuse_past_the_end(labels, max((end for _, end in added), default=0))
    spans = union([labels.span, *added])
    if len(spans) > 1:
        start, end = map(clock_time, labels.span)
        raise InputError(
            gettext(
                "That lies outside the labelled span, which is from {start} to {end}. If "
                "someone has listened to the time in between, a manager can widen the "
                "set's span."
            ).format(start=start, end=end)
        )
    return spans[0]


def refuse_past_the_end(labels: AnnotationSet, time: float) -> None:
    length = result.duration if (result := labels.movie.result) else MAX_SECONDS
    if not time <= length + _OVERRUN:
        raise InputError(
            gettext("That ends after the film does, at {length:.2f} s.").format(length=length)
        )


def _find(labels: AnnotationSet, rows: Rows) -> list[int]:
    wanted, ids = Counter(rows), []
    if rows:
        starts = [row.start for row in rows]
        nearby = labels.annotations.filter(start__range=(min(starts), max(starts)))
        for pk, *values in nearby.values_list("pk", *AnnotationRow._fields):
            if wanted[row := AnnotationRow(*values)] > 0:
                wanted[row] -= 1
                ids.append(pk)
    if len(ids) < len(rows):
        last = labels.edits.last()
        news = [gettext("These labels have changed meanwhile, so nothing was saved.")]
        if last and last.user_name:
            news.append(
                gettext("The last change was by {user_name}.").format(user_name=last.user_name)
            )
        raise ConflictError(" ".join(news))
    return ids


def _insert(labels: AnnotationSet, rows: Iterable[AnnotationRow]) -> None:
    Annotation.objects.bulk_create((Annotation(set=labels, **row._asdict()) for row in rows), 2000)


def _record(labels: AnnotationSet, user: User, **facts: Any) -> Edit:
    """Stores the edit, and all that follows from the rows as they are now."""
    labels.has_gender = labels.annotations.filter(Q(label__in=GENDERS) | Q(pending=True)).exists()
    if labels.state != AnnotationSet.State.DRAFT and (version := labels.last_version()):
        is_same = version.matches(labels)
        labels.state = AnnotationSet.State.APPROVED if is_same else AnnotationSet.State.CHANGED
    labels.save()
    return labels.edits.create(user=user, user_name=user.username, **facts)


def _describe(rows: Rows) -> str:
    if 0 < len(rows) <= 2:
        return names_in_words(rows)
    return ngettext("{count} row", "{count} rows", len(rows)).format(count=len(rows))
