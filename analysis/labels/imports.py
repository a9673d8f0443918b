"""Importing subtitles and labels: choose files, see and change how they were read, then save."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext, gettext_lazy

from analysis.labels.editing import create_set
from analysis.labels.import_forms import FilesForm, LabelPreviewForm, SubtitlePreviewForm
from analysis.labels.views import summary
from analysis.models import AnnotationRow, Movie
from analysis.pages.access import ANNOTATOR, allow
from analysis.pages.shortcuts import signed_in
from ml.formats.subtitles import FORMAT_NAMES

_LABEL_FORMATS = gettext_lazy(
    "A table with start, end and label columns, or RTTM, CTM, TextGrid, ELAN, Audacity, "
    "SAIL or inaSpeechSegmenter output. For Lehner's labels, choose all of the film's "
    "chunks."
)


@allow(get=ANNOTATOR, post=ANNOTATOR)
def import_labels(request: HttpRequest, pk: int) -> HttpResponse:
    movie = get_object_or_404(Movie, pk=pk)
    files = FilesForm(request, gettext("Label file"), str(_LABEL_FORMATS))
    if not files.is_valid():
        return render(request, "labels/import.html", {"film": movie, "form": files})
    form = LabelPreviewForm(movie, files.cleaned_data["chosen"], request.POST)
    if form.is_valid() and "save" in request.POST:
        messages.info(request, gettext("The labels are imported."))
        rows = map(AnnotationRow.of, form.labels.segments)
        return redirect(create_set(rows, signed_in(request), **form.details))
    context = {"film": movie, "files": files, "form": form, **summary(form.labels.segments)}
    return render(request, "labels/preview.html", context)


@allow(get=ANNOTATOR, post=ANNOTATOR)
def add_subtitles(request: HttpRequest, pk: int) -> HttpResponse:
    movie = get_object_or_404(Movie, pk=pk)
    files = FilesForm(request, gettext("Subtitle files"), FORMAT_NAMES)
    if not files.is_valid():
        return render(request, "labels/add_subtitles.html", {"film": movie, "form": files})
    form = SubtitlePreviewForm(files.cleaned_data["chosen"], request.POST)
    if not (form.is_valid() and "save" in request.POST):
        context = {"film": movie, "files": files, "form": form}
        return render(request, "labels/preview_subtitles.html", context)
    added = [movie.subtitles.create(name=name, cues=cues) for name, cues in form.cues.items()]
    return redirect(added[0]) if len(added) == 1 else redirect("film-labels", pk)
