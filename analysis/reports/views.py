from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from analysis.dashboards.dashboard import Dashboard
from analysis.models import Movie, Study
from analysis.pages.access import MANAGER, VIEWER, allow
from analysis.pages.shortcuts import as_download
from analysis.reports.forms import StudyForm
from analysis.reports.jobs import FREEZING
from analysis.reports.rendering import film_report, selection_report


@allow(get=VIEWER)
def film(request: HttpRequest, pk: int) -> HttpResponse:
    movie = get_object_or_404(Movie, pk=pk, result__isnull=False)
    return as_download(HttpResponse(film_report(pk)), f"{movie}.html")


@allow(get=VIEWER)
def selection(request: HttpRequest) -> HttpResponse:
    return as_download(
        HttpResponse(selection_report(Dashboard(request.GET))), "MediaGender report.html"
    )


@allow(get=MANAGER, post=MANAGER)
def new_study(request: HttpRequest) -> HttpResponse:
    dashboard, form = Dashboard(request.GET), StudyForm(request.POST or None, label_suffix="")
    if form.is_valid():
        name = form.cleaned_data["name"]
        return redirect(
            FREEZING.start(f"study {name}", name, name=name, query=dashboard.query) or "queue"
        )
    return render(request, "reports/new_study.html", {"form": form, "dashboard": dashboard})


@allow(get=VIEWER)
def study(request: HttpRequest, pk: int) -> HttpResponse:
    own = get_object_or_404(Study, pk=pk)
    return as_download(HttpResponse(bytes(own.archive), "application/zip"), f"{own.name}.zip")
