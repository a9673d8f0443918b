from datetime import datetime
from typing import Literal

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from ninja import Query, Router, Schema
from ninja.errors import HttpError

from analysis.api.common import FILTERS, Page, Paging, answers, selection_of, taking
from analysis.models import Report, Study
from analysis.reports import starting_points
from analysis.reports.documents import FORMATS, Document
from analysis.reports.sections import Draft

router = Router(tags=["Reports"])
type Extension = Literal[*FORMATS]  # type: ignore[valid-type]


class ReportOut(Schema):
    id: int
    title: str
    organisation: str
    year: int | None
    query: str
    created: datetime


class StudyOut(Schema):
    id: int
    name: str
    description: str
    sha256: str
    created: datetime


def _a_file(*media_types: str) -> dict[str, object]:
    return {"responses": {200: {"content": {kind.split(";")[0]: {} for kind in media_types}}}}


_A_DOCUMENT = _a_file(*(own.media_type for own in FORMATS.values()))


@router.get("/reports", response=answers(Page[ReportOut]))
def list_reports(request: HttpRequest, paging: Query[Paging]) -> dict[str, object]:
    return paging.of(Report.objects.defer("logo").order_by("pk"))


@router.get(
    "/reports/{int:report_id}/{extension}", response=answers(None), openapi_extra=_A_DOCUMENT
)
def download_report(request: HttpRequest, report_id: int, extension: Extension) -> HttpResponse:
    """A saved report, with today's figures."""
    return _document(Draft.of(get_object_or_404(Report, pk=report_id)), extension)


@router.get(
    "/report/{extension}", response=answers(None), openapi_extra=_A_DOCUMENT | taking(*FILTERS)
)
def report_on_films(request: HttpRequest, extension: Extension) -> HttpResponse:
    """The standard report on the films that the filters select."""
    return _document(starting_points.of_selection(selection_of(request)), extension)


@router.get("/studies", response=answers(Page[StudyOut]))
def list_studies(request: HttpRequest, paging: Query[Paging]) -> dict[str, object]:
    return paging.of(Study.objects.defer("archive").order_by("pk"))


@router.get(
    "/studies/{int:study_id}/zip", response=answers(None), openapi_extra=_a_file("application/zip")
)
def download_study(request: HttpRequest, study_id: int) -> HttpResponse:
    return HttpResponse(bytes(get_object_or_404(Study, pk=study_id).archive), "application/zip")


def _document(draft: Draft, extension: str) -> HttpResponse:
    file = FORMATS[extension].write(Document.of(draft))
    if file.unprintable:
        raise HttpError(409, f"No font here can print: {', '.join(file.unprintable)}. Take docx.")
    return HttpResponse(file.data, FORMATS[extension].media_type)
