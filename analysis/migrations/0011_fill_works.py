"""No film's title, year or edition changes here, so every count stays as it was."""

import re
from collections import defaultdict
from itertools import combinations

from django.db import migrations

from ml.formats.field_values import Kind, guess_kind, split_values
from ml.words import fold, title_key, value_key


def fill_names(apps, schema_editor):
    for model in ("Genre", "Collection", "Field"):
        for row in apps.get_model("analysis", model).objects.all():
            row.key = value_key(row.name)
            row.save()


def type_fields(apps, schema_editor):
    Fact = apps.get_model("analysis", "Fact")
    for field in apps.get_model("analysis", "Field").objects.all():
        facts = list(Fact.objects.filter(field=field))
        kind = guess_kind(field.name, [fact.value for fact in facts])
        field.kind = Kind.CHOICE if kind == Kind.DATE else kind  # the user can make it a date
        field.save()
        if kind == Kind.CHOICES:
            Fact.objects.filter(field=field).delete()
            Fact.objects.bulk_create(
                Fact(field=field, movie_id=fact.movie_id, value=value)
                for fact in facts
                for value in split_values(fact.value)
            )


def fill_films(apps, schema_editor):
    Movie = apps.get_model("analysis", "Movie")
    Series = apps.get_model("analysis", "Series")
    films = Movie.objects.prefetch_related("genres", "facts").in_bulk()
    namesakes = defaultdict(list)
    for film in films.values():
        film.title_key, film.name_key = title_key(film.title), fold(film.file_name)
        if name := film.series_name.strip():
            film.series, _ = Series.objects.get_or_create(
                key=value_key(name), defaults={"name": name}
            )
        film.sources = _sources(film)
        original = films.get(film.edition_of_id)
        if original and not set(_marks(film)) & set(_marks(original)):
            film.sources["edition_of"] = "person"
        film.save()
        for mark in _marks(film):
            namesakes[mark].append(film)
    # These would have been linked, so someone may have cleared Edition of.
    for group in namesakes.values():
        works = {film.edition_of_id or film.pk for film in group}
        for one, other in combinations(sorted(works)[:50], 2):
            films[one].different_from.add(other)
            films[other].different_from.add(one)


def _sources(film):
    """It was not recorded. What the file's name does not say may have been typed, so it is kept."""
    name = " ".join(re.sub(r"[._()\[\]-]", " ", film.file_name).split())
    words = re.sub(r"[._()\[\]-]", " ", film.title).split()
    given = {
        "title": not all(word in name for word in words),
        "year": film.year and str(film.year) not in name,
        "imdb_id": film.imdb_id and film.imdb_id not in film.file_name + film.file,
        "series": film.series,
        "stated_minutes": film.stated_minutes,
        "genres": film.genres.all(),
    }
    sources = {key: "person" if film.size else "sheet" for key, value in given.items() if value}
    return sources | {f"field-{fact.field_id}": "sheet" for fact in film.facts.all()}


def _marks(film):
    if film.imdb_id:
        yield film.imdb_id
    if film.year:
        yield film.title.lower(), film.year, film.series_name


class Migration(migrations.Migration):
    dependencies = [("analysis", "0010_works")]
    operations = [
        migrations.RunPython(step, migrations.RunPython.noop)
        for step in (fill_names, type_fields, fill_films)
    ]
