"""A film's subtitles and sets of labels."""

from collections.abc import Sequence

from django.contrib import messages
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext

from analysis.labels import approving, comparison, shifting, starting
from analysis.labels.forms import DecisionForm, PairForm
from analysis.models import AnnotationSet, Movie, User
from analysis.models.labels import labelled_time
from analysis.pages.access import ANNOTATOR, MANAGER, VIEWER, allow
from analysis.pages.lanes import MEANINGS
from analysis.pages.shortcuts import download_segments, signed_in
from ml.errors import InputError
from ml.scoring.confusion import ratio
from ml.scoring.labelled import LabelledTime
from ml.scoring.scorecard import DEFAULT_COLLAR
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


@allow(get=VIEWER)
def overview(request: HttpRequest, pk: int) -> HttpResponse:
    movie = get_object_or_404(Movie, pk=pk)
    sets = movie.annotation_sets.annotate(
        row_count=Count("annotations"),
        pending=Count("annotations", filter=Q(annotations__pending=True)),
    ).order_by("pk")
    context = {
        "film": movie,
        "sets": sets,
        "has_pair": sum(s.kind == AnnotationSet.Kind.LABELS for s in sets) > 1,
        "subtitles": movie.subtitles.defer("cues"),
        "annotators": movie.assignments.values_list("annotator__username", flat=True),
    }
    return render(request, "labels/overview.html", context)


@allow(get=VIEWER, post=ANNOTATOR)
def details(request: HttpRequest, pk: int) -> HttpResponse:
    labels = get_object_or_404(AnnotationSet, pk=pk)
    if request.method == "POST":
        move = shifting.undo_shift if request.POST.get("action") == "restore" else shifting.shift
        try:
            move(labels, signed_in(request))
        except InputError as error:
            messages.error(request, str(error))
        return redirect(labels)
    movie, rows = labels.movie, labels.rows()
    context = {
        "film": movie,
        "labels": labels,
        "pending": sum(row.pending for row in rows),
        "versions": labels.versions.defer("rows").reverse(),
        "changes": approving.Changes.of(labels),
        "seen": approving.last_edit(labels),
        "reference": movie.annotation_sets.filter(is_reference=True).first(),
        **summary([row.segment for row in rows]),
    }
    if movie.result and labels.kind != AnnotationSet.Kind.CORRECTIONS:
        context["fit"] = shifting.Fit.of_labels(labels)
        labelled = labelled_time(rows, labels.span).within((0, movie.result.duration))
        context["coverage"] = ratio(labelled.seconds, movie.result.duration)
    return render(request, "labels/details.html", context)


@allow(post=MANAGER)
def decide(request: HttpRequest, pk: int) -> HttpResponse:
    labels = get_object_or_404(AnnotationSet, pk=pk)
    form = DecisionForm(request.POST)
    if form.is_valid():
        try:
            messages.info(request, _carry_out(labels, signed_in(request), **form.cleaned_data))
        except InputError as error:
            messages.error(request, str(error))
    return redirect(labels)


def _carry_out(labels: AnnotationSet, user: User, action: str, seen: int) -> str:
    match action:
        case "approve":
            return gettext("Version {number} is approved.").format(
                number=approving.approve(labels, user, seen).number
            )
        case "reference":
            approving.make_reference(labels)
            return gettext("This film is now scored against these labels.")
        case "discard":
            approving.discard_changes(labels, user, seen)
            return gettext("The changes are discarded. They can be brought back from the history.")
    approving.withdraw(labels)
    return gettext("The approval is withdrawn, and nothing is scored against these labels.")


@allow(post=ANNOTATOR)
def start(request: HttpRequest, pk: int) -> HttpResponse:
    movie = get_object_or_404(Movie, pk=pk)
    chosen = request.POST.get("subtitle", "")
    subtitle = get_object_or_404(movie.subtitles, pk=chosen) if chosen.isdecimal() else None
    try:
        labels = starting.start_labelling(movie, subtitle, signed_in(request))
    except InputError as error:
        messages.error(request, str(error))
        return redirect("film-labels", pk)
    return redirect("workbench", labels.pk)


@allow(get=ANNOTATOR, post=ANNOTATOR)
def combine(request: HttpRequest, pk: int) -> HttpResponse:
    movie = get_object_or_404(Movie, pk=pk)
    form = PairForm(
        movie, (gettext("Speech times from"), gettext("Gender from")), request.POST or None
    )
    if form.is_valid():
        try:
            return redirect(starting.combine(*form.pair, signed_in(request)))
        except InputError as error:
            form.add_error("second", str(error))
    return render(request, "labels/combine.html", {"film": movie, "form": form})


@allow(get=VIEWER, post=ANNOTATOR)
def compare(request: HttpRequest, pk: int) -> HttpResponse:
    movie = get_object_or_404(Movie, pk=pk)
    form = PairForm(movie, (gettext("One set"), gettext("The other")), request.GET or None)
    context = {"film": movie, "form": form, "collar": DEFAULT_COLLAR}
    if form.is_valid():
        context["comparison"] = comparison.compare(*form.pair)
        if request.method == "POST":
            try:
                settling = comparison.start_settling(*form.pair, signed_in(request))
                return redirect("workbench", settling.pk)
            except InputError as error:
                form.add_error(None, str(error))
    return render(request, "labels/compare.html", context)


@allow(get=VIEWER)
def export(request: HttpRequest, pk: int, extension: str) -> HttpResponse:
    labels = get_object_or_404(AnnotationSet, pk=pk)
    time = LabelledTime(labels.annotations.segments(), labels.span)
    is_whole = labels.kind != AnnotationSet.Kind.CORRECTIONS
    return download_segments(time.padded() if is_whole else time.segments, labels.name, extension)


@allow(get=VIEWER)
def export_version(request: HttpRequest, pk: int, number: int, extension: str) -> HttpResponse:
    version = get_object_or_404(get_object_or_404(AnnotationSet, pk=pk).versions, number=number)
    return download_segments(version.labelled_time().padded(), str(version), extension)
