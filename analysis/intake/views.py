from dataclasses import asdict

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext

from analysis.films.flags import flags_of, with_flags
from analysis.intake.adding import add_sample
from analysis.intake.forms import IntakeForm
from analysis.intake.jobs import job_of, start_adding, start_preview
from analysis.intake.preview import Preview
from analysis.models import Intake, Movie, Upload
from analysis.models.jobs import State
from analysis.pages.access import MANAGER, allow
from analysis.pages.shortcuts import ask_first, names_in_words, signed_in
from ml.formats.film_columns import READINGS


@allow(get=MANAGER, post=MANAGER)
def intake(request: HttpRequest) -> HttpResponse:
    form = IntakeForm(signed_in(request), request.POST or None, request.FILES or None)
    if not form.is_valid():
        return render(request, "intake/intake.html", {"form": form})
    start_preview(begun := form.save())
    return redirect(begun)


@allow(get=MANAGER, post=MANAGER)
def report(request: HttpRequest, pk: int) -> HttpResponse:
    """The preview, where choices are made, and afterwards what was done."""
    own = get_object_or_404(Intake.objects.defer("sheet"), pk=pk)
    job, preview = job_of(own), Preview(own, request.GET.get("page"))
    if request.method != "POST":
        context = {"intake": own, "preview": preview, "readings": READINGS}
        is_unfinished = job and job.state != State.DONE
        return render(request, "intake/report.html", context | {"job": is_unfinished and job})
    if own.is_done or (job and job.is_active and job.arguments["is_confirmed"]):
        messages.info(request, gettext("This was added already, so nothing was done again."))
    elif (job and job.is_active) or request.POST.get("seen") != preview.mark:
        messages.warning(
            request, gettext("The preview has changed since you opened it. Check it again.")
        )
    else:
        return _act_on(request, own, preview)
    return redirect(own)


def _act_on(request: HttpRequest, own: Intake, preview: Preview) -> HttpResponse:
    before, choices = preview.choices, preview.choices_in(request.POST)
    is_adding = "add" in request.POST
    if is_adding and (choices.readings, choices.version_of) != (before.readings, before.version_of):
        messages.info(
            request, gettext("The spreadsheet is now read in another way. Check the preview again.")
        )
        is_adding = False
    if is_adding and (doomed := list(Movie.objects.filter(pk__in=choices.remove_films))):
        detail = gettext("This deletes {films}, with all figures, subtitles and labels.").format(
            films=names_in_words(doomed)
        )
        if question := ask_first(
            request, gettext("Delete the missing films?"), detail, gettext("Delete and add")
        ):
            return question
    own.choices = asdict(choices)
    own.save(update_fields=["choices"])
    if is_adding and start_adding(own):
        return redirect(own)
    if is_adding:
        messages.warning(
            request, gettext("Another folder or spreadsheet is being added. Try again afterwards.")
        )
    page = str(request.POST.get("page", ""))
    if choices != before or not page:
        start_preview(own)
    return redirect(f"{own.get_absolute_url()}?page={page}" if page.isdecimal() else own)


@allow(get=MANAGER)
def add(request: HttpRequest) -> HttpResponse:
    unfinished = Upload.objects.filter(user=signed_in(request), movie=None).order_by("-touched")
    return render(request, "intake/add.html", {"unfinished": unfinished})


@allow(get=MANAGER)
def outcome(request: HttpRequest, pk: int) -> HttpResponse:
    """How an upload ended, which its row asks for until the analysis is over."""
    film = with_flags(Movie.objects.select_related("figures")).filter(pk=pk).first()
    context = {"film": film, "flags": flags_of(film), "job": film.result_job} if film else {}
    return render(request, "intake/_outcome.html", context)


@allow(post=MANAGER)
def sample(request: HttpRequest) -> HttpResponse:
    return redirect(add_sample(signed_in(request)))
