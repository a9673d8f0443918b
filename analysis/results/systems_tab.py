"""A film by each system, side by side."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext

from analysis.models import Movie, Result
from analysis.pages.access import MANAGER, VIEWER, allow
from analysis.results import systems
from analysis.results.forms import SystemForm
from analysis.results.jobs import WHY_NOT_STARTED, start_analysis
from ml.systems import SYSTEMS


@allow(get=VIEWER, post=MANAGER)
def film(request: HttpRequest, pk: int) -> HttpResponse:
    movie = get_object_or_404(Movie.objects.select_related("result__analysis"), pk=pk)
    own = movie.result and movie.result.analysis.system
    other = next(name for name in SYSTEMS if name != own)
    form = SystemForm(request.POST or None, initial={"system": other}, label_suffix="")
    if form.is_valid():
        compares = "replace" not in request.POST
        if not start_analysis(movie, form.cleaned_data["system"], compares):
            messages.warning(
                request,
                gettext("Nothing was started. {why_not_started}").format(
                    why_not_started=WHY_NOT_STARTED
                ),
            )
        return redirect("film-systems", pk)
    results = [*filter(None, [movie.result]), *systems.other_results(movie)]
    descriptions = systems.descriptions()
    rows = [
        (r, descriptions.get(r.analysis.system), _choices(r) != _choices(results[0]))
        for r in results
    ]
    return render(
        request,
        "results/systems.html",
        {"film": movie, "form": form, "rows": rows, "comparison": movie.job("comparison")},
    )


def _choices(result: Result) -> list[object]:
    return [
        result.settings.get(key) for key in ("original", "include", "exclude", "excluded_spans")
    ]
