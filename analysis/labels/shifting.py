"""Moving subtitles or a set of labels in time, to fit another edition of their film."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from django.db import transaction
from django.utils.translation import gettext, gettext_lazy

from analysis.labels.editing import lock, revert, swap
from analysis.models import AnnotationRow, AnnotationSet, Edit, User
from ml.errors import InputError
from ml.scoring.sync import Sync, estimate_sync, share_on_speech
from ml.segments import SPEECH_LABELS
from ml.timeline import Span, spans_of

_SHIFTED = gettext_lazy("Shifted to fit the film")


class Timing(NamedTuple):
    first_line: float
    last_line: float
    on_speech: float | None

    @classmethod
    def of(cls, spans: Sequence[Span], speech: Sequence[Span]) -> Timing:
        starts = [start for start, _ in spans] or [0]
        return cls(min(starts), max(starts), share_on_speech(spans, speech))


@dataclass(frozen=True)
class Fit:
    """For labels/_sync.html"""

    is_applied: bool
    before: Timing
    after: Timing
    sync: Sync | None  # a set's history does not keep it

    @classmethod
    def of(cls, spans: Sequence[Span], speech: Sequence[Span], applied: Sync | None = None) -> Fit:
        sync = applied or estimate_sync(spans, speech)
        moved = [(max(0, sync.moved(a)), sync.moved(b)) for a, b in spans if sync.moved(b) > 0]
        return cls(bool(applied), Timing.of(spans, speech), Timing.of(moved, speech), sync)

    @classmethod
    def of_labels(cls, labels: AnnotationSet) -> Fit:
        speech = spans_of(labels.movie.found_speech())
        if not (shift := _last_shift(labels)):
            return cls.of(_spoken(labels.rows()), speech)
        before, after = (Timing.of(_spoken(r), speech) for r in (shift.before, shift.after))
        return cls(True, before, after, None)


@transaction.atomic
def shift(labels: AnnotationSet, user: User) -> None:
    lock(labels)
    before = labels.rows()
    sync = estimate_sync(_spoken(before), spans_of(labels.movie.found_speech()))
    if not sync.is_needed:
        raise InputError(gettext("These labels need no shift, or no shift makes them fit."))
    moved = (r._replace(start=max(0, sync.moved(r.start)), end=sync.moved(r.end)) for r in before)
    span = max(0, sync.moved(labels.span_start)), sync.moved(labels.span_end)
    swap(labels, before, [row for row in moved if row.end > row.start], user, str(_SHIFTED), span)


def undo_shift(labels: AnnotationSet, user: User) -> None:
    if not (edit := _last_shift(labels)):
        raise InputError(gettext("There is no shift to undo, or rows have been changed since."))
    revert(edit, user)


def _last_shift(labels: AnnotationSet) -> Edit | None:
    """Only while nothing has been built on it."""
    standing = labels.edits.filter(revert=None, reverts=None).last()
    return standing if standing and standing.summary == str(_SHIFTED) else None


def _spoken(rows: Sequence[AnnotationRow]) -> list[Span]:
    return [row.span for row in rows if row.pending or row.label in SPEECH_LABELS]
