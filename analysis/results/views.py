"""One film's page, and what can be done from it."""

from dataclasses import replace
from pathlib import PurePath

from django.contrib import messages
from django.http import (
    HttpRequest,
    HttpResponse,
)
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext
from django_htmx.http import HttpResponseClientRefresh

from analysis.films.flags import flags_in_full, with_flags
from analysis.models import Movie
from analysis.pages.access import ANNOTATOR, MANAGER, VIEWER, allow
from analysis.pages.known_errors import KNOWN_ERRORS
from analysis.pages.shortcuts import download_segments, signed_in
from analysis.results import charts, corrections
from analysis.results.figures import ReviewedFilm, speech_of
from analysis.results.forms import CorrectionForm, ExcludeForm, FusionForm
from analysis.results.jobs import ANALYSIS, change_fusion, start_analysis
from analysis.results.shortcuts import analysed_film
from analysis.spotchecks.listening import checked_film
from ml.errors import InputError
from ml.formats.writers import AUTOMATIC_FORMATS, FORMATS
from ml.fusion.settings import FusionSettings, Method


@allow(get=VIEWER)
def film(request: HttpRequest, pk: int) -> HttpResponse:
    return _film_page(request, pk)


def _film_page(
    request: HttpRequest, pk: int, refused: CorrectionForm | None = None
) -> HttpResponse:
    films = Movie.objects.select_related("result__analysis", "figures")
    movie = get_object_or_404(with_flags(films), pk=pk)
    context: dict[str, object] = {"film": movie, "flags": flags_in_full(movie)}
    if result := movie.result:
        verdicts = list(result.verdicts.select_related("track"))
        reviewed = ReviewedFilm(movie)
        context |= {
            "result": result,
            "checked": checked_film(movie.pk),
            "figures": movie.figures,
            "method": Method(result.settings["method"]).description,
            "unused_corrections": len(reviewed.corrections) - len(reviewed.applied),
            "correction_form": refused or CorrectionForm(movie),
            "exclude_form": ExcludeForm(movie),
            "timeline": charts.timeline(reviewed),
            "channels": [(v, charts.strip(v.timeline, result.duration)) for v in verdicts],
            "used_count": sum(verdict.used for verdict in verdicts),
        }
    return render(request, "results/film.html", context)


@allow(get=VIEWER)
def status(request: HttpRequest, pk: int) -> HttpResponse:
    movie = Movie.objects.filter(pk=pk).first()
    job = movie.result_job if movie else None
    if not job or not job.is_active:
        return HttpResponseClientRefresh()
    return render(request, "jobs/_job.html#progress", {"job": job})


@allow(get=MANAGER, post=MANAGER)
def tracks(request: HttpRequest, pk: int) -> HttpResponse:
    return _fuse_again(request, pk, FusionForm, "results/tracks.html")


@allow(get=MANAGER, post=MANAGER)
def exclude(request: HttpRequest, pk: int) -> HttpResponse:
    return _fuse_again(request, pk, ExcludeForm, "results/exclude.html")


def _fuse_again(
    request: HttpRequest, pk: int, kind: type[FusionForm | ExcludeForm], template: str
) -> HttpResponse:
    movie = analysed_film(pk)
    form = kind(movie, request.POST or None)
    if form.is_valid():
        try:
            if not change_fusion(movie, form.settings()):
                messages.info(
                    request, gettext("Nothing was changed, so the result stays as it is.")
                )
        except InputError as error:
            form.add_error(None, str(error))
        else:
            return redirect(movie)
    return render(request, template, {"film": movie, "form": form})


@allow(post=MANAGER)
def analyse(request: HttpRequest, pk: int) -> HttpResponse:
    movie = get_object_or_404(Movie, pk=pk)
    if not start_analysis(movie) and not movie.file:
        messages.error(
            request, gettext("This film has no media. Add its file again to analyse it.")
        )
    return redirect(movie)


@allow(post=MANAGER)
def every_channel(request: HttpRequest, pk: int) -> HttpResponse:
    movie = get_object_or_404(Movie, pk=pk)
    try:
        current = FusionSettings.from_dict(movie.fusion_settings)
        change_fusion(movie, replace(current, every_channel=True))
    except InputError as error:
        messages.error(request, str(error))
    return redirect(movie)


@allow(post=MANAGER)
def cancel(request: HttpRequest, pk: int) -> HttpResponse:
    movie = get_object_or_404(Movie, pk=pk)
    movie.jobs.filter(kind=ANALYSIS.name).cancel()
    return redirect(movie)


@allow(get=VIEWER)
def segments(request: HttpRequest, pk: int, extension: str) -> HttpResponse:
    movie = analysed_film(pk)
    reviewed = "reviewed" in request.GET
    name = PurePath(movie.file_name).stem + "-reviewed" * reviewed
    formats = FORMATS if reviewed else AUTOMATIC_FORMATS
    return download_segments(speech_of(movie, reviewed), name, extension, formats)


@allow(post=ANNOTATOR)
def correct(request: HttpRequest, pk: int) -> HttpResponse:
    movie = analysed_film(pk)
    form = CorrectionForm(movie, request.POST)
    if not form.is_valid():
        return _film_page(request, pk, form)
    given = form.cleaned_data
    span = given["start"], min(given["end"], given["result"].duration)
    corrections.save(given["result"], signed_in(request), [corrections.fix(span, given["label"])])
    return redirect(f"{movie.get_absolute_url()}#t={span[0]}")


@allow(get=VIEWER)
def limits(request: HttpRequest) -> HttpResponse:
    return render(request, "limits.html", {"known_errors": KNOWN_ERRORS})
