"""What all of the API's operations share: roles, errors, pages and filters."""

from collections.abc import Callable, Collection, Iterable
from typing import Annotated, Any

from django.db.models import QuerySet
from django.http import HttpRequest
from ninja import Field, Schema
from ninja.errors import HttpError
from ninja.security import HttpBearer

from analysis.dashboards.selection import Selection
from analysis.models import User
from analysis.pages.access import MANAGER, VIEWER, refusal
from analysis.pages.shortcuts import signed_in

type Text = Annotated[str, Field(pattern=r"^[^\x00]*$")]  # no database stores that character


class Token(HttpBearer):
    """The middleware has checked the token. Unless told, viewers may read and managers write."""

    def __init__(self, role: User.Role | None = None) -> None:
        super().__init__()
        self._role = role

    def authenticate(self, request: HttpRequest, token: str) -> bool:
        role = self._role or (VIEWER if request.method == "GET" else MANAGER)
        if not signed_in(request).has_role(role):
            raise HttpError(403, refusal(role))
        return True


class ErrorOut(Schema):
    detail: str


def answers(schema: Any, status: int = 200) -> dict[Any, Any]:
    return {status: schema, frozenset({400, 401, 403, 404, 409, 413, 422, 503, 507}): ErrorOut}


class Paging(Schema):
    limit: int = Field(100, ge=1, le=1_000_000)
    offset: int = Field(0, ge=0, le=1_000_000_000)

    def of(self, rows: QuerySet, shown: Callable[[Iterable], list] = list) -> dict[str, object]:
        return {"items": shown(rows[self.offset : self.offset + self.limit]), "count": rows.count()}


class Page[T](Schema):
    items: list[T]
    count: int


def selection_of(request: HttpRequest, others: Collection[str] = ()) -> Selection:
    selection = Selection(request.GET)
    if problem := selection.problem(others):
        raise HttpError(400, problem)
    return selection


def taking(*names: str) -> dict[str, object]:
    """For the OpenAPI page: the parameters that are read as on the site's own pages."""
    text = {"type": "string"}
    return {"parameters": [{"in": "query", "name": name, "schema": text} for name in names]}


FILTERS = (
    "q",
    "genre",
    "collection",
    "flag",
    "year_from",
    "year_to",
    "where",
    "unless",
    "in",
    "unit",
    "cut_short",
    "films",
)
BODY_IS_A_FILE = {
    "requestBody": {
        "content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}
    }
}
