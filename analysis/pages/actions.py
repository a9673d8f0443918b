"""Every action is whole, and is done once, however often its form is sent.

Django masks the CSRF token afresh for each page that it renders. So two requests with the same
token and the same fields are one form sent twice, by a double click or a reload.
"""

import zlib
from collections.abc import Callable
from datetime import timedelta
from typing import Any

from django.contrib import messages
from django.db import connection, transaction
from django.http import HttpRequest, HttpResponse, HttpResponseBase, HttpResponseRedirect
from django.utils import timezone
from django.utils.deprecation import MiddlewareMixin
from django.utils.translation import gettext

from analysis.models import Action
from ml.hashes import digest

REMEMBERED_FOR = timedelta(days=1)
DOUBLE_CLICK = timedelta(seconds=10)


def streams_its_body[V: Callable[..., Any]](view: V) -> V:
    """For uploads, which last too long for a transaction, and know a repeat by its content."""
    view.streams_its_body = True  # type: ignore[attr-defined]
    return view


class ActOnce(MiddlewareMixin):
    """It calls the view, so it comes after the middleware that checks the login."""

    def process_view(
        self, request: HttpRequest, view: Callable[..., HttpResponseBase], args: Any, kwargs: Any
    ) -> HttpResponseBase | None:
        if (
            request.method in ("GET", "HEAD", "OPTIONS")
            or getattr(view, "streams_its_body", False)
            or not getattr(view, "login_required", True)
        ):
            return None
        key = _key(request)  # reads the request, which must not happen while others wait
        with transaction.atomic():
            take_turn(request.path)
            if key and (earlier := Action.objects.filter(key=key).first()):
                return _answer_again(request, earlier)
            shown_before = len(messages.get_messages(request))
            response = view(request, *args, **kwargs)
            if key and isinstance(response, HttpResponse) and _is_done(request, response):
                _remember(key, request, response, shown_before)
            return response


def _key(request: HttpRequest) -> str:
    if "Authorization" in request.headers or request.content_type == "application/json":
        sent: object = request.body.decode("latin-1")
    else:
        files = [
            (name, file.name, file.size) for name, own in request.FILES.lists() for file in own
        ]
        sent = list(request.POST.lists()), files
    if own_key := request.headers.get("Idempotency-Key"):
        return digest(request.user.pk, request.method, request.get_full_path(), sent, own_key)
    # A page's script may send one token with many actions that look alike, such as Undo.
    by_script = "HX-Request" in request.headers or request.headers.get("Sec-Fetch-Mode") not in (
        None,
        "navigate",
    )
    if by_script or "Authorization" in request.headers or "csrfmiddlewaretoken" not in request.POST:
        return ""
    return digest(request.user.pk, request.get_full_path(), sent)


def take_turn(name: str) -> None:
    """Transactions that give the same name go one at a time. On SQLite all of them do."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_xact_lock(%s)", [zlib.crc32(name.encode())])


def _is_done(request: HttpRequest, response: HttpResponse) -> bool:
    """A page that has acted redirects. Any other answer asks for something more."""
    if "Idempotency-Key" in request.headers:
        return response.status_code < 400
    return response.status_code in (302, 303)


def _remember(key: str, request: HttpRequest, response: HttpResponse, shown_before: int) -> None:
    store: Any = messages.get_messages(request)
    added = [{"level": message.level, "text": str(message)} for message in store][shown_before:]
    store.used = False  # they are still to be shown
    Action.objects.filter(time__lt=timezone.now() - REMEMBERED_FOR).delete()
    Action.objects.create(
        key=key,
        status=response.status_code,
        headers=dict(response.headers),
        body=response.content,
        messages=added,
    )


def _answer_again(request: HttpRequest, earlier: Action) -> HttpResponse:
    if "Idempotency-Key" in request.headers:
        return HttpResponse(bytes(earlier.body), status=earlier.status, headers=earlier.headers)
    if timezone.now() - earlier.time < DOUBLE_CLICK:  # the browser has dropped the first answer
        for message in earlier.messages:
            messages.add_message(request, message["level"], message["text"])
    else:
        messages.info(
            request, gettext("You had sent that form already, so nothing was done again.")
        )
    return HttpResponseRedirect(earlier.headers["Location"])
