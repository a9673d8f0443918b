"""Explore. Each page's address holds all of its filters and options."""

from dataclasses import replace

from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.urls import reverse
from django.utils.http import urlencode
from django.utils.translation import gettext

from analysis.dashboards.drawing import svg, typesetting
from analysis.dashboards.drawing.charts import Chart
from analysis.dashboards.drawing.lettering import NO_FONT, printable
from analysis.dashboards.exploration import PAGES, Exploration
from analysis.dashboards.findings.headline import measured_unalike, what_counts
from analysis.models import SavedView
from analysis.pages.access import VIEWER, allow
from analysis.pages.shortcuts import as_download, file_name
from analysis.pages.spreadsheets import csv_response


@allow(get=VIEWER)
def explore(request: HttpRequest, page: str) -> HttpResponseBase:
    """With ?data its numbers, and with ?chart=svg or png its picture."""
    exploration = Exploration(page, request.GET)
    selection, finding = exploration.selection, exploration.finding
    name = file_name(f"{finding.title} - {selection.describe()}")
    if "data" in request.GET:
        rows = list(finding.data())
        return csv_response(name, lambda: rows)
    if extension := request.GET.get("chart"):
        return as_download(_picture(finding.chart, extension), f"{name}.{extension}")
    # The figure and the user's bands follow from tab to tab.
    carried = [
        (n, str(v)) for n, v in request.GET.items() if v and n.startswith(("bands.", "order."))
    ]
    carried += [own for own in exploration.form.parameters if own[0] == "measure"]
    query = urlencode([*selection.parameters, *carried])
    context = {
        "exploration": exploration,
        "selection": selection,
        "finding": finding,
        "what_counts": what_counts(selection),
        "warnings": measured_unalike(selection),
        "tabs": [
            (own.name, f"{reverse(f'dashboard-{key}')}?{query}", key == page)
            for key, own in PAGES.items()
        ],
        "kept": [own for own in selection.parameters if own[0] != "unit"]
        + [own for own in carried if own[0] not in exploration.form.fields],
        "saved_views": SavedView.objects.all(),
    }
    return render(request, "dashboards/explore.html", context)


def _picture(chart: Chart | None, extension: str) -> HttpResponse:
    if chart is None or extension not in ("svg", "png"):
        raise Http404
    if extension == "svg":  # shown with the reader's own fonts
        return HttpResponse(svg.draw(chart, stands_alone=True), "image/svg+xml")
    chart, unprintable = printable(chart)
    if unprintable:
        advice = gettext(
            "{mark} stands for letters that the server cannot draw. The SVG has them."
        ).format(mark=NO_FONT)
        chart = replace(chart, note=f"{chart.note} {advice}")
    return HttpResponse(typesetting.png(svg.draw(chart, stands_alone=True)), "image/png")
