from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from analysis.library import add_sample
from analysis.models import Movie, Upload
from analysis.views.shortcuts import signed_in

FILMS_PER_PAGE = 50


@require_safe
def library(request: HttpRequest) -> HttpResponse:
    search = request.GET.get("q", "").replace("\0", "").strip()
    films = Movie.objects.filter(title__icontains=search).order_by("-pk")
    films = films.select_related("result").prefetch_related("genres", "analyses")
    page = Paginator(films, FILMS_PER_PAGE).get_page(request.GET.get("page"))
    busy = any(film.active_analysis for film in page)
    return render(request, "films/library.html", {"page": page, "search": search, "busy": busy})


@require_safe
def add(request: HttpRequest) -> HttpResponse:
    unfinished = Upload.objects.filter(user=signed_in(request), movie=None).order_by("-touched")
    return render(request, "films/add.html", {"unfinished": unfinished})


@require_POST
def sample(request: HttpRequest) -> HttpResponse:
    return redirect(add_sample(signed_in(request)))


@require_safe
def limits(request: HttpRequest) -> HttpResponse:
    return render(request, "limits.html")
