"""How right the figures are: on one film, and over all films that have a reference."""

import statistics
from collections.abc import Mapping, Sequence
from itertools import groupby

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django_htmx.http import HttpResponseClientRefresh

from analysis.evaluation import charts
from analysis.evaluation.jobs import ask_for_scores, subject_of
from analysis.evaluation.scores import RESULT, current_scores, out_of_date
from analysis.models import AnnotationSet, Job, Movie
from analysis.models.jobs import State
from analysis.pages.access import VIEWER, allow
from analysis.pages.lanes import MEANINGS
from ml.scoring.confusion import NOT_SPEECH
from ml.scoring.scorecard import DEFAULT_COLLAR, MEASURES, Scorecard
from ml.segments import GENDERS, Label

LITTLE_SPEECH = 60  # s of one gender; scores on less are mostly chance


@allow(get=VIEWER, post=VIEWER)
def film(request: HttpRequest, pk: int) -> HttpResponse:
    movie = get_object_or_404(Movie.objects.select_related("result"), pk=pk)
    references = movie.annotation_sets.references()
    asked_for = [r for r in references if str(r.pk) == request.GET.get("reference")]
    chosen = asked_for or references.one_a_film()
    if request.method == "POST":
        return _ask(chosen)
    scores = current_scores(chosen)
    context: dict[str, object] = {
        "film": movie,
        "references": references,
        "is_scoring": len(scores) < len(chosen),
        "stopped": _stopped(chosen),
    }
    if chosen:
        context["reference"] = reference = chosen[0]
        if outputs := scores.get(reference.pk):
            context |= _tables([(output.name, [output.card]) for output in outputs])
        if outputs and movie.result:
            context["is_sampled"] = movie.result.verdicts.filter(speech_seconds=None).exists()
            truth, ours = reference.annotations.segments(), movie.result.predictions.segments()
            context["timeline"] = charts.against_reference(
                truth, ours, reference.span, movie.result.duration
            )
            context["overhang"] = max(
                0,
                max((s.end for s in truth if s.label != Label.NONE), default=0)
                - movie.result.duration,
            )
    return render(request, "evaluation/film.html", context)


@allow(get=VIEWER, post=VIEWER)
def all_films(request: HttpRequest) -> HttpResponse:
    references = AnnotationSet.objects.references().select_related("movie").one_a_film()
    if request.method == "POST":
        return _ask(references)
    scores = current_scores(references)
    context: dict[str, object] = {
        "references": references,
        "is_scoring": len(scores) < len(references),
        "stopped": _stopped(references),
    }
    by_name: dict[str, list[Scorecard]] = {}
    films = []
    for reference in references:
        cards = {
            output.name: output.card for output in scores.get(reference.pk, []) if output.pools
        }
        films.append((reference, cards[RESULT].figures() if RESULT in cards else None))
        for name, card in cards.items():
            by_name.setdefault(name, []).append(card)
    if by_name and not context["is_scoring"]:
        context |= _tables(sorted(by_name.items(), key=lambda item: item[0] != RESULT))
        context |= {"films": films, "is_pooled": True}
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


def _tables(outputs: Sequence[tuple[str, Sequence[Scorecard]]]) -> dict[str, object]:
    """For evaluation/_scores.html. Each output has one scorecard for each of its films."""
    pooled = [sum(cards, Scorecard()) for _, cards in outputs]
    figures = [
        (total.figures(), [card.figures() for card in cards])
        for total, (_, cards) in zip(pooled, outputs, strict=True)
    ]
    tables = []
    for protocol, group in groupby(MEASURES, key=lambda key: MEASURES[key].protocol):
        keys = list(group)
        rows = [
            (name, len(cards), [_cell(key, total, by_film) for key in keys])
            for (name, cards), (total, by_film) in zip(outputs, figures, strict=True)
        ]
        tables.append((protocol, [MEASURES[key].title for key in keys], rows))
    named = dict(zip((name for name, _ in outputs), pooled, strict=True))
    first = pooled[0].whole
    answers = [[gender] for gender in GENDERS] + [list(NOT_SPEECH)]
    truths = {
        MEANINGS[label]: [label] for label in (*GENDERS, Label.BOTH, Label.CHILD, Label.SPEECH)
    }
    truths[MEANINGS[Label.NONE]] = list(NOT_SPEECH)
    return {
        "tables": tables,
        "collar": DEFAULT_COLLAR,
        "first_name": outputs[0][0],
        "matrix": [
            (name, [first.seconds(truth, answer) for answer in answers])
            for name, truth in truths.items()
            if first.seconds(truth)
        ],
        "scarce": [
            (whose, first.seconds([gender]))
            for gender, whose in zip(GENDERS, ("women's", "men's"), strict=True)
            if first.seconds(GENDERS) and first.seconds([gender]) < LITTLE_SPEECH
        ],
        "speech_roc": charts.roc_curves(
            {n: card.speech for n, card in named.items()},
            "Other sound called speech",
            "Speech found",
        ),
        "gender_roc": charts.roc_curves(
            {n: card.gender_where_spoken for n, card in named.items()},
            "Men called women",
            "Women called women",
        ),
    }


def _cell(
    key: str, total: Mapping[str, float | None], by_film: Sequence[Mapping[str, float | None]]
) -> dict[str, float | None]:
    values = [value for figures in by_film if (value := figures[key]) is not None]
    several = len(values) > 1
    return {
        "value": total[key],
        "mean": statistics.fmean(values) if several else None,
        "deviation": statistics.stdev(values) if several else None,
    }
