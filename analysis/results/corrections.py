"""Making and removing corrections. Each change brings the film's figures along."""

from collections.abc import Iterable

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext

from analysis.models import Correction, Movie, Result, User
from analysis.pages.lanes import MEANINGS
from analysis.results.figures import ReviewedFilm, locked, store_figures
from ml.characters.corrections import Action
from ml.clock import exact_time
from ml.segments import Label
from ml.timeline import Span


def fix(span: Span, label: Label) -> Correction:
    """Not yet saved."""
    when = gettext("{start} to {end}").format(start=exact_time(span[0]), end=exact_time(span[1]))
    return Correction(
        action=Action.FIX, spans=[span], label=label, summary=f"{when}: {MEANINGS[label].lower()}"
    )


@transaction.atomic
def save(heard: Result, user: User, corrections: Iterable[Correction]) -> None:
    """As one step, which one press of Undo takes back."""
    movie, now = locked(heard.analysis.movie_id), timezone.now()
    sound = Correction.sound_of(heard)
    for correction in corrections:
        correction.file_hash, correction.track = sound["file_hash"], sound["track"]
        correction.movie, correction.user, correction.created = movie, user, now
        correction.save()
    store_figures(movie.pk)


@transaction.atomic
def remove(movie: Movie, pk: int) -> list[Correction]:
    """With those that were made in the same step."""
    movie = locked(movie.pk)
    step = movie.corrections.filter(created__in=movie.corrections.filter(pk=pk).values("created"))
    removed = list(step)
    step.delete()
    movie.characters.filter(corrections=None, arrivals=None).delete()
    store_figures(movie.pk)
    return removed


@transaction.atomic
def use_on_this_sound(movie: Movie, example: Correction) -> None:
    """Moves all that were made on the example's track and file to those that are measured now."""
    movie = locked(movie.pk)
    assert movie.result
    for records in (movie.corrections, movie.characters):
        alike = records.filter(file_hash=example.file_hash, track__sources=example.track.sources)
        alike.update(**Correction.sound_of(movie.result))
    store_figures(movie.pk)


def why_not_applied(correction: Correction, film: ReviewedFilm) -> str:
    """Empty if it does apply."""
    if correction.file_hash != film.result.analysis.file_hash:
        return gettext("It was made on an earlier file of this film.")
    if not correction.is_of(film.result):
        return gettext("It was made on another track ({track}).").format(track=correction.track)
    return "" if correction in film.applied else gettext("Its voice or lines are no longer found.")
