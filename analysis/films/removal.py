"""Taking a film, or only its media, out of the library."""

from django.db import transaction

from analysis import storage
from analysis.films.details import blank, details_of, set_details
from analysis.films.editions import leave_editions
from analysis.films.jobs import discard_preview
from analysis.models import Movie
from analysis.models.films import FileState, Source
from analysis.models.jobs import Queue


@transaction.atomic
def remove_media(movie: Movie) -> None:
    """Results and labels stay. A file that was read in place is left where it is."""
    storage.delete(*(own.file for own in movie.files))
    forget_files(movie)


def forget_files(movie: Movie) -> None:
    """Their hashes stay, by which the film gets them back."""
    if movie.parts.exists():
        storage.delete(storage.joined_name(movie.pk))
    discard_preview(movie)
    Movie.objects.filter(pk=movie.pk).update(file="", file_state=FileState.FINE)
    movie.parts.update(file="")
    movie.jobs.filter(queue=Queue.ANALYSES).cancel()


@transaction.atomic
def delete_film(movie: Movie) -> None:
    remove_media(movie)
    leave_editions(movie)
    movie.delete()


@transaction.atomic
def absorb(waiting: Movie, film: Movie) -> None:
    """A film with no file turns out to be another. What people added to it is kept."""
    if not Movie.objects.filter(pk=waiting.pk, size=0).exists():
        return
    hand_over(waiting, film)
    waiting.subtitles.update(movie=film)
    waiting.annotation_sets.update(movie=film)
    delete_film(waiting)


@transaction.atomic
def hand_over(leaving: Movie, film: Movie) -> None:
    """Its rows, collections, notes and edits. The other film keeps any edits of its own."""
    leaving.refresh_from_db()
    film.refresh_from_db()
    details = details_of(leaving)
    edited = {
        key: details.get(key, blank(key))
        for key, source in leaving.sources.items()
        if source == Source.PERSON != film.sources.get(key) and key != "collections"
    }
    set_details(film, edited, Source.PERSON)
    film.collections.add(*leaving.collections.all())
    film.sheet_rows.add(*leaving.sheet_rows.all())
    notes = "\n\n".join(filter(None, [film.notes, leaving.notes]))
    Movie.objects.filter(pk=film.pk).update(notes=notes, is_dub=film.is_dub or leaving.is_dub)
