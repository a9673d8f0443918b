"""A film's subtitles and sets of labels."""

from collections.abc import Sequence

from django.contrib import messages
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from analysis import labelling
from analysis.charts.lanes import MEANINGS
from analysis.forms.labels import CorrectionForm, PairForm
from analysis.models import AnnotationSet, Movie
from analysis.views.shortcuts import form_page, signed_in
from ml.errors import InputError
from ml.segments import SPEECH_LABELS, Label, Segment
from ml.totals import seconds_by_label, share


def summary(segments: Sequence[Segment]) -> dict[str, object]:
    """For labels/_summary.html"""
    seconds = seconds_by_label(segments)
    return {
        "row_count": len(segments),
        "first_rows": segments[:5],
        "speech_minutes": sum(seconds[label] for label in SPEECH_LABELS) / 60,
        "share": share(seconds[Label.FEMALE], seconds[Label.MALE]),
        "seconds": [
            (MEANINGS[label], time)
            for label, time in seconds.items()
            if time and label != Label.NONE
        ],
    }


@require_safe
def overview(request: HttpRequest, pk: int) -> HttpResponse:
    movie = get_object_or_404(Movie, pk=pk)
    sets = movie.annotation_sets.annotate(
        rows=Count("annotations"), pending=Count("annotations", filter=Q(annotations__pending=True))
    ).order_by("pk")
    return render(
        request,
        "labels/overview.html",
        {
            "film": movie,
            "sets": sets,
            "has_pair": sum(s.kind == AnnotationSet.Kind.LABELS for s in sets) > 1,
            "subtitles": movie.subtitles.defer("cues"),
        },
    )


@form_page
def details(request: HttpRequest, pk: int) -> HttpResponse:
    labels = get_object_or_404(AnnotationSet, pk=pk)
    if request.method == "POST":
        try:
            labelling.apply_sync(labels, signed_in(request))
        except InputError as error:
            messages.error(request, str(error))
        return redirect(labels)
    context = {"film": labels.movie, "labels": labels, **summary(labels.annotations.segments())}
    if labels.kind != AnnotationSet.Kind.CORRECTIONS:
        context["sync"] = labelling.sync_of(labels)
    return render(request, "labels/details.html", context)


@require_POST
def start(request: HttpRequest, pk: int) -> HttpResponse:
    movie = get_object_or_404(Movie, pk=pk)
    chosen = request.POST.get("subtitle", "")
    subtitle = get_object_or_404(movie.subtitles, pk=chosen) if chosen.isdecimal() else None
    try:
        return redirect(
            "workbench", labelling.start_labelling(movie, subtitle, signed_in(request)).pk
        )
    except InputError as error:
        messages.error(request, str(error))
        return redirect("film-labels", pk)


@form_page
def combine(request: HttpRequest, pk: int) -> HttpResponse:
    movie = get_object_or_404(Movie, pk=pk)
    form = PairForm(movie, ("Speech times from", "Gender from"), request.POST or None)
    if form.is_valid():
        speech, genders = form.cleaned_data["first"], form.cleaned_data["second"]
        if genders.has_gender:
            return redirect(labelling.combine(speech, genders, signed_in(request)))
        form.add_error("second", "This set has speech times only.")
    return render(request, "labels/combine.html", {"film": movie, "form": form})


@form_page
def compare(request: HttpRequest, pk: int) -> HttpResponse:
    movie = get_object_or_404(Movie, pk=pk)
    form = PairForm(movie, ("The rows of", "Against"), request.GET or None)
    comparison = labelling.Comparison.of(**form.cleaned_data) if form.is_valid() else None
    if comparison and request.method == "POST":
        return redirect("workbench", comparison.start_settling(signed_in(request)).pk)
    return render(
        request, "labels/compare.html", {"film": movie, "form": form, "comparison": comparison}
    )


@require_POST
def correct(request: HttpRequest, pk: int) -> HttpResponse:
    movie = get_object_or_404(Movie, pk=pk, result__isnull=False)
    form = CorrectionForm(request.POST)
    if not form.is_valid():
        messages.error(request, " ".join(str(e) for errors in form.errors.values() for e in errors))
        return redirect(movie)
    start, end = form.cleaned_data["start"], form.cleaned_data["end"]
    if movie.result and end > movie.result.duration + 0.1:
        messages.error(request, "The correction ends after the film does.")
        return redirect(movie)
    labelling.correct(movie, (start, end), form.cleaned_data["label"], signed_in(request))
    return redirect(f"{movie.get_absolute_url()}#t={start}")
