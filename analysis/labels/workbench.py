"""The keyboard workbench. workbench.js does the work, and rows.js saves each key through `rows`."""

from typing import Annotated, Self

from django.db import transaction
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, render
from django.utils.translation import gettext
from pydantic import BaseModel, Field, ValidationError, model_validator

from analysis.labels import editing
from analysis.models import Annotation, AnnotationRow, AnnotationSet, User
from analysis.pages.access import ANNOTATOR, allow
from analysis.pages.shortcuts import signed_in
from ml.errors import InputError
from ml.segments import Label

_RECENT_EDITS = 500  # far more than a browser can have sent without hearing back

type Key = Annotated[str, Field(pattern=r"^[0-9a-f]{32}$")]


class Change(BaseModel, allow_inf_nan=False):
    """One key's work, as the browser sends it. It may be sent any number of times."""

    key: Key
    user: int
    before: list[AnnotationRow]
    after: list[AnnotationRow]
    undoes: Key | None = None

    @model_validator(mode="after")
    def _has_real_rows(self) -> Self:
        for row in self.after:
            is_labelled_rightly = Label(row.label) == Annotation.PENDING_LABEL or not row.pending
            if not (0 <= row.start < row.end and is_labelled_rightly) or "\0" in row.text:
                raise ValueError(row)
        return self


@allow(get=ANNOTATOR)
def workbench(request: HttpRequest, pk: int) -> HttpResponse:
    labels = get_object_or_404(AnnotationSet.objects.select_related("movie__result"), pk=pk)
    own = labels.edits.filter(user=signed_in(request)).exclude(key="").order_by("-pk")
    stored = _stored(labels) | {"keys": list(own.values_list("key", flat=True)[:_RECENT_EDITS])}
    context = {"film": labels.movie, "labels": labels, "stored": stored}
    return render(request, "labels/workbench.html", context)


@allow(get=ANNOTATOR, post=ANNOTATOR)
def rows(request: HttpRequest, pk: int) -> HttpResponse:
    """POST saves a change. GET gives the predictions, which the page lacks until asked."""
    labels, user = get_object_or_404(AnnotationSet, pk=pk), signed_in(request)
    if request.method != "POST":
        found = labels.movie.found_speech()
        return JsonResponse({"predictions": [AnnotationRow.of(segment) for segment in found]})
    try:
        change = Change.model_validate_json(request.body)
    except ValidationError:
        return _refusal(labels, gettext("That change could not be read. Reload the page."), 400)
    if change.user != user.pk:
        return JsonResponse({"error": gettext("Someone else is signed in.")}, status=401)
    try:
        _save(labels, change, user)
    except InputError as error:
        return _refusal(labels, str(error), 409)
    return JsonResponse({})


@transaction.atomic
def _save(labels: AnnotationSet, change: Change, user: User) -> None:
    editing.lock(labels)
    keyed = labels.edits.exclude(key="")  # as the index does
    if keyed.filter(key=change.key).exists():
        return
    if not change.undoes:
        editing.swap(labels, change.before, change.after, user, key=change.key)
    elif undone := keyed.filter(key=change.undoes).first():
        editing.revert(undone, user, change.key)
    else:
        raise InputError(gettext("The change that you undid was never saved."))


def _stored(labels: AnnotationSet) -> dict[str, object]:
    return {"rows": labels.rows(), "span": labels.span}


def _refusal(labels: AnnotationSet, reason: str, status: int) -> HttpResponse:
    labels = get_object_or_404(AnnotationSet, pk=labels.pk)
    return JsonResponse({"error": reason} | _stored(labels), status=status)
