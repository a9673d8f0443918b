"""Scores are made by a worker and stored, with a digest of all that they rest on."""

from collections import defaultdict
from collections.abc import Sequence

from django.db.models import Max
from django.utils.translation import gettext_lazy

from analysis.models import AnnotationSet, Evaluation, Movie, Result
from ml.hashes import digest

RESULT = gettext_lazy("MediaGender's result")
_SCORING_VERSION = 2  # raise it when scores are computed differently, and all are made again


def bases(references: Sequence[AnnotationSet]) -> dict[int, str]:
    films = {reference.movie_id for reference in references}
    facts = defaultdict[int, list[object]](list)
    results = Result.objects.filter(analysis__movie__in=films)
    tools = AnnotationSet.objects.filter(movie__in=films, kind=AnnotationSet.Kind.TOOL)
    for film, *fact in (
        *Movie.objects.filter(pk__in=films).values_list("pk", "result", "edition_of"),
        *results.values_list("analysis__movie").annotate(Max("pk")),
        *tools.values_list("movie", "pk", "name").annotate(Max("edits")).order_by("pk"),
    ):
        facts[film].append(fact)
    return {r.pk: digest(_SCORING_VERSION, r.version, facts[r.movie_id]) for r in references}


def out_of_date(references: Sequence[AnnotationSet]) -> dict[AnnotationSet, str]:
    """Each with the digest that its scores should have."""
    wanted = bases(references)
    stored = dict(
        Evaluation.objects.filter(reference__in=references).values_list("reference", "basis")
    )
    return {r: wanted[r.pk] for r in references if stored.get(r.pk) != wanted[r.pk]}


def current_scores(references: Sequence[AnnotationSet]) -> list[Evaluation]:
    """Those that are out of date are left out."""
    current = set(references) - out_of_date(references).keys()
    stored = Evaluation.objects.filter(reference__in=current).order_by("reference")
    evaluations = list(stored.select_related("reference__movie__result"))
    systems = {o.name for e in evaluations for o in e.outputs if o.is_system}
    if len(systems) == 1:  # a lone system's row would only repeat the result's
        for evaluation in evaluations:
            evaluation.outputs = [output for output in evaluation.outputs if not output.is_system]
    return evaluations
