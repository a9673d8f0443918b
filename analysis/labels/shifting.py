"""Moving a set of labels in time, to fit another edition of its film."""

from analysis.labels.editing import rows_of, swap
from analysis.models import AnnotationSet, User
from ml.errors import InputError
from ml.scoring.sync import Sync, estimate_sync
from ml.segments import SPEECH_LABELS
from ml.timeline import spans_of


def sync_of(labels: AnnotationSet) -> Sync:
    spoken = labels.annotations.filter(label__in=SPEECH_LABELS) | labels.annotations.filter(
        pending=True
    )
    return estimate_sync(
        list(spoken.values_list("start", "end")), spans_of(labels.movie.found_speech())
    )


def apply_sync(labels: AnnotationSet, user: User) -> None:
    sync = sync_of(labels)
    if not sync.is_needed:
        raise InputError("These labels need no shift, or no shift makes them fit.")
    before = rows_of(labels.annotations.all())
    moved = (
        row._replace(start=max(0, sync.moved(row.start)), end=sync.moved(row.end)) for row in before
    )
    span = max(0, sync.moved(labels.span_start)), sync.moved(labels.span_end)
    swap(
        labels,
        before,
        [row for row in moved if row.end > row.start],
        user,
        "Shifted to fit the film",
        span,
    )
