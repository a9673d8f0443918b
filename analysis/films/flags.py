"""What makes a film deserve a look. One definition serves badges, filters and exports."""

from django.db.models import BooleanField, ExpressionWrapper, F, Q, QuerySet
from django.db.models.functions import Abs
from django.db.models.lookups import GreaterThan, LessThan

from analysis.models import Movie
from analysis.models.films import FileState
from analysis.sample import SAMPLE_HASHES

_SPEECH = F("figures__female_seconds") + F("figures__male_seconds")
_HAS_RESULT = Q(result__isnull=False)

FLAGS = {
    "cut_short": ("Cut short", Q(result__cut_short=True)),
    "two_readings": ("Two readings", Q(result__rival_tracks__0__isnull=False)),
    "misread": ("Needs another analysis", Q(result__analysis__is_misread=True)),
    "no_speech": ("No speech", _HAS_RESULT & Q(figures__female_share=None)),
    "little_speech": (
        "Little speech",
        Q(GreaterThan(_SPEECH, 0), LessThan(_SPEECH, 0.05 * F("result__duration"))),
    ),
    "disagree": (
        "Tracks disagree",
        Q(result__lowest_agreement__lt=0.4)
        | Q(GreaterThan(Abs(F("result__female_share") - F("result__original_share")), 0.05)),
    ),
    "doubtful": ("Many doubtful seconds", Q(figures__doubtful_seconds__gt=0.15 * _SPEECH)),
    # PAL copies run 4% short, and records round to the minute.
    "length": (
        "Length unlike the sheet's",
        Q(
            GreaterThan(
                Abs(F("result__duration") - 60 * F("stated_minutes")),
                60 + 0.06 * F("result__duration"),
            )
        ),
    ),
    "dub": ("Dub", Q(is_dub=True) | Q(result__original_is_dub=True)),
    "edition": ("Another edition", Q(edition_of__isnull=False)),
    "sample": ("Synthetic sample", Q(sha256__in=SAMPLE_HASHES)),
    "no_media": ("No media", Q(file="")),
    "missing": ("File is missing", Q(file_state=FileState.MISSING)),
    "changed": ("Figure is of an earlier file", Q(file_state=FileState.CHANGED)),
    "no_result": ("", ~_HAS_RESULT),  # its state says so already
}


def with_flags(films: QuerySet[Movie]) -> QuerySet[Movie]:
    return films.annotate(
        **{f"flag_{key}": ExpressionWrapper(q, BooleanField()) for key, (_, q) in FLAGS.items()}
    )


def flags_of(movie: Movie) -> list[str]:
    """Of a film that came through `with_flags`."""
    return [name for key, (name, _) in FLAGS.items() if name and getattr(movie, f"flag_{key}")]
