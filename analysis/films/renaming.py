"""Renaming and merging across the library. Old spellings are remembered for later sheets."""

from django.db import transaction

from analysis.films.editions import link_editions
from analysis.films.vocabulary import NAMED, Vocabulary, field_id_of, key_of
from analysis.models import Fact, Field, Movie, Series, SheetRow
from analysis.models.names import Named
from ml.errors import InputError
from ml.formats.field_values import Kind, read_number
from ml.formats.film_cells import field_reader
from ml.words import value_key


@transaction.atomic
def rename_value(key: str, old: str, new: str) -> None:
    """Of a detail such as "genres" or "field-12". If the new one exists, the two are merged."""
    if key in NAMED:
        _rename_named(NAMED[key].named(old), new)
        return
    field = Field.objects.select_for_update().get(pk=field_id_of(key) or 0)
    if value_key(old) != value_key(new):
        is_undoing = field.spellings.get(value_key(new)) == old
        new = new if is_undoing else Vocabulary().spelt(key, [new])[0]
    field.facts.filter(value=old, movie__in=field.facts.filter(value=new).values("movie")).exclude(
        value=new
    ).delete()
    number = read_number(new, ".") if field.kind == Kind.NUMBER else None
    field.facts.filter(value=old).update(value=new, number=number)
    spellings = {own: new if value == old else value for own, value in field.spellings.items()}
    field.spellings = spellings | {value_key(old): new, value_key(new): new}
    field.save(update_fields=["spellings"])


def rename(row: Named, name: str) -> None:
    row.aliases = sorted({*row.aliases, row.key} - {value_key(name)})
    row.name = name
    row.save()


@transaction.atomic
def change_kind(field: Field, kind: Kind) -> None:
    """Its values are read again. One that does not fit stays as it is written."""
    if field.kind == kind:
        return
    by_film: dict[int, list[str]] = {}
    for film, value in field.facts.order_by("pk").values_list("movie", "value"):
        by_film.setdefault(film, []).append(value)
    cells = {film: "; ".join(values) for film, values in by_film.items()}
    read = field_reader(kind, list(cells.values()))
    field.facts.all().delete()
    field.kind = kind
    field.save(update_fields=["kind"])
    vocabulary, facts = Vocabulary(), []
    for film, cell in cells.items():
        try:
            values = vocabulary.spelt(key_of(field.pk), read(cell))
        except InputError:
            values = field_reader(Kind.TEXT)(cell)
        for value in values:
            number = read_number(value, ".") if kind == Kind.NUMBER else None
            facts.append(Fact(movie_id=film, field=field, value=value, number=number))
    Fact.objects.bulk_create(facts)


def _rename_named(row: Named, name: str) -> None:
    other = type(row).find(name)
    if other is None or other == row:
        rename(row, name)
        return
    if isinstance(row, Series):
        episodes = list(row.episodes.all())
        Movie.objects.filter(series=row).update(series=other)
        SheetRow.objects.filter(series=row).update(series=other)
        for episode in episodes:
            link_editions(episode)
    else:
        other.movies.add(*row.movies.all())  # type: ignore[attr-defined]
    other.aliases = sorted({*other.aliases, *row.aliases, row.key})
    row.delete()
    other.save()
