"""The ways in which a film gets its sets of labels."""

from dataclasses import dataclass

from django.db import transaction

from analysis.editing import Row, create_set, rows_of, swap
from analysis.models import AnnotationSet, Movie, Subtitle, User
from ml.errors import InputError
from ml.formats.writers import speech_only
from ml.scoring.agreement import cohens_kappa, labels_over
from ml.scoring.sync import Sync, estimate_sync
from ml.segments import SPEECH_LABELS, Label, Segment
from ml.timeline import Span, spans_of, with_genders, without
from ml.totals import seconds_by_label, share


def found_speech(movie: Movie) -> list[Segment]:
    return speech_only(movie.result.predictions.segments()) if movie.result else []


def start_labelling(movie: Movie, subtitle: Subtitle | None, user: User) -> AnnotationSet:
    """Unlabelled rows: the subtitle's dialogue, or else the stretches of speech that we found."""
    if subtitle:
        rows = [Row.unlabelled(*cue) for cue in subtitle.synced_cues() if cue.is_dialogue]
    else:
        rows = [Row.unlabelled(*span) for span in spans_of(found_speech(movie))]
    if not rows:
        raise InputError("There is no dialogue to label.")
    return create_set(
        rows,
        user,
        movie=movie,
        name=f"Labels by {user}",
        author=user.get_full_name() or user.username,
        source=f"Cues of {subtitle}" if subtitle else "Speech times found by MediaGender",
        times_from=AnnotationSet.Times.CUES if subtitle else AnnotationSet.Times.MODEL,
        span_start=rows[0].start,
        span_end=max(row.end for row in rows),
    )


def combine(speech: AnnotationSet, genders: AnnotationSet, user: User) -> AnnotationSet:
    segments = with_genders(speech.annotations.segments(), genders.annotations.segments())
    return create_set(
        map(Row.of, segments),
        user,
        movie=speech.movie,
        name=f"{speech} with {genders}"[:255],
        author="; ".join(dict.fromkeys(filter(None, [speech.author, genders.author])))[:255],
        source=f"Speech times from {speech}, gender from {genders}",
        times_from=speech.times_from,
        span_start=speech.span_start,
        span_end=speech.span_end,
    )


def sync_of(labels: AnnotationSet) -> Sync:
    spoken = labels.annotations.filter(label__in=SPEECH_LABELS) | labels.annotations.filter(
        pending=True
    )
    return estimate_sync(
        list(spoken.values_list("start", "end")), spans_of(found_speech(labels.movie))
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


@dataclass(frozen=True)
class Comparison:
    """Two sets, over the first's rows."""

    first: AnnotationSet
    second: AnnotationSet
    pairs: list[tuple[Row, Label]]

    @classmethod
    def of(cls, first: AnnotationSet, second: AnnotationSet) -> Comparison:
        rows = rows_of(first.annotations.all())
        outside = [
            Segment(start, end, Label.IGNORE)
            for start, end in ((-1, second.span_start), (second.span_end, 1e9))
        ]
        theirs = labels_over([row[:2] for row in rows], second.annotations.segments() + outside)
        return cls(first, second, list(zip(rows, theirs, strict=True)))

    @property
    def by_both(self) -> list[tuple[Label, Label]]:
        labels = ((Label(row.label), other) for row, other in self.pairs)
        return [pair for pair in labels if Label.IGNORE not in pair]

    @property
    def kappa(self) -> float | None:
        return cohens_kappa(self.by_both)

    @property
    def disagreements(self) -> int:
        return sum(one != other for one, other in self.by_both)

    def start_settling(self, user: User) -> AnnotationSet:
        """A third set that has what both agree on, and waits for the rest."""

        def settled(row: Row, other: Label) -> Row:
            if row.label == other:
                return row
            note = f"{self.first}: {row.label}. {self.second}: {other}."
            return Row.unlabelled(row.start, row.end, f"{row.text}\n{note}".strip())

        return create_set(
            (settled(*pair) for pair in self.pairs),
            user,
            movie=self.first.movie,
            name=f"Settled by {user}",
            author=", ".join(dict.fromkeys([self.first.author, self.second.author, user.username]))[
                :255
            ],
            source=f"{self.first} and {self.second}",
            times_from=self.first.times_from,
            span_start=self.first.span_start,
            span_end=self.first.span_end,
        )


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
    swap(corrections, rows_of(overlapped), [Row.of(segment) for segment in after], user)


@dataclass(frozen=True)
class Review:
    corrections: list[Segment]
    share: float | None

    @classmethod
    def of(cls, movie: Movie, predictions: list[Segment]) -> Review | None:
        own = movie.annotation_sets.filter(kind=AnnotationSet.Kind.CORRECTIONS).first()
        if not (corrections := own.annotations.segments() if own else []):
            return None
        reviewed = without(predictions, spans_of(corrections)) + corrections
        excluded = movie.result.settings["excluded_spans"] if movie.result else []
        seconds = seconds_by_label(without(reviewed, excluded))
        return cls(corrections, share(seconds[Label.FEMALE], seconds[Label.MALE]))
