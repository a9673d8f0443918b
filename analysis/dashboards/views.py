"""The library as a whole. Each page's address holds all of its filters."""

from collections.abc import Callable, Iterator, Sequence
from functools import wraps
from typing import Any

import numpy as np
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import render

from analysis.dashboards import charts, findings
from analysis.dashboards.charts import Mark
from analysis.dashboards.dashboard import Dashboard
from analysis.dashboards.groups import SHARE_BINS
from analysis.dashboards.table import THIN
from analysis.pages.access import VIEWER, allow
from analysis.pages.spreadsheets import csv_response
from ml.statistics import proportion

MOST_GROUPS = 60
EXTREMES = 5

Context = dict[str, Any]


def dashboard_page(
    figures: Callable[[HttpRequest, Dashboard], Context],
) -> Callable[[HttpRequest], HttpResponseBase]:
    """Renders the template named after the function, or with ?data its chart's numbers."""

    @allow(get=VIEWER)
    @wraps(figures)
    def view(request: HttpRequest) -> HttpResponseBase:
        dashboard = Dashboard(request.GET)
        context = figures(request, dashboard) if len(dashboard.table) else {}
        if "data" in request.GET:
            return csv_response(
                figures.__name__, lambda: context.get("data") or _data(context.get("marks", []))
            )
        context |= {
            "dashboard": dashboard,
            "table": dashboard.table,
            "thin": THIN,
            "reasons": dashboard.table.reasons(),
        }
        return render(request, f"dashboards/{figures.__name__}.html", context)

    return view


@dashboard_page
def overview(request: HttpRequest, dashboard: Dashboard) -> Context:
    table, bins = dashboard.table, dashboard.split("share")
    order = table.ids[np.argsort(table.shares, kind="stable")].tolist()
    lowest, highest = order[:EXTREMES], order[::-1][:EXTREMES]
    films = table.films.select_related("result", "figures").in_bulk(lowest + highest)
    bars = [
        (i / SHARE_BINS, len(g.members), dashboard.link(("share", g.name)))
        for i, g in enumerate(bins)
    ]
    return {
        "summary": table.summary(),
        "at_parity": np.count_nonzero(table.shares >= 0.5),
        "parity": proportion(table.shares >= 0.5),
        "woman_first": proportion(table.woman_first),
        "within": findings.within_films(table).items(),
        "extremes": {
            "Highest": [films[pk] for pk in highest],
            "Lowest": [films[pk] for pk in lowest],
        }.items(),
        "figure": charts.histogram(bars, 1 / SHARE_BINS),
        "data": [("women's share", "films"), *((group.name, len(group.members)) for group in bins)],
    }


@dashboard_page
def trend(request: HttpRequest, dashboard: Dashboard) -> Context:
    by = "year" if request.GET.get("by") == "year" else "decade"
    marks = dashboard.marks(by, dashboard.split(by))
    found = findings.trend(dashboard.table, dashboard.split("genre"))
    return {"by": by, "marks": marks, "trend": found, "figure": charts.over_time(marks)}


@dashboard_page
def groups(request: HttpRequest, dashboard: Dashboard) -> Context:
    by = by if (by := request.GET.get("by", "")) in dashboard.ways else "genre"
    every = dashboard.split(by, None if "data" in request.GET else MOST_GROUPS)
    largest = sorted(every, key=lambda group: -len(group.members))
    shown = every if "data" in request.GET or len(every) <= MOST_GROUPS else largest[:MOST_GROUPS]
    marks = dashboard.marks(by, shown)
    context = {
        "by": by,
        "marks": marks,
        "figure": charts.by_group(marks),
        "hidden": (len(dashboard.table) if by == "film" else len(every)) - len(shown),
    }
    named = {group.name: group for group in shown}
    first, second = (named.get(request.GET.get(side, "")) for side in ("first", "second"))
    if first and second:
        context["contrast"] = findings.contrast(dashboard.table, first, second)
    return context


@dashboard_page
def periods(request: HttpRequest, dashboard: Dashboard) -> Context:
    genres, decades = dashboard.split("genre"), dashboard.split("decade")
    decade_of = np.zeros(len(dashboard.table), int)
    for index, decade in enumerate(decades):
        decade_of[decade.members] = index
    cells = {}
    for genre in genres:
        for index, decade in enumerate(decades):
            if len(members := genre.members[decade_of[genre.members] == index]):
                url = dashboard.link(("genre", genre.name), ("decade", decade.name))
                cells[genre.name, decade.name] = Mark(
                    f"{genre.name}, {decade.name}", dashboard.table.summary(members), url
                )
    figure = charts.grid(
        [genre.name for genre in genres], [decade.name for decade in decades], cells
    )
    return {"marks": list(cells.values()), "figure": figure}


def _data(marks: Sequence[Mark]) -> Iterator[Sequence[object]]:
    yield "group", "films", "mean", "mean_low", "mean_high", "pooled", "pooled_low", "pooled_high"
    for mark in marks:
        yield mark.name, mark.summary.count, *mark.summary.mean, *mark.summary.pooled
