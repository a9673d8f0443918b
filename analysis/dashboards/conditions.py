"""Filters as they stand in an address: `where=genre:Drama|War`, or `unless=year:Before 1950`."""

import csv
import io
from collections.abc import Iterator, Mapping, Sequence
from functools import reduce
from typing import NamedTuple, Self

from django.http import QueryDict
from django.utils.translation import gettext

from analysis.dashboards.variables import FLAG_NAMES, Variable
from analysis.models import Collection, Genre
from ml.errors import InputError
from ml.words import value_key

# `where` chooses films. `in` narrows those that count afterwards, as following a mark does, so it
# cannot change which edition of a film is counted.
_PARAMETERS = {"where": (False, False), "unless": (True, False)} | {
    "in": (False, True),
    "not_in": (True, True),
}
_SHORT_FORMS = ("genre", "collection", "flag", "year_from", "year_to", "field", "value")
_EDITOR = ("set", "pick", "low", "high", "exclude", "edit")
PARAMETERS = {*_PARAMETERS, *_SHORT_FORMS, *_EDITOR}


class Condition(NamedTuple):
    """A film meets it by having any of the values."""

    variable: Variable
    values: tuple[str, ...]
    is_negated: bool = False
    narrows: bool = False

    @classmethod
    def of(cls, variable: Variable, values: Sequence[str], *options: bool) -> Self:
        for value in values:
            variable.holding(value)  # raises if a range cannot be read
        return cls(variable, tuple(dict.fromkeys(map(variable.present_name, values))), *options)

    @property
    def parameter(self) -> tuple[str, str]:
        name = next(n for n, own in _PARAMETERS.items() if own == (self.is_negated, self.narrows))
        text = io.StringIO()
        csv.writer(text, delimiter="|").writerow(self.values)
        return name, f"{self.variable.key}:{text.getvalue().removesuffix('\r\n')}"

    def __str__(self) -> str:
        if self.is_negated:
            words, joint = gettext("{field}: not {values}"), gettext("{one} and not {other}")
        else:
            words, joint = gettext("{field}: {values}"), gettext("{one} or {other}")
        values = reduce(lambda one, other: joint.format(one=one, other=other), self.values)
        return words.format(field=self.variable.name, values=values)


def read_conditions(query: QueryDict, variables: Mapping[str, Variable]) -> list[Condition]:
    def known(key: str) -> Variable:
        if key not in variables:
            raise InputError(gettext("A filter is on a field that no longer exists."))
        return variables[key]

    conditions = [
        Condition.of(known(key), [value], is_negated)
        for key, value, is_negated in _short_forms(query, variables)
    ]
    for name, options in _PARAMETERS.items():
        for key, _, text in (entry.partition(":") for entry in query.getlist(name) if entry):
            values = next(csv.reader([" ".join(text.splitlines())], delimiter="|"), [])
            conditions.append(Condition.of(known(key), values or [""], *options))
    if key := query.get("set", ""):
        conditions = [own for own in conditions if own.variable.key != key]
        conditions += _edited(query, known(key))
    return list({own.parameter: own for own in conditions}.values())


def _edited(query: QueryDict, variable: Variable) -> list[Condition]:
    """What the filter form sends, in place of the field's earlier filters."""
    values = [value for value in map(str.strip, query.getlist("pick")) if value]
    low, high = (str(query.get(limit, "")).strip() for limit in ("low", "high"))
    if (low or high) and variable.notation:
        values = [variable.notation.between(low, high)]
    return [Condition.of(variable, values, "exclude" in query)] if values else []


def _short_forms(
    query: QueryDict, variables: Mapping[str, Variable]
) -> Iterator[tuple[str, str, bool]]:
    """Such as `genre=3`, `genre=Drama`, `year_from=1990` or `field=2&value=Woman`."""
    given = {name: str(query.get(name, "")).strip() for name in _SHORT_FORMS}
    for key, model in (("genre", Genre), ("collection", Collection), ("flag", None)):
        for text in filter(None, map(str.strip, query.getlist(key))):
            names = FLAG_NAMES
            if model:
                names = {str(pk): name for pk, name in model.objects.values_list("pk", "name")}
            yield key, _named(variables[key], text, names | {"none": variables[key].missing}), False
    if (given["year_from"] or given["year_to"]) and (years := variables["year"].notation):
        yield "year", years.between(given["year_from"], given["year_to"]), False
    if given["field"]:
        yield f"field-{given['field']}", given["value"] or "Not stated", not given["value"]


def _named(variable: Variable, key: str, names: Mapping[str, str]) -> str:
    """By its key, or else by its name."""
    known = {value_key(name): name for name in names.values()} | dict(names)
    if not (name := known.get(key) or known.get(value_key(variable.present_name(key)))):
        raise InputError(
            gettext("There is no {field} “{key}”.").format(field=variable.in_sentence, key=key)
        )
    return name
