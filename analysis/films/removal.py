"""Taking a film, or only its media, out of the library."""

from django.db import transaction

from analysis import storage
from analysis.films.jobs import discard_preview
from analysis.models import Movie
from analysis.models.jobs import Queue


@transaction.atomic
def remove_media(movie: Movie) -> None:
    """Results and labels stay. A file that was read in place is left where it is."""
    Movie.objects.filter(pk=movie.pk).update(file="")
    movie.jobs.filter(queue=Queue.ANALYSES).cancel()
    discard_preview(movie)
    storage.delete(movie.file)


@transaction.atomic
def delete_film(movie: Movie) -> None:
    remove_media(movie)
    if heir := movie.editions.order_by("pk").first():  # its other editions still count once
        movie.editions.exclude(pk=heir.pk).update(edition_of=heir)
    movie.delete()
