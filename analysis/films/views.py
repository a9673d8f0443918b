from django.http import (
    HttpRequest,
    HttpResponse,
)
from django.shortcuts import get_object_or_404, redirect, render

from analysis.films.forms import FilmForm
from analysis.models import Movie
from analysis.pages.access import MANAGER, allow


@allow(get=MANAGER, post=MANAGER)
def edit(request: HttpRequest, pk: int) -> HttpResponse:
    movie = get_object_or_404(Movie, pk=pk)
    form = FilmForm(request.POST or None, instance=movie, label_suffix="")
    if form.is_valid():
        return redirect(form.save())
    return render(request, "films/edit.html", {"film": movie, "form": form})
