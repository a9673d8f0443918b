"""The panel in which a selection's filters are shown, added, changed and removed."""

from functools import cached_property
from typing import NamedTuple

from django.utils.http import urlencode

from analysis.dashboards.selection import PARAMETERS, Parameters, Selection
from analysis.dashboards.values import Arrangement
from analysis.dashboards.variables import Variable

MOST_BOXES = 200
_NOT_CARRIED = {*PARAMETERS, "page", "data", "chart"}


class Chip(NamedTuple):
    words: str
    remove_url: str
    edit_url: str


class Box(NamedTuple):
    value: str
    films: int
    is_ticked: bool


class FilterPanel:
    """Its links and forms keep the rest of the address, such as a view's options."""

    def __init__(self, selection: Selection) -> None:
        self.selection = selection
        lists = selection.given.lists()
        self._rest = [
            (n, v) for n, values in lists if n not in _NOT_CARRIED for v in values if v or "." in n
        ]
        self.hidden: Parameters = [*selection.parameters, *self._rest]
        self.editing: Variable | None = selection.variables.get(str(selection.given.get("edit")))

    @property
    def chips(self) -> list[Chip]:
        keys = {own.parameter: own.variable.key for own in self.selection.filters.conditions}
        return [
            Chip(
                words,
                f"?{urlencode([own for own in self.hidden if own != parameter])}",
                self.edit_url(keys[parameter]) if parameter in keys else "",
            )
            for parameter, words in self.selection.filters.parts()
        ]

    @property
    def clear_url(self) -> str:
        return f"?{urlencode(self._rest)}"

    @cached_property
    def url(self) -> str:
        return f"?{urlencode(self.hidden)}"

    @property
    def fields(self) -> list[tuple[str, str]]:
        return [(own.name, self.edit_url(key)) for key, own in self.selection.variables.items()]

    def edit_url(self, key: str) -> str:
        return f"{self.url}&edit={key}#filter"

    @cached_property
    def boxes(self) -> tuple[list[Box], int]:
        """The field's values among the films that the other filters leave, and how many more."""
        assert self.editing
        conditions = self.selection.filters.conditions
        ticked = [
            value for own in conditions if own.variable is self.editing for value in own.values
        ]
        others = self.selection.without_filters_on([self.editing.key])
        groups, hidden = self.editing.groups(others.listed, Arrangement(), MOST_BOXES)
        counts = {group.name: len(group.members) for group in groups}
        for value in ticked:
            counts.setdefault(value, int(self.editing.holding(value)[others.listed].sum()))
        return [Box(name, count, name in ticked) for name, count in counts.items()], hidden
