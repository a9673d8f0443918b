"""Figures of many films: Explore's views, and spot checks."""

from datetime import datetime
from typing import Literal

from django.db.models import Count
from django.http import HttpRequest
from ninja import Field, Query, Router, Schema
from ninja.errors import HttpError

from analysis.api.common import FILTERS, Page, Paging, answers, selection_of, taking
from analysis.api.film_schemas import CorrectedOut
from analysis.dashboards.exploration import PAGES, Exploration
from analysis.models import SpotCheck
from analysis.spotchecks.listening import Checked

router = Router(tags=["Figures"])
_OPTIONS = sorted({option for page in PAGES.values() for option in page.defaults})


class FiguresOfFilmsOut(Schema):
    title: str
    selection: str
    rows: list[dict[str, int | float | str | None]]


class CheckedOut(Schema):
    share: CorrectedOut | None
    clips: int
    films: int
    covered: int = Field(description="The films that the share speaks for.")
    without_media: int
    clips_needed: int


class SpotCheckOut(Schema):
    id: int
    name: str
    size: int
    heard: int
    created: datetime
    finished: datetime | None
    share: CorrectedOut | None


@router.get(
    "/figures/{view}",
    response=answers(FiguresOfFilmsOut),
    openapi_extra=taking(*FILTERS, *_OPTIONS),
)
def get_figures(request: HttpRequest, view: Literal[*PAGES]) -> dict[str, object]:  # type: ignore[valid-type]
    """The numbers of a page of Explore. It takes that page's filters and choices, such as `by`."""
    exploration = Exploration(view, request.GET)
    selection = selection_of(request, exploration.form.fields)
    if exploration.form.errors and len(selection.table):
        raise HttpError(400, exploration.problem)
    columns, *rows = list(exploration.finding.data()) or [()]
    return {
        "title": exploration.finding.title,
        "selection": selection.describe(),
        "rows": [dict(zip(columns, row, strict=True)) for row in rows],
    }


@router.get("/corrected-share", response=answers(CheckedOut), openapi_extra=taking(*FILTERS))
def get_corrected_share(request: HttpRequest) -> Checked:
    """What spot checks say of the films that count under the filters."""
    table = selection_of(request).table
    return table.checked(table.members)


@router.get("/checks", response=answers(Page[SpotCheckOut]))
def list_spot_checks(request: HttpRequest, paging: Query[Paging]) -> dict[str, object]:
    heard = Count("clips__answers__clip", distinct=True)
    return paging.of(SpotCheck.objects.defer("frame").annotate(heard=heard).order_by("pk"))
