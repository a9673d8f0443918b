"""How right the figures are: on one film, and over all films that have a reference."""

from collections.abc import Sequence

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django_htmx.http import HttpResponseClientRefresh

from analysis.evaluation import charts, tables
from analysis.evaluation.jobs import ask_for_scores, subject_of
from analysis.evaluation.scores import current_scores, out_of_date
from analysis.labels.references import Reference
from analysis.models import AnnotationSet, Evaluation, Job, Movie, Result
from analysis.models.jobs import State
from analysis.pages.access import VIEWER, allow
from ml.scoring.mistakes import mistakes
from ml.scoring.scorecard import DEFAULT_COLLAR, MEASURES
from ml.segments import SPEECH_LABELS

LISTED_ERRORS = 10
_BY_FILM = [
    MEASURES[key] for key in ("identification_error", "share_error", "gender_uwa", "cue_uwa")
]


@allow(get=VIEWER, post=VIEWER)
def film(request: HttpRequest, pk: int) -> HttpResponse:
    movie = get_object_or_404(Movie.objects.select_related("result"), pk=pk)
    approved, asked = list(movie.annotation_sets.approved()), request.GET.get("reference")
    chosen = [own for own in approved if (str(own.pk) == asked if asked else own.is_reference)]
    if request.method == "POST":
        return _ask(chosen)
    context: dict[str, object] = {
        "film": movie,
        "others": [labels for labels in approved if labels not in chosen],
        "asked": asked,
    }
    if chosen:
        reference, evaluations = Reference.of(chosen[0]), current_scores(chosen)
        context |= {"labels": chosen[0], "version": reference.version, "stopped": _stopped(chosen)}
        if evaluations:
            context |= _film_scores(evaluations[0], reference, movie.result)
    return render(request, "evaluation/film.html", context)


def _film_scores(
    evaluation: Evaluation, reference: Reference, result: Result | None
) -> dict[str, object]:
    context: dict[str, object] = {"evaluation": evaluation}
    if not (evaluation.labelled_seconds and (rows := tables.rows_of_film(evaluation))):
        return context
    if result:
        time, ours = reference.time, result.predictions.segments()
        wrong = mistakes(time.segments, ours, time.span, shortest=DEFAULT_COLLAR)
        if evaluation.has_model_times:
            wrong = {"confused": wrong["confused"]}
        errors = [
            (end - start, start, charts.ERRORS[kind])
            for kind in wrong
            for start, end in wrong[kind]
        ]
        last_line = max((s.end for s in time.segments if s.label in SPEECH_LABELS), default=0)
        context |= {
            "lead": tables.lead(rows[0]),
            "timeline": charts.against_reference(time, ours, wrong, result.duration),
            "errors": sorted(errors, reverse=True)[:LISTED_ERRORS],
            "is_sampled": result.verdicts.filter(speech_seconds=None).exists(),
            "overhang": last_line - result.duration,
        }
    return context | tables.tables(rows)


@allow(get=VIEWER, post=VIEWER)
def all_films(request: HttpRequest) -> HttpResponse:
    references = list(AnnotationSet.objects.references().select_related("movie"))
    if request.method == "POST":
        return _ask(references)
    evaluations = current_scores(references)
    unchosen = Movie.objects.filter(annotation_sets__in=AnnotationSet.objects.approved())
    context: dict[str, object] = {
        "is_scoring": len(evaluations) < len(references),
        "stopped": _stopped(references),
        "unchosen": unchosen.exclude(annotation_sets__is_reference=True).distinct(),
    }
    if not context["is_scoring"] and (rows := tables.rows_over_films(evaluations)):
        ours = [(evaluation, tables.result_of(evaluation)) for evaluation in evaluations]
        context |= tables.tables(rows) | {
            "is_pooled": True,
            "lead": rows[0].scores and not rows[0].output.is_tool and tables.lead(rows[0]),
            "films": [
                (e, score and [tables.Row(e.outputs[0], [score]).cell(m) for m in _BY_FILM])
                for e, score in ours
            ],
            "errors_by_film": charts.errors_by_film(
                [(e.reference.movie, s.card.whole) for e, s in ours if s and not s.has_model_times]
            ),
            "differences": tables.differences(rows),
        }
    return render(request, "evaluation/all.html", context)


def _ask(references: Sequence[AnnotationSet]) -> HttpResponse:
    """A waiting page asks until its scores are there, or their making has stopped."""
    ask_for_scores(references)
    is_waiting = out_of_date(references) and not _stopped(references)
    return HttpResponse(status=204) if is_waiting else HttpResponseClientRefresh()


def _stopped(references: Sequence[AnnotationSet]) -> list[Job]:
    wanted = {subject_of(reference): basis for reference, basis in out_of_date(references).items()}
    ended = Job.objects.filter(subject__in=wanted, state__in=[State.FAILED, State.CANCELLED])
    return [job for job in ended if job.arguments["basis"] == wanted[job.subject]]
