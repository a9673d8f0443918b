import re
from collections.abc import Callable

from django.http import HttpRequest, HttpResponseBase

from analysis.films.invented import is_example_shown

type View = Callable[[HttpRequest], HttpResponseBase]


def mark_downloads(get_response: View) -> View:
    """Whatever is downloaded while the example is shown says so in its name."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        response = get_response(request)
        disposition = response.get("Content-Disposition", "")
        if disposition.startswith("attachment") and is_example_shown():
            name = r"""filename="|filename\*=utf-8''"""
            response["Content-Disposition"] = re.sub(name, r"\g<0>INVENTED-", disposition, count=1)
        return response

    return middleware
