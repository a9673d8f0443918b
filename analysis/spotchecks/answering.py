"""Taking a check's answers, and what the check then shows."""

from collections.abc import Iterator, Sequence

from django.db import transaction
from django.db.models import Count
from django.utils import timezone

from analysis.models import Answer, Clip, SpotCheck, User
from analysis.models.spotchecks import SampledFilm
from analysis.spotchecks.listening import (
    FEWEST_FOR_A_FIGURE,
    HeardFilm,
    Listening,
    heard_films,
    tally,
)
from ml.sampling.estimate import corrected_share, corrected_speaking_time
from ml.scoring.agreement import cohens_kappa
from ml.statistics import Estimate
from ml.totals import share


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
        check.finished = timezone.now()
        check.save()
        ids = [film.movie_id for film in check.frame]
        # Earlier strata may hold spans that have been excluded since.
        topped_up = Listening.read(ids).films(ids) if check.is_top_up else {}
        counted = tally(list(topped_up.values()) or _as_drawn(check))
        corrected = corrected_share(*counted)
        check.figures = {
            "share": corrected and corrected._asdict(),
            "seconds": corrected_speaking_time(*counted)._asdict(),
        }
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


def agreement(check: SpotCheck) -> tuple[int, float | None]:
    pairs = [
        (choices[0], choices[1]) for choices in answers_by_clip(check).values() if len(choices) > 1
    ]
    return len(pairs), cohens_kappa(pairs)


def by_part(check: SpotCheck) -> Iterator[tuple[str, int, float | None, Estimate | None]]:
    """Each decade, language and genre, with its clips and its automatic and corrected share."""
    heard = _as_drawn(check)
    parts = {film.movie_id: film.parts for film in check.frame}
    for part in sorted({part for own in parts.values() for part in own}):
        films = [film for film in heard if part in parts[film.sampled.movie_id]]
        clips = sum(len(film.clips) for film in films)
        corrected = corrected_share(*tally(films)) if clips >= FEWEST_FOR_A_FIGURE else None
        yield part, clips, automatic_share([film.sampled for film in films]), corrected


def _as_drawn(check: SpotCheck) -> list[HeardFilm]:
    """Its films as they were when it finished, with the earlier clips that it topped up."""
    until_then = SpotCheck.objects.filter(finished__lte=check.finished)
    strata = {film.movie_id: film.first_check or check.pk for film in check.frame}
    heard = heard_films(until_then.values_list("pk", "finished"), strata.keys())
    return [film for film in heard if film.first_check == strata[film.sampled.movie_id]]
