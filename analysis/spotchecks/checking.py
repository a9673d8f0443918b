"""Spot checks: drawing the sample, taking answers, and the corrected figures."""

import secrets
from collections.abc import Iterator, Sequence

import numpy as np
from django.db import transaction
from django.db.models import Count, Q
from django.utils import timezone

from analysis.models import Answer, Clip, Movie, SpotCheck, User
from analysis.models.films import language_name
from analysis.models.spotchecks import SampledFilm, basis_of
from ml.arrays import Floats
from ml.errors import InputError
from ml.sampling.design import STRATA, Strata, clips_for, draw
from ml.sampling.estimate import Heard, corrected_share, corrected_speaking_time
from ml.scoring.agreement import cohens_kappa
from ml.statistics import Estimate
from ml.totals import share

MAX_FILMS = 3000
PRECISIONS = (0.1, 0.05, 0.03, 0.02)
DOUBLE_CODED = 10  # every tenth clip
FEWEST_IN_A_PART = 40  # clips
_HEARD = {"female": Heard.FEMALE, "male": Heard.MALE, "none": Heard.NONE, "unknown": Heard.UNKNOWN}


class Population:
    """The films' current results. Corrections by hand play no part in it."""

    def __init__(self, film_ids: Sequence[int]) -> None:
        if not 0 < len(film_ids) <= MAX_FILMS:
            raise InputError(f"A spot check covers from 1 to {MAX_FILMS:,} analysed films.")
        self._movies = Movie.objects.filter(pk__in=film_ids).order_by("pk")
        if unheard := self._movies.filter(Q(file="") | Q(result=None)).first():
            raise InputError(f"{unheard} has no media or no result, so nobody can listen to it.")
        stored = self._movies.values_list("result__stratum_seconds", flat=True)
        self._seconds = np.sum([[own.get(name, 0) for name in STRATA] for own in stored], axis=0)
        if not self._seconds.any():
            raise InputError("Everything is excluded, so there is nothing to listen to.")

    def clips_for(self, precision: float) -> int:
        return clips_for(self._seconds, precision)

    def draw(self, name: str, precision: float) -> SpotCheck:
        movies = self._movies.select_related("result__analysis").prefetch_related("genres")
        frame, strata = zip(*map(_sampled, movies), strict=True)
        ids, seed = [film.result_id for film in frame], secrets.randbits(32)
        moments = draw(strata, self.clips_for(precision), seed)
        with transaction.atomic():
            check = SpotCheck.objects.create(
                name=name,
                basis=basis_of(ids),
                result_id=ids[0] if len(ids) == 1 else None,
                frame=frame,
                seed=seed,
                size=len(moments),
            )
            Clip.objects.bulk_create(
                Clip(
                    spot_check=check,
                    film=film,
                    time=time,
                    stratum=list(STRATA)[stratum],
                    wants_second=number % DOUBLE_CODED == 0,
                )
                for number, (film, time, stratum) in enumerate(moments)
            )
        return check


def _sampled(movie: Movie) -> tuple[SampledFilm, Strata]:
    result = movie.result
    assert result
    excluded, track = result.settings["excluded_spans"], result.original_track
    strata = Strata.of(result.predictions.segments(), result.duration, excluded)
    parts = [
        f"{movie.year // 10}0s" if movie.year else "",
        language_name(row.language) if (row := result.analysis.tracks.get(track)) else "",
        *map(str, movie.genres.all()),
    ]
    own = track, result.female_seconds, result.male_seconds, strata.seconds_by_name
    return SampledFilm(movie.pk, result.pk, str(movie), *own, [p for p in parts if p]), strata


def next_clip(check: SpotCheck, user: User) -> Clip | None:
    """An unanswered one, or else one that wants a second listener."""
    clips = check.clips.annotate(heard=Count("answers")).order_by("pk")
    # Listeners start from different places, so that two at once seldom get the same clip.
    if waiting := list(clips.filter(heard=0)[:20]):
        return waiting[user.pk % len(waiting)]
    return clips.filter(heard=1, wants_second=True).exclude(answers__user=user).first()


@transaction.atomic
def answer(clip: Clip, user: User, choice: str) -> None:
    check = SpotCheck.objects.select_for_update().get(pk=clip.spot_check_id)
    clip.answers.get_or_create(user=user, defaults={"choice": choice})
    if not check.finished and not check.clips.filter(answers=None).exists():
        tally = _tally(check.frame, first_answers(check))
        corrected = corrected_share(*tally)
        check.figures = {
            "share": corrected and corrected._asdict(),
            "seconds": corrected_speaking_time(*tally)._asdict(),
        }
        check.finished = timezone.now()
        check.save()


@transaction.atomic
def take_back(check: SpotCheck, user: User) -> None:
    """The user's last answer, but not once the figure has been seen."""
    if not SpotCheck.objects.select_for_update().get(pk=check.pk).finished:
        own = Answer.objects.filter(clip__spot_check=check, user=user)
        own.filter(pk__in=own.order_by("-pk")[:1]).delete()


def automatic_share(films: Sequence[SampledFilm]) -> float | None:
    return share(
        sum(film.female_seconds for film in films), sum(film.male_seconds for film in films)
    )


def answers_by_clip(check: SpotCheck) -> dict[Clip, list[str]]:
    found: dict[Clip, list[str]] = {}
    for given in (
        Answer.objects.filter(clip__spot_check=check).select_related("clip").order_by("pk")
    ):
        found.setdefault(given.clip, []).append(given.choice)
    return found


def first_answers(check: SpotCheck) -> list[tuple[Clip, str]]:
    """These make the estimate. Second answers only measure agreement."""
    return [(clip, choices[0]) for clip, choices in answers_by_clip(check).items()]


def agreement(check: SpotCheck) -> tuple[int, float | None]:
    pairs = [
        (choices[0], choices[1]) for choices in answers_by_clip(check).values() if len(choices) > 1
    ]
    return len(pairs), cohens_kappa(pairs)


def by_part(check: SpotCheck) -> Iterator[tuple[str, int, float | None, Estimate | None]]:
    """Each decade, language and genre, with its clips and its automatic and corrected share."""
    frame, answers = check.frame, first_answers(check)
    for part in sorted({part for film in frame for part in film.parts}):
        films = [film for film in frame if part in film.parts]
        own = [(clip, choice) for clip, choice in answers if part in frame[clip.film].parts]
        corrected = corrected_share(*_tally(films, own)) if len(own) >= FEWEST_IN_A_PART else None
        yield part, len(own), automatic_share(films), corrected


def _tally(
    films: Sequence[SampledFilm], answers: Sequence[tuple[Clip, str]]
) -> tuple[Floats, Floats]:
    """Each stratum's seconds and answers, by the strata that the check was drawn with."""
    # In today's order as far as that goes, since a database may store keys in any.
    names = sorted(films[0].stratum_seconds, key=lambda name: [*STRATA, name].index(name))
    seconds = np.sum([[film.stratum_seconds[name] for name in names] for film in films], axis=0)
    counts = np.zeros((len(names), len(Heard)))
    for clip, choice in answers:
        counts[names.index(clip.stratum), _HEARD.get(choice, Heard.OTHER_SPEECH)] += 1
    return seconds, counts
