"""What films can be filtered and grouped by. To offer another, add a row to `_BUILT_IN`."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property, partial, reduce
from operator import or_
from typing import Any

import numpy as np
from django.db.models import QuerySet
from django.utils.translation import gettext, gettext_noop

from analysis.columns import number_columns
from analysis.dashboards.catalogue import CORRECTIONS, DURATION, Catalogue
from analysis.dashboards.measures import SHARE
from analysis.dashboards.ranges import Dates, Decades, Notation, Percent, Years
from analysis.dashboards.values import Arrangement, Choices, Group, Numbers, Values
from analysis.films.flags import FLAGS, with_flags
from analysis.models import Collection, Fact, Field, Genre, Movie, Series
from ml.arrays import Integers, Mask
from ml.formats.field_values import Kind
from ml.words import value_key

FLAG_NAMES = {key: str(flag) or "No result" for key, flag in FLAGS.items()}
_VOICES = {"female": "A woman", "male": "A man", "child": "A child"}
_AS_THEY_COME = Arrangement()

type Reader = Callable[[Catalogue], Values]
type Row = tuple[str, str, str, Reader]  # a `Variable`'s key, name, missing and read


@dataclass(frozen=True)
class Variable:
    """Pages call it a field. Films that have no value form a group of their own.

    Groups' names are not translated, since they stand in addresses and in saved reports.
    """

    key: str
    name: str
    missing: str  # that group's name
    catalogue: Catalogue
    read: Reader

    @cached_property
    def values(self) -> Values:
        return self.read(self.catalogue)

    @property
    def notation(self) -> Notation | None:
        return self.values.notation if isinstance(self.values, Numbers) else None

    @property
    def in_sentence(self) -> str:
        return self.name if self.name[1:2].isupper() else self.name[0].lower() + self.name[1:]

    def present_name(self, name: str) -> str:
        """A saved view or report may name a value that has since been renamed or merged."""
        return self.values.present_name(name) if isinstance(self.values, Choices) else name

    def holding(self, name: str) -> Mask:
        if value_key(name) != value_key(self.missing):
            return self.values.holding(name)
        said_so = self.notation is None and self.values.holding(name)
        return ~self.values.stated() | said_so

    def groups(
        self, members: Integers, arrangement: Arrangement = _AS_THEY_COME, most: int | None = None
    ) -> tuple[list[Group], int]:
        """The `most` largest in their order, and how many more there are."""
        found = [g for g in self.values.groups(members, arrangement) if not self._is_missing(g)]
        largest = sorted(found, key=lambda group: -len(group.members))[:most]
        groups = self.values.in_order(largest, arrangement)
        if len(rest := members[self.holding(self.missing)[members]]):
            groups.append(Group(self.missing, rest))
        return groups, len(found) - len(largest)

    def _is_missing(self, group: Group) -> bool:
        return group.name.casefold() == self.missing.casefold()


def variables(catalogue: Catalogue) -> dict[str, Variable]:
    def translated(rows: Iterable[Row]) -> list[Row]:
        return [(key, gettext(name), none, read) for key, name, none, read in rows]

    own: list[Row] = [
        (f"field-{field.pk}", field.name, "Not stated", partial(_field, field))
        for field in Field.objects.all()
    ]
    rows = [*translated(_BUILT_IN), *own, *translated(_MEASURED)]
    return {key: Variable(key, name, none, catalogue, read) for key, name, none, read in rows}


def _choices(
    catalogue: Catalogue,
    rows: QuerySet[Any],
    film: str,
    value: str,
    names: Mapping[Any, str] | None = None,
) -> Choices:
    return Choices.of(len(catalogue), *catalogue.pairs(rows, film, value), names)


def _text(path: str, names: Mapping[str, str] | None = None) -> Reader:
    return lambda catalogue: _choices(catalogue, Movie.objects.all(), "pk", path, names)


def _number(path: str, notation: Notation) -> Reader:
    return lambda catalogue: Numbers(catalogue[path], notation)


def _linked(model: type[Genre | Collection], catalogue: Catalogue) -> Choices:
    name = str(model._meta.model_name)
    links = getattr(Movie, f"{name}s").through.objects.all()
    names = dict(model.objects.values_list("pk", "name"))
    return replace(_choices(catalogue, links, "movie", name, names), renamed=_renamed(model))


def _renamed(model: type[Genre | Collection | Series]) -> dict[str, str]:
    rows = model.objects.exclude(aliases=[]).values_list("name", "aliases")
    return {alias: name for name, aliases in rows for alias in aliases}


def _each(catalogue: Catalogue, values: list[Any], names: Mapping[Any, str] | None) -> Choices:
    return Choices.of(len(catalogue), np.arange(len(catalogue)), values, names)


def _series(catalogue: Catalogue) -> Choices:
    names = dict(Series.objects.values_list("pk", "name"))
    choices = _each(catalogue, np.nan_to_num(catalogue["series"]).tolist(), names)
    return replace(choices, renamed=_renamed(Series))


def _kind(catalogue: Catalogue) -> Choices:
    is_film = np.isnan(catalogue["series"]).tolist()
    return _each(catalogue, is_film, {True: "Film", False: "Series"})


def _reviewed(catalogue: Catalogue) -> Choices:
    return _each(catalogue, (catalogue[CORRECTIONS] > 0).tolist(), {True: "Yes", False: "No"})


def _flags(catalogue: Catalogue) -> Choices:
    flagged = Movie.objects.filter(reduce(or_, (flag.condition for flag in FLAGS.values())))
    ids, *flags = number_columns(with_flags(flagged), "pk", *(f"flag_{key}" for key in FLAGS))
    keys, positions = np.nonzero([catalogue.spread(ids, own) == 1 for own in flags])
    names = dict(enumerate(FLAG_NAMES.values()))
    return Choices.of(len(catalogue), positions, keys.tolist(), names)


def _share(catalogue: Catalogue) -> Numbers:
    female, speech = SHARE.read(catalogue)
    return Numbers(female / np.where(speech > 0, speech, np.nan), Percent())


def _field(field: Field, catalogue: Catalogue) -> Values:
    facts = Fact.objects.filter(field=field)
    if field.kind == Kind.NUMBER:
        numbers = catalogue.numbers(facts, "movie", "number")
        known = numbers[~np.isnan(numbers)]
        are_years = ((known >= 1880) & (known <= 2100) & (known % 1 == 0)).all()
        return Numbers(numbers, Years() if are_years and len(known) else Notation())
    if field.kind == Kind.DATE:
        positions, dates = catalogue.pairs(facts, "movie", "value")
        days = np.full(len(catalogue), np.nan)
        day_of = {text: _day(text) for text in set(dates)}
        days[positions] = [day_of[text] for text in dates]
        return Numbers(days, Dates())
    return replace(_choices(catalogue, facts, "movie", "value"), renamed=field.spellings)


def _day(text: str) -> float:
    try:
        return date.fromisoformat(text).toordinal()
    except ValueError:  # an odd cell, such as TBC
        return np.nan


_BUILT_IN: list[Row] = [
    ("genre", gettext_noop("Genre"), "No genre", partial(_linked, Genre)),
    ("year", gettext_noop("Year"), "No year", _number("year", Years())),
    ("decade", gettext_noop("Decade"), "No year", _number("year", Decades())),
    ("kind", gettext_noop("Film or series"), "Not known", _kind),
    ("series", gettext_noop("Series"), "No series", _series),
    ("season", gettext_noop("Season"), "No season", _number("season", Notation())),
    ("collection", gettext_noop("Collection"), "No collection", partial(_linked, Collection)),
    (
        "film",
        gettext_noop("Film"),
        "No title",
        lambda catalogue: _each(catalogue, catalogue.titles, None),
    ),
]
_NO_VOICES = "Voices not told apart"
_MEASURED: list[Row] = [
    (
        "minutes",
        gettext_noop("Running time in minutes"),
        "Not analysed",
        lambda catalogue: Numbers(np.round(catalogue[DURATION] / 60), Notation()),
    ),
    ("share", gettext_noop("Women's share"), "No share", _share),
    ("lead", gettext_noop("Who speaks most"), "Not known", _text("figures__lead_label", _VOICES)),
    (
        "first_voice",
        gettext_noop("Who speaks first"),
        "Nobody",
        _text("figures__first_voice", _VOICES),
    ),
    *(
        (key, name, _NO_VOICES, _number(f"figures__{key}", notation))
        for key, name, notation in (
            ("women_in_top_five", gettext_noop("Women among the five who speak most"), Notation()),
            ("women_over_a_minute", gettext_noop("Women who speak for over a minute"), Notation()),
            ("men_over_a_minute", gettext_noop("Men who speak for over a minute"), Notation()),
            (
                "share_without_lead",
                gettext_noop("Women's share without whoever speaks most"),
                Percent(),
            ),
        )
    ),
    (
        "bechdel",
        gettext_noop("Bechdel test"),
        _NO_VOICES,
        _text(
            "figures__bechdel",
            {t: t.capitalize() for t in ("passes", "fails", "candidates found", "none found")},
        ),
    ),
    ("reviewed", gettext_noop("Corrected by a person"), "Not known", _reviewed),
    ("flag", gettext_noop("Flag"), "No flag", _flags),
    ("system", gettext_noop("System"), "Not analysed", _text("result__analysis__system")),
    ("version", gettext_noop("System version"), "Not analysed", _text("result__system_version")),
]
