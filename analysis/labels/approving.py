"""Approval fixes a version of a set. A film's reference changes only when a manager says so."""

from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

from django.db import transaction
from django.db.models import Max
from django.utils.translation import gettext

from analysis.labels.editing import ConflictError, lock, set_times_from, swap
from analysis.models import AnnotationRow, AnnotationSet, LabelVersion, Movie, User
from ml.errors import InputError

State = AnnotationSet.State


def last_edit(labels: AnnotationSet) -> int:
    """A page sends this back, to show that its reader saw the set as it is."""
    return labels.edits.aggregate(last=Max("pk"))["last"] or 0


@transaction.atomic
def approve(labels: AnnotationSet, user: User, seen: int | None = None) -> LabelVersion:
    """`seen` is the `last_edit` that was shown. Changes to a version are never approved unseen."""
    _lock_with_film(labels)
    if labels.kind != AnnotationSet.Kind.LABELS:
        raise InputError(gettext("Only people's labels can be approved."))
    if not (labels.annotations.exists() and labels.labelled_time().seconds):
        raise InputError(gettext("Nothing is labelled yet, so there is nothing to approve."))
    version = labels.last_version()
    is_first_of_its_film = not labels.movie.annotation_sets.approved().exists()
    if not (version and version.matches(labels)):
        if seen is not None:
            _refuse_if_changed(labels, seen)
        elif version:
            raise InputError(
                gettext(
                    "It has changed since version {number}. Look at the changes on its "
                    "page, and approve them there."
                ).format(number=version.number)
            )
        labels.version += 1
        version = labels.versions.create(
            number=labels.version,
            approved_by=user.username,
            span_start=labels.span_start,
            span_end=labels.span_end,
            times_from=labels.times_from,
            rows=labels.rows(),
        )
    labels.state = State.APPROVED
    labels.is_reference |= is_first_of_its_film
    labels.save()
    return version


@transaction.atomic
def make_reference(labels: AnnotationSet) -> None:
    _lock_with_film(labels)
    if labels.state == State.DRAFT:
        raise InputError(gettext("Only approved labels can be a film's reference."))
    labels.movie.annotation_sets.filter(is_reference=True).update(is_reference=False)
    labels.is_reference = True
    labels.save()


@transaction.atomic
def withdraw(labels: AnnotationSet) -> None:
    """Its versions are kept, and no longer used."""
    lock(labels)
    labels.state, labels.is_reference = State.DRAFT, False
    labels.save()


@transaction.atomic
def discard_changes(labels: AnnotationSet, user: User, seen: int) -> None:
    lock(labels)
    if not (changes := Changes.of(labels)):
        raise InputError(gettext("There are no changes to discard."))
    _refuse_if_changed(labels, seen)
    version = changes.version
    summary = gettext("Went back to version {number}").format(number=version.number)
    swap(labels, changes.added, changes.removed, user, summary, version.span)
    if labels.times_from != version.times_from:
        set_times_from(labels, version.times_from, user)


class ChangedRow(NamedTuple):
    start: float
    before: list[AnnotationRow]
    after: list[AnnotationRow]


@dataclass(frozen=True)
class Changes:
    """How a set differs from its last version."""

    version: LabelVersion
    removed: list[AnnotationRow]
    added: list[AnnotationRow]

    @classmethod
    def of(cls, labels: AnnotationSet) -> Changes | None:
        version = labels.last_version()
        if not version or version.matches(labels):
            return None
        then, now = Counter(version.rows), Counter(labels.rows())
        return cls(version, [*(then - now).elements()], [*(now - then).elements()])

    def side_by_side(self) -> list[ChangedRow]:
        """Old and new rows that overlap stand together."""
        changed: list[ChangedRow] = []
        end = -1.0
        marked = [(row, False) for row in self.removed] + [(row, True) for row in self.added]
        for row, is_new in sorted(marked):
            if row.start >= end:
                changed.append(ChangedRow(row.start, [], []))
            (changed[-1].after if is_new else changed[-1].before).append(row)
            end = max(end, row.end)
        return changed


def _lock_with_film(labels: AnnotationSet) -> None:
    """So that two managers cannot give one film two references."""
    Movie.objects.select_for_update(no_key=True).filter(pk=labels.movie_id).first()
    lock(labels)


def _refuse_if_changed(labels: AnnotationSet, seen: int) -> None:
    if seen != last_edit(labels):
        raise ConflictError(
            gettext("These labels have changed since you opened the page. Look again.")
        )
