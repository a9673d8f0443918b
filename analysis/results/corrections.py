"""What people have put right in a result, and the share that follows."""

from dataclasses import dataclass

from django.db import transaction

from analysis.labels.editing import rows_of, swap
from analysis.models import AnnotationSet, Movie, Result, User
from analysis.models.labels import AnnotationRow
from ml.segments import Label, Segment
from ml.timeline import Span, spans_of, without
from ml.totals import seconds_by_label, share


@transaction.atomic
def correct(movie: Movie, span: Span, label: Label, user: User) -> None:
    """A correction replaces earlier ones where it overlaps them."""
    corrections, _ = movie.annotation_sets.get_or_create(
        kind=AnnotationSet.Kind.CORRECTIONS,
        defaults={
            "name": "Corrections",
            "span_end": movie.result.duration if movie.result else span[1],
        },
    )
    overlapped = corrections.annotations.filter(start__lt=span[1], end__gt=span[0])
    after = [*without(overlapped.segments(), [span]), Segment(*span, label)]
    swap(corrections, rows_of(overlapped), [AnnotationRow.of(segment) for segment in after], user)


@dataclass(frozen=True)
class Review:
    corrections: list[Segment]
    share: float | None

    @classmethod
    def of(cls, result: Result, predictions: list[Segment]) -> Review | None:
        own = AnnotationSet.objects.filter(
            movie=result.analysis.movie_id, kind=AnnotationSet.Kind.CORRECTIONS
        ).first()
        if not (corrections := own.annotations.segments() if own else []):
            return None
        reviewed = without(predictions, spans_of(corrections)) + corrections
        seconds = seconds_by_label(result.counted(reviewed))
        return cls(corrections, share(seconds[Label.FEMALE], seconds[Label.MALE]))
