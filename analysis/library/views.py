"""The list of films."""

from django.core.paginator import Paginator
from django.db.models import F
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext_lazy

from analysis.dashboards.selection import Selection
from analysis.films.flags import Flag, flags_in_full, with_flags
from analysis.library import updates
from analysis.library.forms import BulkForm
from analysis.models import Movie
from analysis.models.fields import InCodeOrder
from analysis.pages.access import VIEWER, allow

FILMS_PER_PAGE = 50
ORDERS = {
    "added": (gettext_lazy("Newest first"), F("pk").desc()),
    "title": (gettext_lazy("Title"), InCodeOrder("title_key").asc()),
    "year": (gettext_lazy("Year"), F("year").asc(nulls_last=True)),
    "highest": (gettext_lazy("Highest share"), F("figures__female_share").desc(nulls_last=True)),
    "lowest": (gettext_lazy("Lowest share"), F("figures__female_share").asc(nulls_last=True)),
}


@allow(get=VIEWER)
def library(request: HttpRequest) -> HttpResponse:
    selection = Selection(request.GET)
    sort = sort if (sort := request.GET.get("sort", "")) in ORDERS else "added"
    ids = selection.films.order_by(ORDERS[sort][1], "pk").values_list("pk", flat=True)
    page = Paginator(ids, FILMS_PER_PAGE).get_page(request.GET.get("page"))
    films = rows_of(list(page))
    context = {
        "selection": selection,
        "page": page,
        "films": films,
        "is_empty": not (films or Movie.objects.exists()),
        "busy": any(film.result_job and film.result_job.is_active for film, _ in films),
        "sort": sort,
        "orders": [(key, name) for key, (name, _) in ORDERS.items()],
        "bulk": BulkForm(initial={"query": request.GET.urlencode()}),
        "ready": updates.can_update(updates.outdated()).count(),
        "has_changes": updates.has_changes(),
        "needs_repair": Movie.objects.filter(may_need_repair=True).exists(),
    }
    return render(request, "library/library.html", context)


def rows_of(ids: list[int]) -> list[tuple[Movie, list[Flag]]]:
    """Each film with its flags."""
    films = Movie.objects.select_related("figures", "result", "series")
    by_id = with_flags(films.prefetch_related("genres", "jobs")).in_bulk(ids)
    return [(by_id[pk], flags_in_full(by_id[pk])) for pk in ids if pk in by_id]
