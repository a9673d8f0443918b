"""Scores are made by a worker and stored, with a digest of all that they rest on."""

import hashlib
from collections.abc import Sequence

from django.db.models import Max

from analysis.models import AnnotationSet, Evaluation, Result
from analysis.models.evaluation import Scored

RESULT = "MediaGender's result"
SYSTEM = "System "  # and its name and version
_SCORING_VERSION = 1  # raise it when scores are computed differently, and all are made again


def bases(references: Sequence[AnnotationSet]) -> dict[int, str]:
    films = {reference.movie_id for reference in references}
    results = Result.objects.filter(analysis__movie__in=films)
    latest = dict(results.values_list("analysis__movie").annotate(Max("pk")))
    sets = AnnotationSet.objects.filter(movie__in=films)
    own: dict[int, object] = {}
    tools: dict[int, list[object]] = {}
    for labels in sets.annotate(last_edit=Max("edits")).order_by("pk"):
        state = labels.movie_id, labels.kind, labels.pk, labels.name, labels.last_edit, *labels.span
        own[labels.pk] = state
        if labels.kind == AnnotationSet.Kind.TOOL:
            tools.setdefault(labels.movie_id, []).append(state)
    return {
        r.pk: hashlib.sha256(
            repr(
                (_SCORING_VERSION, own.get(r.pk), tools.get(r.movie_id), latest.get(r.movie_id))
            ).encode()
        ).hexdigest()
        for r in references
    }


def out_of_date(references: Sequence[AnnotationSet]) -> dict[AnnotationSet, str]:
    """Each with the digest that its scores should have."""
    wanted = bases(references)
    stored = dict(
        Evaluation.objects.filter(reference__in=references).values_list("reference", "basis")
    )
    return {r: wanted[r.pk] for r in references if stored.get(r.pk) != wanted[r.pk]}


def current_scores(references: Sequence[AnnotationSet]) -> dict[int, list[Scored]]:
    """By reference. Those that are out of date are left out."""
    current = set(references) - out_of_date(references).keys()
    scores = {e.reference_id: e.outputs for e in Evaluation.objects.filter(reference__in=current)}
    systems = {o.name for outputs in scores.values() for o in outputs if o.name.startswith(SYSTEM)}
    # A lone system's row would only repeat the result's.
    hidden = systems if len(systems) == 1 else ()
    return {pk: [o for o in outputs if o.name not in hidden] for pk, outputs in scores.items()}
