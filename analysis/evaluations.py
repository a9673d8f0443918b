"""Scores are made by a worker and stored, with a digest of all that they rest on."""

import hashlib
from collections.abc import Sequence
from typing import NamedTuple

from django.db.models import Max

from analysis import tasks
from analysis.models import AnnotationSet, Evaluation, Result
from ml.scoring.scorecard import Scorecard

RESULT = "MediaGender's result"
_SCORING_VERSION = 1  # raise it when scores are computed differently, and all are made again


class Scored(NamedTuple):
    name: str
    pools: bool  # its name means the same in every film
    card: Scorecard


def bases(references: Sequence[AnnotationSet]) -> dict[int, str]:
    films = {reference.movie_id for reference in references}
    results = Result.objects.filter(analysis__movie__in=films)
    latest = dict(results.values_list("analysis__movie").annotate(Max("pk")))
    sets = AnnotationSet.objects.filter(movie__in=films)
    facts = (
        sets.annotate(last_edit=Max("edits"))
        .order_by("pk")
        .values_list("movie", "kind", "pk", "name", "last_edit", "span_start", "span_end")
    )
    own: dict[int, object] = {}
    tools: dict[int, list[object]] = {}
    for fact in facts:
        own[fact[2]] = fact
        if fact[1] == AnnotationSet.Kind.TOOL:
            tools.setdefault(fact[0], []).append(fact)
    return {
        r.pk: hashlib.sha256(
            repr(
                (_SCORING_VERSION, own.get(r.pk), tools.get(r.movie_id), latest.get(r.movie_id))
            ).encode()
        ).hexdigest()
        for r in references
    }


def current_scores(references: Sequence[AnnotationSet], ask: bool) -> dict[int, list[Scored]]:
    """By reference. Those that are out of date are left out and, with `ask`, sent to a worker."""
    wanted = bases(references)
    scores = {
        stored.reference_id: [
            Scored(name, pools, Scorecard.from_json(card)) for name, pools, card in stored.outputs
        ]
        for stored in Evaluation.objects.filter(reference__in=references)
        if stored.basis == wanted[stored.reference_id]
    }
    if ask and (stale := sorted(wanted.keys() - scores.keys())):
        tasks.score.delay(stale)
    return scores
