"""What a sheet would change, and making those changes."""

from collections import Counter, defaultdict
from collections.abc import Callable
from pathlib import PurePath, PureWindowsPath
from typing import NamedTuple

from django.db import transaction

from analysis.dashboards.export_tables import FILM_COLUMNS, LEFT_OUT
from analysis.films.details import LABELS, Change, Details, blank, changes, set_details
from analysis.films.names import read_name, take_name
from analysis.films.removal import absorb, delete_film
from analysis.films.renaming import change_kind, rename_value
from analysis.films.vocabulary import LISTS, Vocabulary, alike, key_of
from analysis.intake.choices import Choices, is_chosen
from analysis.intake.entries import Entry
from analysis.intake.matching import By, Wanted
from analysis.intake.rows import Matching, Row
from analysis.models import Field, Intake, Movie, Series, Sheet, SheetRow
from analysis.models.films import Source
from ml.formats.field_values import Kind
from ml.formats.film_columns import kind_of
from ml.formats.film_sheet import FilmRow, FilmSheet, Known, KnownField, read_film_sheet
from ml.words import value_key

_KEYS = {"imdb": "imdb_id", "minutes": "stated_minutes"}  # where a reading is not a detail's key


class Merge(NamedTuple):
    key: str
    label: str
    values: list[str]  # the others become the first

    @property
    def token(self) -> str:
        return f"{self.label}: {', '.join(sorted(self.values))}"


def read_sheet(data: bytes, choices: Choices, vocabulary: Vocabulary) -> FilmSheet:
    readings: dict[str, str] = {}
    for sheet in Sheet.objects.order_by("imported"):
        readings |= sheet.columns
    readings |= {value_key(heading): own for heading, own in choices.readings.items()}
    fields = {
        name: KnownField(Kind(field.kind), vocabulary.spellings(key).keys())
        for key, field in vocabulary.fields.items()
        for name in (*field.aliases, field.key)
    }
    names = {name for key in LISTS for name in vocabulary.spellings(key)}
    return read_film_sheet(data, Known(readings, fields, names, [*FILM_COLUMNS, LEFT_OUT]))


class SheetPlan:
    def __init__(self, name: str, data: bytes, films: list[Entry], choices: Choices) -> None:
        self.name, self.choices, self.vocabulary = name, choices, Vocabulary()
        self.sheet = read_sheet(data, choices, self.vocabulary)
        self._fields = self._fields_of_columns()
        rows = [Row(read, self._values(read), Wanted.of(read)) for read in self.sheet.rows]
        self.matching = Matching(rows, films, name, choices, self.sheet.is_export)
        self.rows = self.matching.rows
        self.merges = self._offer_merges()
        self._wanted = self._wanted_by_film()
        self.changes: list[tuple[Entry, Change]] = [
            (film, change)
            for film, wanted in self._wanted.items()
            for change in changes(film.details, film.sources, wanted, Source.SHEET, self.vocabulary)
        ]
        if self.sheet.is_export:  # it only repeats the library, but for what was changed in it
            self._wanted = defaultdict(dict)
            for film, change in self.changes:
                self._wanted[film][change.key] = change.new
        # A row whose film another row has taken over is replaced, not gone.
        self.gone = [
            row
            for row in self.matching.gone
            if not (self.sheet.fault or row.skipped)
            and any(film not in self.matching.claimed for film in self.matching.films_of(row))
        ]

    @staticmethod
    def fault_in(intake: Intake, choices: Choices) -> str:
        return read_sheet(bytes(intake.sheet), choices, Vocabulary()).fault

    def label(self, key: str) -> str:
        return str(LABELS.get(key) or self.vocabulary.fields[key].name)

    def overwrites(self, film: Entry, change: Change) -> bool:
        return is_chosen(self.choices.overwrite, *(f"{change.key} {t}" for t in film.tokens))

    def carry_out(self, progress: Callable[[float], None]) -> None:
        self._store_fields()
        vocabulary = Vocabulary()
        sheet = None if self.sheet.is_export else self._store_sheet()
        for count, row in enumerate(self.rows):
            progress(count / len(self.rows) / 2)
            if not row.found.conflict:
                self._store_row(row, sheet, vocabulary)
        overwritten: dict[Entry, list[str]] = defaultdict(list)
        for film, change in self.changes:
            overwritten[film] += [change.key] * self.overwrites(film, change)
        for count, (film, wanted) in enumerate(self._wanted.items()):
            progress((1 + count / len(self._wanted)) / 2)
            if film.movie and (film in overwritten or wanted.keys() - film.sources.keys()):
                set_details(film.movie, wanted, Source.SHEET, overwritten[film], vocabulary)
        for gone in self.matching.gone:
            if gone not in self.gone or is_chosen(self.choices.remove_rows, str(gone.pk)):
                _remove_row(gone)

    def _fields_of_columns(self) -> dict[str, Field]:
        """By the column's name. One that is new has a number below 0 until it is stored."""
        stored = self.vocabulary.fields.values()
        by_name = {name: field for field in stored for name in (*field.aliases, field.key)}
        fields = {}
        for count, column in enumerate(self.sheet.columns, 1):
            if kind := kind_of(column.reading):
                new = Field(pk=-count, name=Field.shown(column.name))
                field = fields[column.name] = by_name.get(value_key(column.name), new)
                field.kind = kind
                self.vocabulary.fields[key_of(field.pk)] = field
        return fields

    def _values(self, row: FilmRow) -> Details:
        values = {_KEYS.get(key, key): value for key, value in row.details.items()}
        if "series" not in values and values.keys() & {"season", "episode"}:
            values["series"] = values.pop("title", "")
        own = {key_of(self._fields[name].pk): value for name, value in row.fields.items()}
        return {key: values[key] for key in LABELS if values.get(key, "") != ""} | own

    def _offer_merges(self) -> list[Merge]:
        offers = []
        choices = (f for f in self._fields.values() if f.kind in (Kind.CHOICE, Kind.CHOICES))
        for key in ("genres", *(key_of(field.pk) for field in choices)):
            counts = Counter(
                value
                for row in self.rows
                if row.is_used
                for value in self.vocabulary.spelt(key, row.values.get(key, []))
            )
            spellings = self.vocabulary.spellings(key)
            every = {value: counts[value] for value in spellings.values()}
            found = [values for values in alike(every) if any(map(counts.get, values))]
            offers += [Merge(key, self.label(key), values) for values in found]
        for merge in offers:
            if is_chosen(self.choices.merges, merge.token):
                spellings = self.vocabulary.spellings(merge.key)
                spellings |= {k: merge.values[0] for k, v in spellings.items() if v in merge.values}
        return offers

    def _wanted_by_film(self) -> dict[Entry, Details]:
        """A row about a series gives way to one about a season, and both to the film's own."""
        wanted: dict[Entry, Details] = defaultdict(dict)
        used = [row for row in self.rows if row.is_used]
        for row in used:
            for film in self.matching.films_of(row.earlier) if row.earlier else ():
                wanted[film] |= self._taken_back(row, film)
        series_rows = (row for row in used if row.found.series)
        for row in sorted(series_rows, key=lambda row: row.wanted.season is not None):
            for film in row.found.films:
                wanted[film] |= film.of_series_row(row.values)
        own_rows = [row for row in used if not row.found.series]
        has_own_row = {film for row in own_rows for film in row.found.films}
        editions = defaultdict(list)
        for film in self.matching.films:
            if film.work and film not in has_own_row and not self.sheet.is_export:
                editions[film.work].append(film)
        for row in own_rows:
            for film in row.found.films:
                wanted[film] |= row.values
                for edition in editions[film.work]:
                    wanted[edition] |= {
                        k: v for k, v in row.values.items() if k != "stated_minutes"
                    }
        return {film: values for film, values in wanted.items() if values}

    def _taken_back(self, row: Row, film: Entry) -> Details:
        """What the row gave to a film that it turns out not to be about."""
        assert row.earlier
        is_mistaken = film in self.matching.claimed or row.found.how == By.HAND
        if film in row.found.films or not (film.has_content and is_mistaken):
            return {}
        named = read_name(PurePath(film.file or film.file_name).with_name(film.file_name))
        given = (key for key in row.earlier.values if film.sources.get(key) == Source.SHEET)
        known = (key for key in given if key in LABELS or self.vocabulary.field(key))
        return {key: named.get(key, blank(key)) for key in known}

    def _store_fields(self) -> None:
        renumbered = {}
        for field in self._fields.values():
            stored = Field.objects.filter(pk=field.pk).first() or Field.named(field.name)
            change_kind(stored, Kind(field.kind))
            renumbered[key_of(field.pk)] = key_of(stored.pk)
        for merge in self.merges:
            if is_chosen(self.choices.merges, merge.token):
                for value in merge.values[1:]:
                    rename_value(renumbered.get(merge.key, merge.key), value, merge.values[0])
        for values in (*(row.values for row in self.rows), *self._wanted.values()):
            for key in [key for key in values if renumbered.get(key, key) != key]:
                values[renumbered[key]] = values.pop(key)

    def _store_sheet(self) -> Sheet:
        sheet = self.matching.sheet or Sheet()
        sheet.name = self.name
        sheet.columns |= {value_key(key): own for key, own in self.choices.readings.items()}
        sheet.save()
        return sheet

    def _store_row(self, row: Row, sheet: Sheet | None, vocabulary: Vocabulary) -> None:
        series = Series.named(row.found.series) if row.found.series else None
        films = [] if series else [film.movie for film in row.found.films if film.movie]
        stored = row.earlier or SheetRow(sheet=sheet)
        before = list(stored.films.all()) if stored.pk else []
        state = {
            "key": row.wanted.key,
            "label": str(row.read),
            "values": row.values,
            "series_id": series and series.pk,
            "paired": row.found.how == By.HAND,
            "skipped": row.is_skipped,
        }
        needs_film = not (films or series or row.is_skipped)
        is_same = all(getattr(stored, name) == value for name, value in state.items())
        if not needs_film and (not sheet or (is_same and set(before) == set(films))):
            return
        with transaction.atomic():
            films = [_film_without_file(row, vocabulary)] if needs_film else films
            if sheet:
                vars(stored).update(state)
                stored.save()
                stored.films.set(films)
            for film in (film for film in before if not film.size and film not in films):
                if films:
                    absorb(film, films[0])
                else:
                    _delete_if_unlisted(film)


def _film_without_file(row: Row, vocabulary: Vocabulary) -> Movie:
    name = PureWindowsPath(row.read.details.get("file", "")).name[-255:]
    title = str(FilmRow(0, {k: v for k, v in row.read.details.items() if k != "year"}, {}))
    film = Movie.objects.create(title=title[:300], file_name=name)
    if name and "title" not in row.values:
        take_name(film)
    elif row.wanted.episode is not None and "episode" not in row.values:  # Harbour S01E02
        take_name(film, read_name(PurePath(title.replace("/", " ") + ".x")))
    set_details(film, row.values, Source.SHEET, vocabulary=vocabulary)
    return film


@transaction.atomic
def _remove_row(row: SheetRow) -> None:
    films = list(row.films.all())
    row.delete()
    for film in films:
        _delete_if_unlisted(film)


def _delete_if_unlisted(film: Movie) -> None:
    """A film that has had a file always stays."""
    for unlisted in Movie.objects.filter(pk=film.pk, size=0, sheet_rows=None):
        delete_film(unlisted)
