from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_safe

from analysis.aggregates.board import Board
from analysis.aggregates.reports import film_report, selection_report
from analysis.models import Movie
from analysis.views.shortcuts import as_download


@require_safe
def film(request: HttpRequest, pk: int) -> HttpResponse:
    movie = get_object_or_404(Movie, pk=pk, result__isnull=False)
    return as_download(HttpResponse(film_report(pk)), f"{movie}.html")


@require_safe
def selection(request: HttpRequest) -> HttpResponse:
    return as_download(
        HttpResponse(selection_report(Board(request.GET))), "MediaGender report.html"
    )
