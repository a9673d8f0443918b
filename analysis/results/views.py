"""One film's page, and what can be done from it."""

from dataclasses import replace
from pathlib import PurePath

from django.contrib import messages
from django.http import (
    HttpRequest,
    HttpResponse,
)
from django.shortcuts import get_object_or_404, redirect, render
from django_htmx.http import HttpResponseClientRefresh

from analysis.films.flags import flags_of, with_flags
from analysis.models import Movie
from analysis.pages.access import ANNOTATOR, MANAGER, VIEWER, allow
from analysis.pages.shortcuts import download_segments, signed_in
from analysis.results import charts, corrections
from analysis.results.corrections import Review
from analysis.results.forms import CorrectionForm, ExcludeForm, FusionForm
from analysis.results.jobs import ANALYSIS, change_fusion, start_analysis
from analysis.spotchecks.listening import checked_film
from ml.errors import InputError
from ml.fusion.settings import FusionSettings, Method


@allow(get=VIEWER)
def film(request: HttpRequest, pk: int) -> HttpResponse:
    movie = get_object_or_404(with_flags(Movie.objects.select_related("result__analysis")), pk=pk)
    context: dict[str, object] = {"film": movie, "flags": flags_of(movie)}
    if result := movie.result:
        found = result.predictions.segments()
        verdicts = list(result.verdicts.select_related("track"))
        review = Review.of(result, found)
        context |= {
            "result": result,
            "checked": checked_film(movie.pk),
            "method": Method(result.settings["method"]).description,
            "review": review,
            "correction_form": CorrectionForm(),
            "timeline": charts.timeline(
                result.counted(found),
                result.duration,
                review.corrections if review else (),
            ),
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
    return render(request, "jobs/_progress.html", {"job": job})


@allow(get=MANAGER, post=MANAGER)
def tracks(request: HttpRequest, pk: int) -> HttpResponse:
    return _fuse_again(request, pk, FusionForm, "results/tracks.html")


@allow(get=MANAGER, post=MANAGER)
def exclude(request: HttpRequest, pk: int) -> HttpResponse:
    return _fuse_again(request, pk, ExcludeForm, "results/exclude.html")


def _fuse_again(
    request: HttpRequest, pk: int, kind: type[FusionForm | ExcludeForm], template: str
) -> HttpResponse:
    movie = get_object_or_404(Movie, pk=pk, result__isnull=False)
    form = kind(movie, request.POST or None)
    if form.is_valid():
        try:
            change_fusion(movie, form.settings())
        except InputError as error:
            form.add_error(None, str(error))
        else:
            return redirect(movie)
    return render(request, template, {"film": movie, "form": form})


@allow(post=MANAGER)
def analyse(request: HttpRequest, pk: int) -> HttpResponse:
    movie = get_object_or_404(Movie, pk=pk)
    if not start_analysis(movie) and not movie.file:
        messages.error(request, "This film has no media. Add its file again to analyse it.")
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
    movie = get_object_or_404(Movie, pk=pk, result__isnull=False)
    assert movie.result
    return download_segments(
        movie.result.counted_speech(), PurePath(movie.file_name).stem, extension
    )


@allow(post=ANNOTATOR)
def correct(request: HttpRequest, pk: int) -> HttpResponse:
    movie = get_object_or_404(Movie, pk=pk, result__isnull=False)
    form = CorrectionForm(request.POST)
    if not form.is_valid():
        messages.error(request, " ".join(str(e) for errors in form.errors.values() for e in errors))
        return redirect(movie)
    start, end = form.cleaned_data["start"], form.cleaned_data["end"]
    if movie.result and end > movie.result.duration + 0.1:
        messages.error(request, "The correction ends after the film does.")
        return redirect(movie)
    corrections.correct(movie, (start, end), form.cleaned_data["label"], signed_in(request))
    return redirect(f"{movie.get_absolute_url()}#t={start}")


@allow(get=VIEWER)
def limits(request: HttpRequest) -> HttpResponse:
    return render(request, "limits.html")
