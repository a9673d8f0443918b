"""The keyboard workbench. workbench.js does the work and saves each key through `rows`."""

import json

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, render

from analysis.labels import editing
from analysis.labels.editing import ConflictError
from analysis.models import AnnotationSet
from analysis.models.labels import AnnotationRow
from analysis.pages.access import ANNOTATOR, allow
from analysis.pages.shortcuts import signed_in


@allow(get=ANNOTATOR)
def workbench(request: HttpRequest, pk: int) -> HttpResponse:
    labels = get_object_or_404(AnnotationSet.objects.select_related("movie__result"), pk=pk)
    context = {
        "film": labels.movie,
        "labels": labels,
        "rows": editing.rows_of(labels.annotations.all()),
    }
    return render(request, "labels/workbench.html", context)


@allow(get=ANNOTATOR, post=ANNOTATOR)
def rows(request: HttpRequest, pk: int) -> HttpResponse:
    """POST swaps rows. GET gives the predictions, which stay out of the page until asked for."""
    labels = get_object_or_404(AnnotationSet, pk=pk)
    if request.method != "POST":
        return JsonResponse(
            {"predictions": [AnnotationRow.of(s) for s in labels.movie.found_speech()]}
        )
    try:
        change = json.loads(request.body)
        before, after = (
            [AnnotationRow.parse(row) for row in change[side]] for side in ("before", "after")
        )
    except KeyError, TypeError, ValueError:
        return JsonResponse({"error": "That change makes no sense, and was not saved."}, status=400)
    # A row that is drawn out past the set's span takes the span along, or it would not be scored.
    new_edges = {time for row in after for time in row[:2]} - {
        time for row in before for time in row[:2]
    }
    span = min([labels.span_start, *new_edges]), max([labels.span_end, *new_edges])
    try:
        editing.swap(
            labels, before, after, signed_in(request), span=None if span == labels.span else span
        )
    except ConflictError as error:
        current = editing.rows_of(labels.annotations.all())
        return JsonResponse({"error": str(error), "rows": current}, status=409)
    return JsonResponse({})
