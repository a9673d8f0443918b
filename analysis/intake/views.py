import uuid
from dataclasses import asdict

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from analysis.intake.adding import add_sample
from analysis.intake.forms import IntakeForm
from analysis.intake.jobs import INTAKE
from analysis.models import Job, Upload
from analysis.models.jobs import State
from analysis.pages.access import MANAGER, allow
from analysis.pages.shortcuts import signed_in


@allow(get=MANAGER, post=MANAGER)
def intake(request: HttpRequest) -> HttpResponse:
    """A dry run first, whose report offers the real one."""
    form = IntakeForm(request.POST or None, request.FILES or None)
    if not form.is_valid():
        return render(request, "intake/intake.html", {"form": form})
    folder, sheet = form.cleaned_data["folder"], form.cleaned_data["sheet"]
    job = INTAKE.start(
        f"intake {uuid.uuid4()}",
        folder or sheet.name,
        folder=folder,
        rows=[asdict(row) for row in form.rows],
        user_id=signed_in(request).pk,
        confirmed=False,
    )
    return redirect(job or "queue")


@allow(get=MANAGER, post=MANAGER)
def report(request: HttpRequest, pk: int) -> HttpResponse:
    job = get_object_or_404(Job, pk=pk, kind=INTAKE.name, state=State.DONE)
    if request.method != "POST":
        return render(request, "intake/report.html", {"job": job, **job.outcome})
    # A dry run leads to one real run, however often its button is pressed.
    real = Job.objects.filter(subject=f"intake after {pk}")
    if not real.exists():
        INTAKE.start(f"intake after {pk}", job.title, **job.arguments | {"confirmed": True})
    return redirect(real.get())


@allow(get=MANAGER)
def add(request: HttpRequest) -> HttpResponse:
    unfinished = Upload.objects.filter(user=signed_in(request), movie=None).order_by("-touched")
    return render(request, "intake/add.html", {"unfinished": unfinished})


@allow(post=MANAGER)
def sample(request: HttpRequest) -> HttpResponse:
    return redirect(add_sample(signed_in(request)))
