"""A series' page: its total, each season's and each episode's."""

from collections import defaultdict

import numpy as np
from django.core.paginator import Paginator
from django.db.models import F
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from analysis.dashboards.selection import Selection
from analysis.library.views import FILMS_PER_PAGE, rows_of
from analysis.models import Series
from analysis.pages.access import VIEWER, allow


@allow(get=VIEWER)
def series(request: HttpRequest, pk: int) -> HttpResponse:
    own, everything = get_object_or_404(Series, pk=pk), Selection()
    selection = everything.within(everything.variables["series"], own.name)
    order = F("season").asc(nulls_last=True), F("episode").asc(nulls_last=True), "pk"
    seasons = dict(own.episodes.order_by(*order).values_list("pk", "season"))
    table, counted = selection.table, defaultdict(list)
    for position, film_id in zip(table.members, table.ids, strict=True):
        counted[seasons.get(film_id)].append(position)
    page = Paginator(list(seasons), FILMS_PER_PAGE).get_page(request.GET.get("page"))
    context = {
        "series": own,
        "selection": selection,
        "total": table.summary(table.members),
        "seasons": [
            (number, table.summary(np.array(counted[number])))
            for number in dict.fromkeys(seasons.values())
            if number in counted
        ],
        "page": page,
        "films": rows_of(list(page)),
    }
    return render(request, "library/series.html", context)
