"""What makes a film deserve a look. One definition serves badges, filters and exports."""

from typing import TYPE_CHECKING, NamedTuple

from django.db.models import BooleanField, ExpressionWrapper, F, Q, QuerySet
from django.db.models.functions import Abs
from django.db.models.lookups import GreaterThan, LessThan
from django.utils.translation import gettext_lazy

from analysis.models import Movie
from analysis.models.films import FileState
from analysis.sample import SAMPLE_HASHES

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

_SPEECH = F("figures__female_seconds") + F("figures__male_seconds")
_HAS_RESULT = Q(result__isnull=False)


class Flag(NamedTuple):
    name: StrOrPromise
    condition: Q
    advice: StrOrPromise  # what it means, and what to do

    def __str__(self) -> str:
        return str(self.name)


FLAGS = {
    "cut_short": Flag(
        gettext_lazy("Cut short"),
        Q(result__cut_short=True),
        gettext_lazy(
            "Only a part of the film is in the file, so Explore leaves it out. Add a whole copy."
        ),
    ),
    "two_readings": Flag(
        gettext_lazy("Two readings"),
        Q(result__rival_tracks__0__isnull=False),
        gettext_lazy(
            "The file's sound can be read in two ways, with different shares. Listen and choose."
        ),
    ),
    "misread": Flag(
        gettext_lazy("Needs another analysis"),
        Q(result__analysis__is_misread=True),
        gettext_lazy("Its file would now be read in another way. Analyse it again."),
    ),
    "no_speech": Flag(
        gettext_lazy("No speech"),
        _HAS_RESULT & Q(figures__female_share=None),
        gettext_lazy("It has no share. If people do speak in it, check which track was measured."),
    ),
    "little_speech": Flag(
        gettext_lazy("Little speech"),
        Q(GreaterThan(_SPEECH, 0), LessThan(_SPEECH, 0.05 * F("result__duration"))),
        gettext_lazy(
            # xgettext:no-python-format
            "People speak in under 5% of it, so a few lines can move its share a lot. Review it."
        ),
    ),
    "disagree": Flag(
        gettext_lazy("Tracks disagree"),
        Q(result__lowest_agreement__lt=0.4)
        | Q(GreaterThan(Abs(F("result__female_share") - F("result__original_share")), 0.05)),
        gettext_lazy(
            "Its tracks give different answers. Check that the right one is taken as the original."
        ),
    ),
    "doubtful": Flag(
        gettext_lazy("The model is often unsure"),
        Q(figures__doubtful_seconds__gt=0.15 * _SPEECH),
        gettext_lazy(
            # xgettext:no-python-format
            "The model is unsure of more than 15% of the speech. Review the film, or do a "
            "spot check."
        ),
    ),
    # PAL copies run 4% short, and records round to the minute.
    "length": Flag(
        gettext_lazy("Unexpected length"),
        Q(
            GreaterThan(
                Abs(F("result__duration") - 60 * F("stated_minutes")),
                60 + 0.06 * F("result__duration"),
            )
        ),
        gettext_lazy(
            "Its length differs from the running time on record. Check that this is the right file."
        ),
    ),
    "dub": Flag(
        gettext_lazy("Dub"),
        Q(is_dub=True) | Q(result__original_is_dub=True),
        gettext_lazy("The voices are those of a dubbed version. Add the original if you can."),
    ),
    "edition": Flag(
        gettext_lazy("Another edition"),
        Q(edition_of__isnull=False),
        gettext_lazy("Another copy of this film is the one that counts in Explore and in reports."),
    ),
    "sample": Flag(
        gettext_lazy("Synthetic sample"),
        Q(sha256__in=SAMPLE_HASHES),
        gettext_lazy("Its voices are synthetic, so it does not count beside other films."),
    ),
    "no_media": Flag(
        gettext_lazy("No media"),
        Q(file="", is_invented=False),
        gettext_lazy("Its figures stay, but nobody can listen to it until you add its file."),
    ),
    "missing": Flag(
        gettext_lazy("File is missing"),
        Q(file_state=FileState.MISSING),
        gettext_lazy(
            "Its file was not on the drive at the last look. Put it back, and add the folder again."
        ),
    ),
    "changed": Flag(
        gettext_lazy("Figure is of an earlier file"),
        Q(file_state=FileState.CHANGED),
        gettext_lazy("Its file has changed since it was analysed. Analyse it again."),
    ),
    # It has no name, since the film's state says so already.
    "no_result": Flag("", ~_HAS_RESULT, ""),
}


def with_flags(films: QuerySet[Movie]) -> QuerySet[Movie]:
    return films.annotate(
        **{
            f"flag_{key}": ExpressionWrapper(flag.condition, BooleanField())
            for key, flag in FLAGS.items()
        }
    )


def flags_in_full(movie: Movie) -> list[Flag]:
    """Of a film that came through `with_flags`."""
    return [flag for key, flag in FLAGS.items() if flag.name and getattr(movie, f"flag_{key}")]


def flags_of(movie: Movie) -> list[str]:
    return [str(flag) for flag in flags_in_full(movie)]
