"""The films that an address names. The library, Explore, exports, reports and the API share it."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from django.db.models import Count, QuerySet
from django.http import QueryDict
from django.urls import reverse
from django.utils.http import urlencode
from django.utils.translation import gettext, ngettext

from analysis.dashboards import conditions
from analysis.dashboards.catalogue import Catalogue
from analysis.dashboards.conditions import Condition
from analysis.dashboards.measures import MEASURES, SHARE, Measure
from analysis.dashboards.ranges import Percent
from analysis.dashboards.table import FilmTable, LeftOut, Unit, count_films, count_in_words
from analysis.dashboards.values import Numbers
from analysis.dashboards.variables import Variable, variables
from analysis.models import Movie
from ml.arrays import Integers, Mask
from ml.errors import InputError

PARAMETERS = {"q", "films", "cut_short", "unit", "measured", "counted", "left_out"}
PARAMETERS |= conditions.PARAMETERS
_OF_THE_LIBRARY = ("sort", "page")
MOST_FILTERS = 100

type Parameters = list[tuple[str, str]]


@dataclass(frozen=True)
class Filters:
    searches: tuple[str, ...] = ()
    ticked: tuple[str, ...] = ()  # each a list of ids, set by bulk actions
    conditions: tuple[Condition, ...] = ()
    with_cut_short: bool = False
    unit: Unit = Unit.TITLE
    measured: str = ""  # only films that have this measure
    only_counted: bool = False
    only_left_out: LeftOut | None = None

    @classmethod
    def read(cls, query: QueryDict, known: dict[str, Variable]) -> Self:
        ticked = tuple(filter(None, query.getlist("films")))
        if not all(re.fullmatch(r"\d{1,9}(,\d{1,9})*", ids, re.ASCII) for ids in ticked):
            raise InputError(
                gettext("The address's list of films must be numbers with commas between.")
            )
        if sum(len(query.getlist(name)) for name in PARAMETERS - {"pick"}) > MOST_FILTERS:
            raise InputError(
                gettext("A selection can have {most_filters} filters at most.").format(
                    most_filters=MOST_FILTERS
                )
            )
        if any("\0" in value for name in PARAMETERS for value in query.getlist(name)):
            raise InputError(gettext("A filter holds a character that no film can have."))
        return cls(
            searches=tuple(dict.fromkeys(filter(None, map(str.strip, query.getlist("q"))))),
            ticked=ticked,
            conditions=tuple(conditions.read_conditions(query, known)),
            with_cut_short=str(query.get("cut_short", "")).lower() not in ("", "false", "0"),
            unit=_one_of(query, "unit", {unit.value: unit for unit in Unit}) or Unit.TITLE,
            measured=_one_of(query, "measured", {key: key for key in MEASURES}) or "",
            only_counted="counted" in query,
            only_left_out=_one_of(query, "left_out", {reason.key: reason for reason in LeftOut}),
        )

    def parts(self) -> list[tuple[tuple[str, str], str]]:
        """Each filter's parameter and its words."""
        parts = [(("q", q), gettext("Search: {text}").format(text=q)) for q in self.searches]
        parts += [(("films", ids), gettext("Films that were ticked")) for ids in self.ticked]
        parts += [(own.parameter, str(own)) for own in self.conditions]
        if self.measured:
            words = gettext("Has the figure “{name}”").format(name=MEASURES[self.measured].name)
            parts.append((("measured", self.measured), words))
        if self.only_counted:
            parts.append((("counted", "1"), gettext("Only films that are counted")))
        if reason := self.only_left_out:
            words = gettext("Not counted: {reason}").format(reason=reason.label.lower())
            parts.append((("left_out", reason.key), words))
        if self.with_cut_short:
            parts.append((("cut_short", "on"), gettext("Films that are cut short are counted")))
        return parts


class Selection:
    """A wrong filter selects nothing and sets `error`, since ignoring it gives a wrong figure."""

    def __init__(self, query: QueryDict | str = "", beside: Selection | None = None) -> None:
        """Joining two query strings selects what both do. `beside` shares what it has read."""
        self.given = QueryDict(query) if isinstance(query, str) else query
        self.catalogue: Catalogue = beside.catalogue if beside else Catalogue()
        self.variables: dict[str, Variable] = (
            beside.variables if beside else variables(self.catalogue)
        )
        self.filters, self.error = Filters(), ""
        try:
            self.filters = Filters.read(self.given, self.variables)
        except InputError as error:
            self.error = str(error)

    def problem(self, others: Iterable[str] = ()) -> str:
        """For programs, where a misspelt filter must not select everything. `others` are theirs."""
        known = {*PARAMETERS, *_OF_THE_LIBRARY, *others}
        if self.error or not (unknown := [name for name in self.given if name not in known]):
            return self.error
        names = ", ".join(f"“{name}”" for name in unknown)
        return ngettext(
            "There is no filter called {names}.",
            "There are no filters called {names}.",
            len(unknown),
        ).format(names=names)

    @property
    def parameters(self) -> Parameters:
        if self.error:  # links must not turn it into a selection of all films
            return [(n, v) for n, values in self.given.lists() if n in PARAMETERS for v in values]
        unit = [] if self.filters.unit is Unit.TITLE else [("unit", self.filters.unit.value)]
        return [parameter for parameter, _ in self.filters.parts()] + unit

    @property
    def query(self) -> str:
        return urlencode(self.parameters)

    def describe(self) -> str:
        words = [text for (name, _), text in self.filters.parts() if name != "counted"]
        return self.error or "; ".join(words) or gettext("All films")

    @property
    def films(self) -> QuerySet[Movie]:
        """What the library lists and exports hold: unless a filter says so, also the uncounted."""
        if not (self.error or self.filters.parts()):
            return Movie.objects.all()
        return self.catalogue.films(self.listed)

    @property
    def count(self) -> str:
        """Of `films`, as in "12 films and 2 series (16 episodes)"."""
        found = self.films.aggregate(
            all=Count("pk"), episodes=Count("series"), series=Count("series", distinct=True)
        )
        return count_in_words(found["all"] - found["episodes"], found["series"], found["episodes"])

    @cached_property
    def listed(self) -> Integers:
        return np.sort(np.concatenate([self.table.members, *self.left_out.values()]))

    @cached_property
    def table(self) -> FilmTable:
        """The films that count."""
        filters, counted = self.filters, self._counted[0]
        table = FilmTable(self.catalogue, counted, filters.unit)
        members = counted[:0] if filters.only_left_out else counted
        for condition in filters.conditions:
            if condition.narrows:
                members = members[_meeting(_by_title(condition, table, members))[members]]
        if filters.measured:
            members = table.having(members, MEASURES[filters.measured])
        return replace(table, members=members)

    @cached_property
    def left_out(self) -> dict[LeftOut, Integers]:
        filters, is_in = self.filters, np.ones(len(self.catalogue), bool)
        for condition in filters.conditions:
            if condition.narrows:
                is_in &= _meeting(condition)
        found = {
            reason: members[is_in[members]]
            for reason, members in self._counted[1].items()
            if not filters.only_counted and filters.only_left_out in (None, reason)
        }
        return {reason: members for reason, members in found.items() if len(members)}

    def changed(self, **filters: Any) -> Selection:
        if self.error:
            return self
        other = Selection(beside=self)
        other.filters = replace(self.filters, **filters)
        return other

    def within(self, variable: Variable, *names: str, is_negated: bool = False) -> Selection:
        """The counted films that are in any of these groups."""
        narrowing = Condition(variable, names, is_negated, narrows=True)
        return self.changed(conditions=(*self.filters.conditions, narrowing))

    def without_filters_on(self, keys: Collection[str]) -> Selection:
        kept = (own for own in self.filters.conditions if own.variable.key not in keys)
        return self.changed(conditions=tuple(kept))

    def link(self, groups: Sequence[tuple[Variable, str]] = (), measure: Measure = SHARE) -> str:
        """The library's page of just the counted films that are in all of these groups."""
        extra = [Condition(variable, (name,), narrows=True).parameter for variable, name in groups]
        if measure.paths != SHARE.paths:
            extra.append(("measured", next(key for key in MEASURES if MEASURES[key] is measure)))
        return f"{self._counted_link}&{urlencode(extra)}".rstrip("&")

    def left_out_link(self, reason: LeftOut) -> str:
        return f"{reverse('library')}?{self.changed(only_left_out=reason).query}"

    @cached_property
    def _counted_link(self) -> str:
        return f"{reverse('library')}?{self.changed(only_counted=True).query}"

    @cached_property
    def _counted(self) -> tuple[Integers, dict[LeftOut, Integers]]:
        filters, chosen = self.filters, np.full(len(self.catalogue), not self.error)
        for text in filters.searches:
            chosen &= self.catalogue.among(Movie.objects.search(text))
        for ids in filters.ticked:
            chosen &= self.catalogue.among(map(int, ids.split(",")))
        for condition in filters.conditions:
            if not condition.narrows:
                chosen &= _meeting(condition)
        return count_films(self.catalogue, np.flatnonzero(chosen), filters.with_cut_short)


class Union(Selection):
    """The films of several selections. A film counts here if it counts in any of them."""

    def __init__(self, parts: Sequence[Selection], unit: Unit) -> None:
        super().__init__(beside=parts[0])
        seen = counted = np.unique(np.concatenate([part.table.members for part in parts]))
        left_out = {}
        for reason in LeftOut:
            own = [part.left_out.get(reason, counted[:0]) for part in parts]
            left_out[reason] = np.setdiff1d(np.concatenate(own), seen)
            seen = np.union1d(seen, left_out[reason])
        self._counted = counted, left_out
        self.filters = Filters(ticked=(self._ids(seen),), unit=unit)

    def describe(self) -> str:
        return gettext("The films of the report")

    def link(self, groups: Sequence[tuple[Variable, str]] = (), measure: Measure = SHARE) -> str:
        return self._link_to(self.table.members)

    def left_out_link(self, reason: LeftOut) -> str:
        return self._link_to(self.left_out[reason])

    def _link_to(self, members: Integers) -> str:
        """No filter describes these films, and an address can list only so many."""
        return f"{reverse('library')}?films={self._ids(members)}" if len(members) <= 500 else ""

    def _ids(self, members: Integers) -> str:
        return ",".join(map(str, self.catalogue.ids[members])) or "0"


def _meeting(condition: Condition) -> Mask:
    holding = [condition.variable.holding(value) for value in condition.values]
    return np.any(holding, axis=0) != condition.is_negated


def _by_title(condition: Condition, table: FilmTable, members: Integers) -> Condition:
    """In a band of shares, an episode goes where its series does."""
    if condition.variable.key != "share":
        return condition
    shares = np.full(len(table.catalogue), np.nan)
    shares[members] = table.title_shares(members)
    variable = replace(condition.variable, read=lambda _: Numbers(shares, Percent()))
    return condition._replace(variable=variable)


def _one_of[T](query: QueryDict, name: str, options: dict[str, T]) -> T | None:
    if (given := str(query.get(name, ""))) and given not in options:
        raise InputError(
            gettext("The address's {name} must be one of: {options}.").format(
                name=name, options=", ".join(options)
            )
        )
    return options.get(given)
