"""Running other systems on a film, and training one on the user's films."""

import numpy as np
from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.views.decorators.http import require_safe

from analysis import library, systems, tasks
from analysis.forms.systems import AdaptationForm, SystemForm
from analysis.models import Adaptation, Analysis, Movie, Result
from analysis.models.jobs import State
from analysis.views.shortcuts import form_page
from ml.scoring.confusion import Confusion
from ml.systems import SYSTEMS

_ADAPTATIONS = Adaptation.objects.defer("weights")


@require_safe
def index(request: HttpRequest) -> HttpResponse:
    context = {"shipped": SYSTEMS.values(), "adaptations": _ADAPTATIONS.all()}
    return render(request, "systems/index.html", context)


@form_page
def film(request: HttpRequest, pk: int) -> HttpResponse:
    movie = get_object_or_404(Movie.objects.select_related("result__analysis"), pk=pk)
    own = movie.result and movie.result.analysis.system
    other = next(name for name in SYSTEMS if name != own)
    form = SystemForm(request.POST or None, initial={"system": other}, label_suffix="")
    if form.is_valid():
        compares = "replace" not in request.POST
        if not library.start_analysis(movie, form.cleaned_data["system"], compares):
            messages.warning(request, f"Nothing was started. {library.WHY_NOT_STARTED}")
        return redirect("film-systems", pk)
    results = [*filter(None, [movie.result]), *systems.other_results(movie)]
    descriptions = systems.descriptions()
    rows = [
        (r, descriptions.get(r.analysis.system), _choices(r) != _choices(results[0]))
        for r in results
    ]
    return render(request, "systems/film.html", {"film": movie, "form": form, "rows": rows})


def _choices(result: Result) -> list[object]:
    return [
        result.settings.get(key) for key in ("original", "include", "exclude", "excluded_spans")
    ]


@form_page
def new(request: HttpRequest) -> HttpResponse:
    form = AdaptationForm(request.POST or None)
    if not form.is_valid():
        return render(request, "systems/new.html", {"form": form})
    started = form.save()
    transaction.on_commit(tasks.work.delay, robust=True)
    return redirect(started)


@form_page
def adaptation(request: HttpRequest, pk: int) -> HttpResponse:
    own = get_object_or_404(_ADAPTATIONS, pk=pk)
    is_used = Analysis.objects.filter(system=own.name).exists()
    if request.POST.get("action") == "accept":
        undecided = Adaptation.objects.filter(pk=pk, state=State.DONE, accepted=None)
        undecided.update(accepted=timezone.now())
        return redirect(own)
    if request.POST.get("action") == "discard" and not is_used:
        own.delete()
        return redirect("systems")
    films = [
        (title, Confusion(np.array(before)), Confusion(np.array(after)))
        for title, before, after in own.held_out
    ]
    before, after = (sum((film[when] for film in films), Confusion()) for when in (1, 2))
    context = {
        "adaptation": own,
        "is_used": is_used,
        "rows": [*films, ("Together", before, after)] if len(films) > 1 else films,
        "has_gender": before.identification_error is not None,
    }
    return render(request, "systems/adaptation.html", context)
