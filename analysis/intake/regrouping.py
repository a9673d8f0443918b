"""A person says which files make up one film, whatever their names say."""

from collections.abc import Sequence

from django.db import transaction

from analysis.films.editions import tell_apart
from analysis.films.parts import FilmFile, in_order, stacks
from analysis.films.removal import delete_film, forget_files, hand_over
from analysis.intake.adding import admit, read_files, update_files
from analysis.models import Movie, User
from analysis.models.films import Source


@transaction.atomic
def join_films(films: Sequence[Movie]) -> Movie:
    """In the order that their names give, or else as they come. The first takes all the files."""
    owners = {FilmFile.of(file): film for film in films for file in film.files}
    files = in_order(list(owners))
    first = owners[files[0]]
    for other in (film for film in films if film != first):
        hand_over(other, first)
        forget_files(other)  # so that they are not deleted with it
        delete_film(Movie.objects.get(pk=other.pk))
    first = Movie.objects.get(pk=first.pk)
    update_files(first, files, is_changed=True)
    _mark_as_grouped(first, by_hand=len(stacks(files)) > 1)
    return first


@transaction.atomic
def split_film(film: Movie, user: User) -> list[Movie]:
    """It keeps its first file, and each other one becomes a film."""
    first, *others = map(FilmFile.of, film.files)
    update_files(film, [first], is_changed=True)
    films = [film, *(admit([file], read_files([file]), user) for file in others)]
    for own in films:
        _mark_as_grouped(own, by_hand=True)
    for own in films[1:]:
        tell_apart(own)
    return films


def _mark_as_grouped(film: Movie, by_hand: bool) -> None:
    film.refresh_from_db()
    film.sources.pop("parts", None)
    film.sources |= {"parts": Source.PERSON} if by_hand else {}
    film.save(update_fields=["sources"])
