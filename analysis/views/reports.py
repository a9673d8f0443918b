"""Reports: one HTML file that needs nothing else, and prints well."""

from collections import Counter

from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_safe

from analysis.aggregates import findings
from analysis.aggregates.board import Board
from analysis.aggregates.flags import flags_of, with_flags
from analysis.aggregates.table import THIN
from analysis.charts.film import strip
from analysis.models import Movie
from ml.fusion.settings import Method


@require_safe
def film(request: HttpRequest, pk: int) -> HttpResponse:
    films = Movie.objects.filter(pk=pk, result__isnull=False)
    movie = get_object_or_404(with_flags(films))
    assert movie.result
    context = {
        "film": movie,
        "result": movie.result,
        "flags": flags_of(movie),
        "strip": strip(movie.result.counted_speech(), movie.result.duration),
        "verdicts": movie.result.verdicts.select_related("track").defer("timeline"),
    }
    return _as_file(render(request, "reports/film.html", context | _methods(films)), str(movie))


@require_safe
def selection(request: HttpRequest) -> HttpResponse:
    board = Board(request.GET)
    table = board.table
    context = {"board": board, "table": table, "reasons": table.reasons(), "thin": THIN}
    if len(table):
        genres = board.split("genre")
        rows = table.films.order_by("title", "year").values_list(
            "pk", "title", "year", "result__female_share"
        )
        context |= _methods(Movie.objects.filter(pk__in=table.ids.tolist())) | {
            "summary": table.summary(),
            "trend": findings.trend(table, genres),
            "splits": [
                ("decade", board.marks("decade", board.split("decade"))),
                ("genre", board.marks("genre", genres)),
            ],
            "films": [(*row, table.left_out.get(pk, "")) for pk, *row in rows],
        }
    return _as_file(render(request, "reports/selection.html", context), "MediaGender report")


def _methods(films: QuerySet[Movie]) -> dict[str, object]:
    """For reports/_methods.html: how these very results were made."""
    runs, fusions, excluding = Counter[tuple[str, ...]](), Counter[tuple[str, float]](), 0
    for system, model, versions, settings in films.values_list(
        "result__analysis__system",
        "result__analysis__model_hash",
        "result__analysis__versions",
        "result__settings",
    ):
        runs[versions.get("mediagender", "?"), system, model[:12]] += 1
        fusions[Method(settings["method"]).description, settings["alpha"]] += 1
        excluding += bool(settings["excluded_spans"])
    fused = films.filter(result__verdicts__used=True).values_list("pk", flat=True)
    return {
        "runs": [(*run, count) for run, count in runs.items()],
        "fusions": [(*fusion, count) for fusion, count in fusions.items()],
        "fused_count": sum(channels > 1 for channels in Counter(fused).values()),
        "excluding": excluding,
    }


def _as_file(response: HttpResponse, name: str) -> HttpResponse:
    response["Content-Disposition"] = (
        content_disposition_header(True, " ".join(name.split()) + ".html") or ""
    )
    return response
