import re
from collections.abc import Sequence

from django.http import (
    Http404,
    HttpRequest,
    HttpResponse,
    HttpResponseBase,
)
from django.shortcuts import redirect, render
from django.utils.http import content_disposition_header, url_has_allowed_host_and_scheme
from django.utils.text import get_text_list
from django.utils.translation import gettext

from analysis.models import User
from ml.formats.writers import FORMATS, Format
from ml.segments import Segment


def signed_in(request: HttpRequest) -> User:
    """The user of a request that the login middleware has let through."""
    assert isinstance(request.user, User)
    return request.user


def go_back(request: HttpRequest, otherwise: str, *arguments: object) -> HttpResponse:
    """To the page that the form names as `next`, if it is one of ours."""
    back = request.POST.get("next", "")
    if back.startswith("/") and url_has_allowed_host_and_scheme(back, None):
        return redirect(back)
    return redirect(otherwise, *arguments)


def as_download[Response: HttpResponseBase](response: Response, file_name: str) -> Response:
    response["Content-Disposition"] = (
        content_disposition_header(True, " ".join(file_name.split())) or ""
    )
    return response


def file_name(words: str) -> str:
    """That every system can save."""
    return re.sub(r'[\x00-\x1f<>:"/\\|?*]', " ", words)[:120].strip(" .") or "MediaGender"


def download_segments(
    segments: Sequence[Segment], name: str, extension: str, formats: dict[str, Format] = FORMATS
) -> HttpResponse:
    if extension not in formats:
        raise Http404
    text = formats[extension].write(segments, name)
    return as_download(HttpResponse(text, "text/plain; charset=utf-8"), f"{name}.{extension}")


def names_in_words(things: Sequence[object], most: int = 20) -> str:
    """As in "Heat, Up and 3 more"."""
    rest = (
        [gettext("{count:,} more").format(count=len(things) - most)] if len(things) > most else []
    )
    return str(get_text_list([*map(str, things[:most]), *rest], gettext("and")))


def ask_first(
    request: HttpRequest, question: str, detail: str, button: str, back: str = ""
) -> HttpResponse | None:
    """A page that asks before work is destroyed. None once the user has said yes to it."""
    if "confirmed" in request.POST:
        return None
    fields = [
        (name, value)
        for name, values in request.POST.lists()
        for value in values
        if name != "csrfmiddlewaretoken"
    ]
    context = {"question": question, "detail": detail, "button": button, "fields": fields}
    return render(request, "confirm.html", context | {"back": back})
