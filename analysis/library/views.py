"""The list of films, and what can be done to several at once."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import F
from django.db.models.functions import Lower
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from analysis.dashboards.selection import Selection
from analysis.films.flags import flags_of, with_flags
from analysis.films.removal import delete_film, remove_media
from analysis.library.forms import BulkForm
from analysis.models import Analysis, AnnotationSet, Collection, Movie, Series
from analysis.pages.access import MANAGER, VIEWER, allow
from analysis.results.jobs import WHY_NOT_STARTED, start_analysis

FILMS_PER_PAGE = 50
ORDERS = {
    "added": ("Newest first", F("pk").desc()),
    "title": ("Title", Lower("title").asc()),
    "year": ("Year", F("year").asc(nulls_last=True)),
    "highest": ("Highest share", F("figures__female_share").desc(nulls_last=True)),
    "lowest": ("Lowest share", F("figures__female_share").asc(nulls_last=True)),
}


@allow(get=VIEWER)
def library(request: HttpRequest) -> HttpResponse:
    selection = Selection(request.GET)
    sort = sort if (sort := request.GET.get("sort", "")) in ORDERS else "added"
    ids = selection.films.order_by(ORDERS[sort][1], "pk").values_list("pk", flat=True)
    page = Paginator(ids, FILMS_PER_PAGE).get_page(request.GET.get("page"))
    shown = with_flags(
        Movie.objects.select_related("figures", "result").prefetch_related("genres", "jobs")
    )
    by_id = shown.in_bulk(list(page))
    films = [(by_id[pk], flags_of(by_id[pk])) for pk in page if pk in by_id]
    context = {
        "selection": selection,
        "page": page,
        "films": films,
        "is_empty": not (films or Movie.objects.exists()),
        "busy": any(film.result_job and film.result_job.is_active for film, _ in films),
        "sort": sort,
        "orders": [(key, name) for key, (name, _) in ORDERS.items()],
        "bulk": BulkForm(),
    }
    return render(request, "library/library.html", context)


@allow(post=MANAGER)
def bulk(request: HttpRequest) -> HttpResponse:
    form = BulkForm(request.POST)
    if not form.is_valid():
        messages.error(request, str(next(iter(form.errors.values()))[0]))
        return redirect("library")
    films, action, name = (form.cleaned_data[key] for key in ("chosen", "action", "name"))
    if action == "compare":
        return redirect(
            f"{reverse('dashboard-groups')}?by=film&films={','.join(str(f.pk) for f in films)}"
        )
    if action in ("delete", "remove_media") and "confirmed" not in request.POST:
        context = {
            "films": films,
            "action": action,
            "uploads": [film for film in films if film.owns_file],
            "analysis_count": Analysis.objects.filter(movie__in=films).count(),
            "set_count": AnnotationSet.objects.filter(movie__in=films).count(),
        }
        return render(request, "library/delete.html", context)
    if action == "collect":
        Collection.named(name).movies.add(*films)
    elif action == "uncollect":
        for collection in Collection.objects.filter(name__iexact=name):
            collection.movies.remove(*films)
    elif action == "series":
        films.update(series=Series.named(name) if name else None)
    elif action in ("remove_media", "delete"):
        for film in films:
            (delete_film if action == "delete" else remove_media)(film)
    else:
        system = "" if action == "analyse" else form.cleaned_data["system"]
        started = [start_analysis(f, system, action == "run_beside") for f in films]
        if not all(started):
            text = f"Started {sum(started)} of {len(started)}. {WHY_NOT_STARTED}"
            messages.warning(request, text)
        return redirect("queue")
    messages.info(request, f"Done: {BulkForm.ACTIONS[action].rstrip('…').lower()}.")
    return redirect("library")
