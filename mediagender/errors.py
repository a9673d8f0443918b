"""The answer to a request that failed. It must not need the database."""

import sys

from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.utils.translation import gettext
from django.views import defaults

from analysis.storage import BucketError
from mediagender.middleware import TOKEN_PATHS


def server_error(request: HttpRequest) -> HttpResponse:
    match sys.exception():
        case OperationalError() | InterfaceError():
            message = gettext("The database is not answering. Try again in a minute.")
        case BucketError():
            message = gettext("The file store is not answering. Try again in a minute.")
        case _:
            return defaults.server_error(request)
    if request.path.startswith(TOKEN_PATHS):
        response = HttpResponse(message, "text/plain")
    else:
        response = HttpResponse(render_to_string("503.html", {"message": message}))
    response.status_code = 503
    response["Retry-After"] = "30"
    return response
