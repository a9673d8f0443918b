"""The keyboard workbench. workbench.js does the work and saves each key through `rows`."""

import json

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_safe

from analysis import editing
from analysis.editing import ConflictError, Row
from analysis.labelling import found_speech
from analysis.models import AnnotationSet
from analysis.views.shortcuts import form_page, signed_in


@require_safe
def workbench(request: HttpRequest, pk: int) -> HttpResponse:
    labels = get_object_or_404(AnnotationSet.objects.select_related("movie__result"), pk=pk)
    context = {
        "film": labels.movie,
        "labels": labels,
        "rows": editing.rows_of(labels.annotations.all()),
    }
    return render(request, "labels/workbench.html", context)


@form_page
def rows(request: HttpRequest, pk: int) -> HttpResponse:
    """POST swaps rows. GET gives the predictions, which stay out of the page until asked for."""
    labels = get_object_or_404(AnnotationSet, pk=pk)
    if request.method != "POST":
        return JsonResponse({"predictions": [Row.of(s) for s in found_speech(labels.movie)]})
    try:
        change = json.loads(request.body)
        before, after = ([Row.parse(row) for row in change[side]] for side in ("before", "after"))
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
