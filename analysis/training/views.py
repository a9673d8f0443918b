"""The systems that ship, and training one on the user's films."""

from collections.abc import Sequence
from typing import NamedTuple

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import gettext

from analysis.models import Analysis, Job, TrainedSystem
from analysis.models.training import HeldOut
from analysis.pages.access import MANAGER, VIEWER, allow
from analysis.pages.shortcuts import ask_first
from analysis.training.forms import TrainingForm
from analysis.training.jobs import start_training
from ml.scoring.pooling import FilmScore, Pool
from ml.scoring.scorecard import MEASURES, Measure
from ml.systems import SYSTEMS

_MEASURES = [
    MEASURES[key]
    for key in (
        "identification_error",
        "share_error",
        "miss_rate",
        "false_alarm_rate",
        "gender_uwa",
    )
]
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
        detail = gettext(
            "What it has learnt and its scores are deleted. The films and labels stay."
        )
        if question := ask_first(
            request,
            gettext("Discard the system {own}?").format(own=own),
            detail,
            gettext("Discard"),
        ):
            return question
        Job.objects.filter(pk=own.job_id or 0).delete()
        own.delete()
        return redirect("systems")
    rows = [_scores(film.title, film.labels, [film]) for film in own.held_out]
    if len(rows) > 1:
        rows.append(_scores(gettext("Together"), "", own.held_out))
    shown = [m for m in _MEASURES if rows and rows[-1].cells[m][0] is not None]
    context = {
        "system": own,
        "is_used": is_used,
        "measures": shown,
        "rows": [(row, [row.cells[measure] for measure in shown]) for row in rows],
    }
    return render(request, "training/trained_system.html", context)


class _Scores(NamedTuple):
    title: str
    labels: str
    cells: dict[Measure, list[float | None]]  # before and after


def _scores(title: str, labels: str, films: Sequence[HeldOut]) -> _Scores:
    before = Pool([FilmScore(film.before, film.has_model_times) for film in films])
    after = Pool([FilmScore(film.after, film.has_model_times) for film in films])
    return _Scores(title, labels, {m: [before.read(m), after.read(m)] for m in _MEASURES})
