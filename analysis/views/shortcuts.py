from typing import TypeVar

from django.http import HttpRequest, HttpResponseBase
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_http_methods

from analysis.models import User

Response = TypeVar("Response", bound=HttpResponseBase)

form_page = require_http_methods(["GET", "HEAD", "POST"])


def signed_in(request: HttpRequest) -> User:
    """The user of a request that the login middleware has let through."""
    assert isinstance(request.user, User)
    return request.user


def as_download[Response: HttpResponseBase](response: Response, file_name: str) -> Response:
    response["Content-Disposition"] = (
        content_disposition_header(True, " ".join(file_name.split())) or ""
    )
    return response
