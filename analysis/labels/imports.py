from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from analysis.labels.editing import create_set
from analysis.labels.forms import ConfirmImportForm, LabelFilesForm
from analysis.labels.views import summary
from analysis.models import Movie
from analysis.models.labels import AnnotationRow
from analysis.pages.access import ANNOTATOR, allow
from analysis.pages.shortcuts import signed_in


@allow(get=ANNOTATOR, post=ANNOTATOR)
def import_labels(request: HttpRequest, pk: int) -> HttpResponse:
    """Choose files, see what was read, then save."""
    movie = get_object_or_404(Movie, pk=pk)
    if "segments" in request.POST:
        confirm = ConfirmImportForm(request.POST, label_suffix="")
        if confirm.is_valid():
            given = confirm.cleaned_data
            created = create_set(
                map(AnnotationRow.of, given["segments"].segments),
                signed_in(request),
                movie=movie,
                has_gender=given["segments"].has_gender,
                span_start=given["start"],
                span_end=given["end"],
                **{
                    name: given[name] for name in ("name", "kind", "times_from", "author", "source")
                },
            )
            messages.info(request, "The labels are imported.")
            return redirect(created)
        labels = confirm.cleaned_data.get("segments")
    else:
        files = LabelFilesForm(request.POST or None, request.FILES or None, label_suffix="")
        if not files.is_valid():
            return render(request, "labels/import.html", {"film": movie, "form": files})
        labels = files.labels
        confirm = ConfirmImportForm.for_labels(labels, sorted(files.cleaned_data["chosen"]))
    context = {"film": movie, "form": confirm, **summary(labels.segments if labels else [])}
    return render(request, "labels/preview.html", context)
