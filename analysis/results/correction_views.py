"""The list of a film's corrections, and taking them back."""

from itertools import groupby
from operator import attrgetter

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext

from analysis.pages.access import ANNOTATOR, VIEWER, allow
from analysis.pages.shortcuts import go_back
from analysis.results import corrections
from analysis.results.figures import ReviewedFilm
from analysis.results.shortcuts import analysed_film


@allow(get=VIEWER)
def index(request: HttpRequest, pk: int) -> HttpResponse:
    movie = analysed_film(pk)
    film = ReviewedFilm(movie)
    newest_first = movie.corrections.select_related("user", "track").order_by("-pk")
    steps = [
        [(correction, corrections.why_not_applied(correction, film)) for correction in step]
        for _, step in groupby(newest_first, attrgetter("created"))
    ]
    other_sounds = {
        (correction.file_hash, str(correction.track.sources)): correction
        for correction in film.corrections
        if not correction.is_of(film.result)
    }
    context = {"film": movie, "steps": steps, "other_sounds": other_sounds.values()}
    return render(request, "results/corrections.html", context)


@allow(post=ANNOTATOR)
def remove(request: HttpRequest, pk: int, correction: int) -> HttpResponse:
    if removed := corrections.remove(analysed_film(pk), correction):
        messages.success(
            request,
            gettext("Taken back: {corrections}.").format(corrections="; ".join(map(str, removed))),
        )
    else:
        messages.warning(request, gettext("That correction had been taken back already."))
    return go_back(request, "film-corrections", pk)


@allow(post=ANNOTATOR)
def reuse(request: HttpRequest, pk: int, correction: int) -> HttpResponse:
    movie = analysed_film(pk)
    corrections.use_on_this_sound(movie, get_object_or_404(movie.corrections, pk=correction))
    return redirect("film-corrections", pk)
