"""The systems that ship, and training one on the user's films."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone

from analysis.models import Analysis, Job, TrainedSystem
from analysis.models.training import HeldOut
from analysis.pages.access import MANAGER, VIEWER, allow
from analysis.pages.shortcuts import ask_first
from analysis.training.forms import TrainingForm
from analysis.training.jobs import start_training
from ml.scoring.confusion import Confusion
from ml.systems import SYSTEMS

_TRAINED = TrainedSystem.objects.defer("weights").select_related("job")


@allow(get=VIEWER)
def index(request: HttpRequest) -> HttpResponse:
    context = {"shipped": SYSTEMS.values(), "trained": _TRAINED.all()}
    return render(request, "training/index.html", context)


@allow(get=MANAGER, post=MANAGER)
def new(request: HttpRequest) -> HttpResponse:
    form = TrainingForm(request.POST or None)
    if not form.is_valid():
        return render(request, "training/new.html", {"form": form})
    start_training(form.instance)
    return redirect(form.instance)


@allow(get=VIEWER, post=MANAGER)
def trained_system(request: HttpRequest, pk: int) -> HttpResponse:
    own = get_object_or_404(_TRAINED, pk=pk)
    is_used = (
        Analysis.objects.filter(system=own.name).exists()
        or Job.objects.active().filter(arguments__system=own.name).exists()
    )
    if request.POST.get("action") == "accept":
        undecided = TrainedSystem.objects.filter(pk=pk, accepted=None).exclude(model_hash="")
        undecided.update(accepted=timezone.now())
        return redirect(own)
    if request.POST.get("action") == "discard" and not is_used:
        detail = "What it has learnt and its scores are deleted. The films and labels stay."
        if question := ask_first(request, f"Discard the system {own}?", detail, "Discard"):
            return question
        Job.objects.filter(pk=own.job_id or 0).delete()
        own.delete()
        return redirect("systems")
    films = own.held_out
    before = sum((film.before for film in films), Confusion())
    after = sum((film.after for film in films), Confusion())
    context = {
        "system": own,
        "is_used": is_used,
        "rows": [*films, HeldOut("Together", before, after)] if len(films) > 1 else films,
        "has_gender": before.identification_error is not None,
    }
    return render(request, "training/trained_system.html", context)
