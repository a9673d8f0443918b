"""The reports that ship with MediaGender. Each is a draft that a user may save and change."""

from collections.abc import Sequence

import numpy as np
from django.utils.http import urlencode
from django.utils.translation import gettext

from analysis.dashboards.measures import MEASURES
from analysis.dashboards.selection import Selection
from analysis.models import Movie, Report, Section
from analysis.reports.sections import Draft

Period = Section.Period


def latest_year(selection: Selection) -> int | None:
    years = selection.catalogue["year"][selection.table.members]
    return None if np.isnan(years).all() else int(np.nanmax(years))


def yearly(selection: Selection, year: int, fields: Sequence[str]) -> Draft:
    selection = selection.without_filters_on(("year", "decade"))
    table = selection.table
    kind = "kind" if len(selection.variables["kind"].groups(table.members)[0]) > 1 else ""
    sections = [
        _section("headline", Period.YEAR),
        _section("compare", Period.YEAR, gettext("This year against last"), by=kind),
        _section(
            "trend", Period.FIVE_YEARS, gettext("The last five years"), by="year", then_by=kind
        ),
        *(
            _section(
                "groups",
                Period.FIVE_YEARS,
                gettext("By {field}, over five years").format(field=name),
                by=key,
            )
            for key, name in ((key, selection.variables[key].in_sentence) for key in fields)
        ),
        _section("ranking", Period.YEAR, length="5"),
    ]
    if len(table.having(table.members, MEASURES["woman_leads"])):
        sections.append(
            _section(
                "trend",
                Period.FIVE_YEARS,
                gettext("Who speaks most"),
                by="year",
                measure="woman_leads",
            )
        )
    report = Report(
        title=gettext("Gender on screen in {year}").format(year=year),
        query=selection.query,
        year=year,
    )
    return Draft(report, [*sections, _section("method")])


def of_one_title(section: Section) -> Draft:
    """`section` names the film or the series."""
    section.kind, section.heading = "title", gettext("Who speaks")
    return Draft(
        Report(title=str(section.series or section.film)[:200]), [section, _section("method")]
    )


def of_film(film: Movie) -> Draft:
    return of_one_title(Section(film=film))


def of_selection(selection: Selection) -> Draft:
    kinds = ("headline", "trend", "groups", "method", "films")
    return Draft(
        Report(title=gettext("Who gets to speak"), query=selection.query),
        list(map(_section, kinds)),
    )


def empty(selection: Selection) -> Draft:
    sections = [_section("headline"), _section("method")]
    return Draft(Report(title=gettext("Who gets to speak"), query=selection.query), sections)


def _section(kind: str, period: str = Period.ALL, heading: str = "", **options: str) -> Section:
    query = urlencode({name: value for name, value in options.items() if value})
    return Section(kind=kind, period=period, heading=heading, query=query)
