"""The figures of a selection's groups, by one field or by two."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from analysis.dashboards.measures import SHARE, Measure
from analysis.dashboards.selection import Selection
from analysis.dashboards.table import Summary, Unit
from analysis.dashboards.values import Arrangement, Group
from analysis.dashboards.variables import Variable
from ml.arrays import Integers

DATA_COLUMNS = (
    *("group", "films", "mean", "mean_low", "mean_high", "pooled", "pooled_low", "pooled_high"),
    *("titles", "corrected_share", "corrected_share_low", "corrected_share_high"),
)


class Cell(NamedTuple):
    """The films that are in one group of each field."""

    names: tuple[str, ...]
    members: Integers
    summary: Summary
    url: str


@dataclass(frozen=True)
class Grouping:
    """A film with several values is in the group of each."""

    selection: Selection
    by: Sequence[Variable]
    measure: Measure
    arrangements: Mapping[str, Arrangement]
    most: Sequence[int | None] = (None, None)  # groups of each field; the largest are kept

    @cached_property
    def splits(self) -> list[tuple[list[Group], int]]:
        """For each field its groups, and how many more are left out."""
        table = self.selection.table
        members = table.having(table.members, self.measure)
        return [
            variable.groups(members, self.arrangements.get(variable.key, Arrangement()), most)
            for variable, most in zip(self.by, self.most, strict=False)
        ]

    @cached_property
    def cells(self) -> list[Cell]:
        parts = [((), self.selection.table.members)] if not self.by else self._parts()
        return [cell for names, members in parts if (cell := self.cell(names, members))]

    def cell(self, names: tuple[str, ...], members: Integers) -> Cell | None:
        if not (summary := self.selection.table.summary(members, self.measure)):
            return None
        url = self.selection.link(list(zip(self.by, names, strict=False)), self.measure)
        return Cell(names, members, summary, url)

    def rows(self) -> Iterator[Sequence[object]]:
        """Every group, under `DATA_COLUMNS`."""
        table = self.selection.table
        pooling = replace(table, unit=Unit.SPEECH)
        for names, members, summary, _ in replace(self, most=(None, None)).cells:
            pooled = pooling.summary(members, self.measure)
            assert pooled
            corrected = table.checked(members).whole_share if self.measure is SHARE else None
            name = ", ".join(names) or "All"
            yield (
                name,
                summary.films,
                *summary.estimate,
                *pooled.estimate,
                summary.count,
                *(corrected or (None,) * 3),
            )

    def _parts(self) -> Iterator[tuple[tuple[str, ...], Integers]]:
        first, *second = (groups for groups, _ in self.splits)
        for group in first:
            if not second:
                yield (group.name,), group.members
                continue
            is_in = np.zeros(len(self.selection.catalogue), bool)
            is_in[group.members] = True
            for other in second[0]:
                if len(both := other.members[is_in[other.members]]):
                    yield (group.name, other.name), both
