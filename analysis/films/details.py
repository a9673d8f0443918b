"""The one way to change what is recorded about a film.

A person's word outranks a sheet's, and a sheet's outranks the file's name.
"""

from collections.abc import Collection as Container
from collections.abc import Mapping
from typing import Any, NamedTuple

from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext, gettext_lazy

from analysis.films.editions import IDENTIFYING, link_editions
from analysis.films.vocabulary import LISTS, Vocabulary, field_id_of, key_of
from analysis.models import Fact, Movie, Series
from analysis.models.films import Source
from ml.formats.field_values import Kind, read_number

# By key: one of LABELS, or "field-12". Genres, collections and fields hold lists of text.
type Details = dict[str, Any]

LABELS = {
    "title": gettext_lazy("Title"),
    "year": gettext_lazy("Year"),
    "genres": gettext_lazy("Genres"),
    "imdb_id": gettext_lazy("IMDb id"),
    "series": gettext_lazy("Series"),
    "season": gettext_lazy("Season"),
    "episode": gettext_lazy("Episode"),
    "stated_minutes": gettext_lazy("Running time"),
    "collections": gettext_lazy("Collections"),
}
_COLUMNS = ("title", "year", "imdb_id", "season", "episode", "stated_minutes")
_RANK = {None: 0, Source.SHEET.value: 1, Source.PERSON.value: 2}


class Change(NamedTuple):
    key: str
    old: Any
    new: Any
    is_held: bool  # the old value has the higher rank


def with_details(films: QuerySet[Movie]) -> QuerySet[Movie]:
    return films.select_related("series").prefetch_related("genres", "collections", "facts")


def plain_details(movie: Movie) -> Details:
    return {key: getattr(movie, key) for key in _COLUMNS} | {"series": str(movie.series or "")}


def details_of(movie: Movie) -> Details:
    """Uses prefetched rows."""
    return (
        plain_details(movie)
        | {key: [row.name for row in getattr(movie, key).all()] for key in LISTS}
        | {key_of(field_id): values for field_id, values in movie.field_values().items()}
    )


def blank(key: str) -> Any:
    if key in LISTS or field_id_of(key):
        return []
    return "" if key in ("title", "imdb_id", "series") else None


def in_words(value: Any) -> str:
    if value in (None, "", []):
        return gettext("nothing")
    if isinstance(value, list):
        return f"“{', '.join(value)}”"
    return f"“{value}”" if isinstance(value, str) else f"{value:g}"


def changes(
    now: Details,
    sources: Mapping[str, str],
    wanted: Details,
    source: Source | None,
    vocabulary: Vocabulary,
) -> list[Change]:
    found = []
    for key, value in wanted.items():
        old, new = now.get(key, blank(key)), vocabulary.spelt(key, value)
        if not vocabulary.are_same(key, old, new):
            found.append(Change(key, old, new, _RANK[sources.get(key)] > _RANK[source]))
    return found


@transaction.atomic
def set_details(
    movie: Movie,
    wanted: Details,
    source: Source | None,
    overwrite: Container[str] = (),
    vocabulary: Vocabulary | None = None,
) -> list[Change]:
    """Returns what changed. The keys in `overwrite` are written whoever gave their old values."""
    vocabulary = vocabulary or Vocabulary()
    # A stored row may name a field that has been deleted since.
    wanted = {key: own for key, own in wanted.items() if key in LABELS or vocabulary.field(key)}
    film = Movie.objects.select_for_update().filter(pk=movie.pk).first()
    if film is None:
        return []
    sources = {key: own for key, own in film.sources.items() if key not in overwrite}
    made = changes(_read(film, wanted), sources, wanted, source, vocabulary)
    made = [change for change in made if not change.is_held]
    for change in made:
        _write(film, change.key, change.new, vocabulary)
    film.sources = sources | {
        key: source for key in wanted if _RANK[source] > _RANK[sources.get(key)]
    }
    columns = [change.key for change in made if change.key in (*_COLUMNS, "series")]
    film.save(update_fields=["sources", *columns])
    if any(change.key in IDENTIFYING for change in made):
        link_editions(film)
    for name in ("sources", "title_key", *columns):
        setattr(movie, name, getattr(film, name))
    return made


def _read(film: Movie, wanted: Details) -> Details:
    """Lists cost queries, which thousands of new files can do without."""
    return plain_details(film) if set(wanted) <= {*_COLUMNS, "series"} else details_of(film)


def _write(film: Movie, key: str, value: Any, vocabulary: Vocabulary) -> None:
    if key in LISTS:
        getattr(film, key).set(LISTS[key].named(name) for name in value)
    elif field := vocabulary.field(key):
        film.facts.filter(field=field).delete()
        is_number = field.kind == Kind.NUMBER
        Fact.objects.bulk_create(
            Fact(
                movie=film, field=field, value=v, number=read_number(v, ".") if is_number else None
            )
            for v in value
        )
    elif key == "series":
        film.series = Series.named(value) if value else None
    elif key in _COLUMNS:
        setattr(film, key, value)
