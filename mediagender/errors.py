"""The answer to a request that failed. It must not need the database."""

import sys

from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.views import defaults

from mediagender.middleware import TOKEN_PATHS

UNAVAILABLE = "The database is not answering. Try again in a minute."


def server_error(request: HttpRequest) -> HttpResponse:
    if not isinstance(sys.exception(), OperationalError | InterfaceError):
        return defaults.server_error(request)
    if request.path.startswith("/api/"):
        response: HttpResponse = JsonResponse({"detail": UNAVAILABLE})
    elif request.path.startswith(TOKEN_PATHS):
        response = HttpResponse(UNAVAILABLE, "text/plain")
    else:
        response = HttpResponse(render_to_string("503.html", {"message": UNAVAILABLE}))
    response.status_code = 503
    response["Retry-After"] = "30"
    return response
