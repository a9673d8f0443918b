"""One film's page, and what can be done from it."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe
from django_htmx.http import HttpResponseClientRefresh

from analysis import library
from analysis.aggregates.flags import flags_of, with_flags
from analysis.charts import film as charts
from analysis.forms.films import ExcludeForm, FilmForm, FusionForm
from analysis.forms.labels import CorrectionForm
from analysis.labelling import Review
from analysis.models import Movie
from analysis.views.shortcuts import form_page
from ml.errors import InputError
from ml.fusion.settings import Method
from ml.timeline import without


@require_safe
def film(request: HttpRequest, pk: int) -> HttpResponse:
    movie = get_object_or_404(with_flags(Movie.objects.select_related("result__analysis")), pk=pk)
    context: dict[str, object] = {"film": movie, "flags": flags_of(movie)}
    if result := movie.result:
        segments = result.predictions.segments()
        verdicts = list(result.verdicts.select_related("track"))
        review = Review.of(movie, segments)
        context |= {
            "result": result,
            "method": Method(result.settings["method"]).description,
            "review": review,
            "correction_form": CorrectionForm(),
            "timeline": charts.timeline(
                without(segments, result.settings["excluded_spans"]),
                result.duration,
                review.corrections if review else (),
            ),
            "channels": [(v, charts.strip(v.segments(), result.duration)) for v in verdicts],
            "used_count": sum(verdict.used for verdict in verdicts),
        }
    return render(request, "films/film.html", context)


@require_safe
def status(request: HttpRequest, pk: int) -> HttpResponse:
    movie = Movie.objects.filter(pk=pk).first()
    if movie is None or not movie.active_analysis:
        return HttpResponseClientRefresh()
    return render(request, "films/_progress.html", {"job": movie.active_analysis})


@form_page
def edit(request: HttpRequest, pk: int) -> HttpResponse:
    movie = get_object_or_404(Movie, pk=pk)
    form = FilmForm(request.POST or None, instance=movie, label_suffix="")
    if form.is_valid():
        return redirect(form.save())
    return render(request, "films/edit.html", {"film": movie, "form": form})


@form_page
def tracks(request: HttpRequest, pk: int) -> HttpResponse:
    return _fuse_again(request, pk, FusionForm, "films/tracks.html")


@form_page
def exclude(request: HttpRequest, pk: int) -> HttpResponse:
    return _fuse_again(request, pk, ExcludeForm, "films/exclude.html")


def _fuse_again(
    request: HttpRequest, pk: int, kind: type[FusionForm | ExcludeForm], template: str
) -> HttpResponse:
    movie = get_object_or_404(Movie, pk=pk, result__isnull=False)
    form = kind(movie, request.POST or None)
    if form.is_valid():
        try:
            library.change_fusion(movie, form.settings())
        except InputError as error:
            form.add_error(None, str(error))
        else:
            return redirect(movie)
    return render(request, template, {"film": movie, "form": form})


@require_POST
def analyse(request: HttpRequest, pk: int) -> HttpResponse:
    movie = get_object_or_404(Movie, pk=pk)
    if "retry" in request.POST and movie.latest_analysis:
        library.retry(movie.latest_analysis)
    else:
        library.start_analysis(movie)
    return redirect(movie)


@require_POST
def cancel(request: HttpRequest, pk: int) -> HttpResponse:
    movie = get_object_or_404(Movie, pk=pk)
    library.cancel_analysis(movie)
    return redirect(movie)
