"""The kinds of section that a report can have, and what each one says."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from django.http import QueryDict
from django.utils.functional import Promise
from django.utils.translation import gettext, gettext_lazy

from analysis.dashboards.conditions import Condition
from analysis.dashboards.drawing.blocks import Block, Heading, Table, note, say, warn
from analysis.dashboards.drawing.charts import Chart
from analysis.dashboards.exploration import Exploration
from analysis.dashboards.findings.common import Finding
from analysis.dashboards.findings.headline import headline, measured_unalike, what_counts
from analysis.dashboards.findings.overview import balance
from analysis.dashboards.selection import Selection, Union
from analysis.models import Report, Section
from analysis.reports import method, titles

YEARS_SHOWN = 5
MOST_LISTED = 1000  # films, in a document with pages


@dataclass(frozen=True)
class Draft:
    """A report with its sections, saved or not, on the library as it is now."""

    report: Report
    sections: Sequence[Section]
    most_listed: int | None = MOST_LISTED

    @classmethod
    def of(cls, report: Report) -> Draft:
        return cls(report, list(report.sections.select_related("film", "series")))

    @cached_property
    def selection(self) -> Selection:
        return Selection(self.report.query)

    def selection_of(self, section: Section) -> Selection:
        if section.kind == "title":
            return titles.selection_of(section, self.selection)
        own = Selection(f"{section.query}&{self.report.query}", self.selection)
        if not (year := self.year_of(section)):
            return own
        first = year - (YEARS_SHOWN - 1 if section.period == Section.Period.FIVE_YEARS else 0)
        first -= first == year and self._compares_years(section)
        years = Condition(
            own.variables["year"], (f"{first} to {year}" if first < year else str(year),)
        )
        own = own.without_filters_on(("year", "decade"))
        return own.changed(conditions=(*own.filters.conditions, years))

    def year_of(self, section: Section) -> int | None:
        return None if section.period == Section.Period.ALL else self.report.year

    def exploration(self, section: Section) -> Exploration:
        query = QueryDict(section.query, mutable=True)
        if (year := self.year_of(section)) and self._compares_years(section):
            query["first.year"] = str(year)
            query["second.year"] = str(year - 1) if section.period == Section.Period.YEAR else ""
        return Exploration(section.kind, query, self.selection_of(section))

    @cached_property
    def covered(self) -> Selection:
        """Every film that some section is about."""
        own = [self.selection_of(s) for s in self.sections if KINDS[s.kind].has_films]
        if len({selection.query for selection in own}) <= 1:
            return own[0] if own else self.selection
        return Union(own, self.selection.filters.unit)

    def blocks(self, section: Section) -> list[Block]:
        title, found, _ = KINDS[section.kind].find(self, section)
        hidden = {Section.Display.CHART: Table, Section.Display.TABLE: Chart}.get(section.display)  # type: ignore[call-overload]
        paragraphs = (" ".join(own.split()) for own in section.text.splitlines())
        return [
            *([Heading(section.heading or title)] if section.heading or title else []),
            *(say(own) for own in paragraphs if own),
            *(block for block in found if type(block) is not hidden),
        ]

    def _compares_years(self, section: Section) -> bool:
        return section.kind == "compare" and QueryDict(section.query).get("split", "year") == "year"


def _headline(draft: Draft, section: Section) -> Finding:
    selection = draft.selection_of(section)
    title = (
        gettext("Who spoke in {year}").format(year=year)
        if (year := draft.year_of(section)) and section.period == Section.Period.YEAR
        else gettext("Who speaks")
    )
    counted = note(f"{selection.describe()}.", what_counts(selection))
    if not len(selection.table):
        return Finding(
            title, [warn(selection.error or gettext("No film is counted here.")), counted]
        )
    spread = [balance(selection)] if len(selection.table) > 1 else []
    return Finding(title, [*headline(selection), *measured_unalike(selection), *spread, counted])


def _view(draft: Draft, section: Section) -> Finding:
    exploration = draft.exploration(section)
    finding, selection = exploration.finding, exploration.selection
    if finding.chart and section.display != Section.Display.TABLE:  # its caption names the films
        return finding
    counted = note(f"{selection.describe()}.", what_counts(selection))
    return finding._replace(blocks=[*finding.blocks, counted])


def _method(draft: Draft, section: Section) -> Finding:
    by_year = any(draft.year_of(own) for own in draft.sections if KINDS[own.kind].has_films)
    return method.method(draft.covered, draft.selection if by_year else None)


class Kind(NamedTuple):
    name: str | Promise
    find: Callable[[Draft, Section], Finding]
    has_films: bool = True


KINDS = {
    "headline": Kind(gettext_lazy("Headline"), _headline),
    "overview": Kind(gettext_lazy("Overview"), _view),
    "trend": Kind(gettext_lazy("Chart over time"), _view),
    "groups": Kind(gettext_lazy("Chart by group"), _view),
    "periods": Kind(gettext_lazy("Chart by two fields"), _view),
    "compare": Kind(gettext_lazy("Comparison"), _view),
    "ranking": Kind(gettext_lazy("Ranking"), _view),
    "title": Kind(
        gettext_lazy("Film or series, with its characters"),
        lambda draft, section: titles.title(section, draft.selection_of(section)),
    ),
    "films": Kind(
        gettext_lazy("List of the films"),
        lambda draft, section: method.film_list(draft.selection_of(section), draft.most_listed),
    ),
    "text": Kind(
        gettext_lazy("Your own text"), lambda draft, section: Finding("", []), has_films=False
    ),
    "method": Kind(gettext_lazy("Method and limits"), _method, has_films=False),
}
