"""A film's subtitles and sets of labels."""

from collections.abc import Sequence

from django.contrib import messages
from django.db.models import Count, Q
from django.http import (
    HttpRequest,
    HttpResponse,
)
from django.shortcuts import get_object_or_404, redirect, render

from analysis.labels import starting
from analysis.labels.comparison import Comparison
from analysis.labels.forms import PairForm
from analysis.labels.shifting import apply_sync, sync_of
from analysis.labels.starting import start_labelling
from analysis.models import AnnotationSet, Movie
from analysis.pages.access import ANNOTATOR, VIEWER, allow
from analysis.pages.lanes import MEANINGS
from analysis.pages.shortcuts import download_segments, signed_in
from ml.errors import InputError
from ml.segments import SPEECH_LABELS, Label, Segment
from ml.timeline import spans_of, without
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


@allow(get=VIEWER)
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


@allow(get=VIEWER, post=ANNOTATOR)
def details(request: HttpRequest, pk: int) -> HttpResponse:
    labels = get_object_or_404(AnnotationSet, pk=pk)
    if request.method == "POST":
        try:
            apply_sync(labels, signed_in(request))
        except InputError as error:
            messages.error(request, str(error))
        return redirect(labels)
    context = {"film": labels.movie, "labels": labels, **summary(labels.annotations.segments())}
    if labels.kind != AnnotationSet.Kind.CORRECTIONS:
        context["sync"] = sync_of(labels)
    return render(request, "labels/details.html", context)


@allow(post=ANNOTATOR)
def start(request: HttpRequest, pk: int) -> HttpResponse:
    movie = get_object_or_404(Movie, pk=pk)
    chosen = request.POST.get("subtitle", "")
    subtitle = get_object_or_404(movie.subtitles, pk=chosen) if chosen.isdecimal() else None
    try:
        return redirect("workbench", start_labelling(movie, subtitle, signed_in(request)).pk)
    except InputError as error:
        messages.error(request, str(error))
        return redirect("film-labels", pk)


@allow(get=ANNOTATOR, post=ANNOTATOR)
def combine(request: HttpRequest, pk: int) -> HttpResponse:
    movie = get_object_or_404(Movie, pk=pk)
    form = PairForm(movie, ("Speech times from", "Gender from"), request.POST or None)
    if form.is_valid():
        speech, genders = form.cleaned_data["first"], form.cleaned_data["second"]
        if genders.has_gender:
            return redirect(starting.combine(speech, genders, signed_in(request)))
        form.add_error("second", "This set has speech times only.")
    return render(request, "labels/combine.html", {"film": movie, "form": form})


@allow(get=VIEWER, post=ANNOTATOR)
def compare(request: HttpRequest, pk: int) -> HttpResponse:
    movie = get_object_or_404(Movie, pk=pk)
    form = PairForm(movie, ("The rows of", "Against"), request.GET or None)
    comparison = Comparison.of(**form.cleaned_data) if form.is_valid() else None
    if comparison and request.method == "POST":
        return redirect("workbench", comparison.start_settling(signed_in(request)).pk)
    return render(
        request, "labels/compare.html", {"film": movie, "form": form, "comparison": comparison}
    )


@allow(get=VIEWER)
def export(request: HttpRequest, pk: int, extension: str) -> HttpResponse:
    labels = get_object_or_404(AnnotationSet, pk=pk)
    segments = labels.annotations.segments()
    if labels.kind != AnnotationSet.Kind.CORRECTIONS:
        # Rows of no speech at the two ends carry the span into formats that have none.
        inner = (
            [(min(s for s, _ in spans), max(e for _, e in spans))]
            if (spans := spans_of(segments))
            else []
        )
        segments = sorted(segments + without([Segment(*labels.span, Label.NONE)], inner))
    return download_segments(segments, labels.name, extension)
