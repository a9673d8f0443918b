"""Several copies of one film count once."""

from analysis.models import Movie


def link_edition(movie: Movie) -> None:
    """The same IMDb id, or the same title and year, make a later film an edition of an earlier."""
    if movie.edition_of_id or not (movie.imdb_id or movie.year) or movie.editions.exists():
        return
    earlier = Movie.objects.filter(pk__lt=movie.pk, edition_of=None).order_by("pk")
    first = earlier.filter(imdb_id=movie.imdb_id).first() if movie.imdb_id else None
    if not first and movie.year:
        namesakes = earlier.filter(title__iexact=movie.title, year=movie.year, series=movie.series)
        first = (namesakes.filter(imdb_id="") if movie.imdb_id else namesakes).first()
    if first:
        Movie.objects.filter(pk=movie.pk).update(edition_of=first)
