"""Sets of labels, and scores against them."""

from collections.abc import Sequence
from datetime import datetime
from typing import Literal

from django.db.models import QuerySet
from django.http import HttpRequest, QueryDict
from django.shortcuts import get_object_or_404
from ninja import Field, Query, Router, Schema, Status
from ninja.errors import HttpError

from analysis.api.common import BODY_IS_A_FILE, Text, Token, answers
from analysis.evaluation import tables
from analysis.evaluation.scores import current_scores
from analysis.labels.editing import create_set
from analysis.labels.import_forms import LabelPreviewForm
from analysis.models import AnnotationRow, AnnotationSet, Evaluation, Movie
from analysis.pages.access import ANNOTATOR
from analysis.pages.shortcuts import signed_in
from ml.scoring.scorecard import MEASURES

router = Router(tags=["Labels and evaluation"])


class LabelSetOut(Schema):
    id: int
    film_id: int = Field(alias="movie_id")
    name: str
    kind: str
    state: str
    version: int = Field(description="The last that was approved, or 0.")
    is_reference: bool
    author: str
    span_start: float
    span_end: float
    created: datetime


class RowOut(Schema):
    start: float
    end: float
    label: str
    confidence: float
    text: str
    pending: bool = Field(description="Nobody has labelled it yet.")


class ImportIn(Schema):
    file_name: Text = Field(min_length=1, max_length=255)
    name: Text = Field("", max_length=255)
    kind: Literal["labels", "tool"] = "labels"
    author: Text = Field("", max_length=255)
    recording: Text = ""


class ScoresOut(Schema):
    name: str
    films: int
    seconds: float
    scores: dict[str, float | None] = Field(description="Null where the reference cannot test it.")


class EvaluationOut(Schema):
    references: list[LabelSetOut]
    outputs: list[ScoresOut]


@router.get("/films/{int:film_id}/labels", response=answers(list[LabelSetOut]))
def list_label_sets(request: HttpRequest, film_id: int) -> QuerySet[AnnotationSet]:
    return get_object_or_404(Movie, pk=film_id).annotation_sets.all()


@router.post(
    "/films/{int:film_id}/labels",
    response=answers(LabelSetOut, 201),
    auth=Token(ANNOTATOR),
    openapi_extra=BODY_IS_A_FILE,
)
def import_labels(request: HttpRequest, film_id: int, about: Query[ImportIn]) -> Status:
    """The body is a label file in any format that the site imports. It becomes a draft."""
    given = QueryDict(mutable=True)
    given.update({name: value for name, value in about.dict().items() if value})
    form = LabelPreviewForm(
        get_object_or_404(Movie, pk=film_id), {about.file_name: request.body}, given
    )
    if not form.is_valid():
        raise HttpError(400, " ".join(str(fault) for own in form.errors.values() for fault in own))
    rows = map(AnnotationRow.of, form.labels.segments)
    return Status(201, create_set(rows, signed_in(request), **form.details))


@router.get("/labels/{int:labels_id}/rows", response=answers(list[RowOut]))
def list_rows(
    request: HttpRequest, labels_id: int, version: int | None = None
) -> list[AnnotationRow]:
    """As they are now, or as they were in an approved version."""
    labels = get_object_or_404(AnnotationSet, pk=labels_id)
    return (
        labels.rows()
        if version is None
        else get_object_or_404(labels.versions, number=version).rows
    )


@router.get("/films/{int:film_id}/evaluation", response=answers(EvaluationOut))
def evaluate_film(request: HttpRequest, film_id: int) -> dict[str, object]:
    """Against the film's reference. The answer is 409 while a worker is scoring it."""
    references = list(get_object_or_404(Movie, pk=film_id).annotation_sets.references())
    rows = [row for own in _scored(references) for row in tables.rows_of_film(own)]
    return _evaluation(references, rows)


@router.get("/evaluation", response=answers(EvaluationOut))
def evaluate_all(request: HttpRequest) -> dict[str, object]:
    """Pooled over every film that has a reference. It too is 409 while scores are being made."""
    references = list(AnnotationSet.objects.references())
    return _evaluation(references, tables.rows_over_films(_scored(references)))


def _scored(references: Sequence[AnnotationSet]) -> list[Evaluation]:
    evaluations = current_scores(references)
    if len(evaluations) < len(references):
        raise HttpError(409, "The scores are not ready. Ask again shortly, or see /api/jobs.")
    return evaluations


def _evaluation(
    references: Sequence[AnnotationSet], rows: Sequence[tables.Row]
) -> dict[str, object]:
    outputs = [
        {
            "name": row.output.name,
            "films": len(row.scores),
            "seconds": row.seconds,
            "scores": {key: row.cell(measure).value for key, measure in MEASURES.items()},
        }
        for row in rows
        if not row.output.beside
    ]
    return {"references": references, "outputs": outputs}
