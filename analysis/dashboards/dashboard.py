"""One request's view of the library: its filters, the films that count, and links to them."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from django.db.models import QuerySet
from django.http import QueryDict
from django.urls import reverse
from django.utils.http import urlencode

from analysis.dashboards import groups
from analysis.dashboards.charts import Mark
from analysis.dashboards.groups import Group
from analysis.dashboards.selection import Selection
from analysis.dashboards.table import FilmTable
from analysis.models import Movie


class Dashboard:
    def __init__(self, query: QueryDict) -> None:
        self.selection = Selection(query)
        self._films = self.selection.select()
        self.filters = {key: str(query[key]) for key in self.selection.fields if query.get(key)}
        self.query = urlencode(self.filters)
        self.ways = groups.ways(self.selection)

    @cached_property
    def table(self) -> FilmTable:
        return FilmTable(self._films, self.selection.cleaned_data.get("cut_short", False))

    def split(self, by: str, most_films: int | None = None) -> list[Group]:
        return groups.split(self.table, self.selection, by, most_films)

    def link(self, *within: tuple[str, str]) -> str:
        """The library page with just the counted films that are in all the named groups."""
        return f"{self._library}&{urlencode([('in', f'{by}:{name}') for by, name in within])}"

    def marks(self, by: str, found: Sequence[Group]) -> list[Mark]:
        return [
            Mark(g.name, self.table.summary(g.members), self.link((by, g.name)), g.is_missing)
            for g in found
        ]

    def films(self, query: QueryDict) -> QuerySet[Movie]:
        """The selection, narrowed as `link` says. It goes through the table, so both agree."""
        if "counted" not in query:
            return self._films
        members = np.arange(len(self.table))
        for by, _, name in (entry.partition(":") for entry in query.getlist("in")[:3]):
            named = (
                [g.members for g in self.split(by) if g.name == name]
                if by in (*self.ways, "share")
                else []
            )
            members = np.intersect1d(members, np.concatenate([members[:0], *named]))
        return Movie.objects.filter(pk__in=self.table.ids[members].tolist())

    @cached_property
    def _library(self) -> str:
        return f"{reverse('library')}?{self.query}&counted=1"
