from collections.abc import Callable
from http import HTTPStatus
from typing import Any
from urllib.parse import urlsplit, urlunsplit

from django.contrib import messages
from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse, HttpResponseBase, JsonResponse
from django.template.loader import render_to_string
from django.utils.deprecation import MiddlewareMixin
from django.utils.translation import gettext
from django_htmx.http import HttpResponseClientRefresh

from analysis.models import Token, User
from analysis.pages.access import refusal, role_needed
from analysis.snapshots import snapshot

TOKEN_PATHS = ("/api/", "/uploads/", "/exports/")
_API_PAGES = ("/api/", "/api/docs", "/api/openapi.json")

View = Callable[[HttpRequest], HttpResponseBase]


def bearer_tokens(get_response: View) -> View:
    """A request with a token is its owner's, whatever cookies it has."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        scheme, _, secret = request.headers.get("Authorization", "").partition(" ")
        if scheme.lower() == "bearer" and request.path.startswith(TOKEN_PATHS):
            if (owner := Token.owner_of(secret.strip())) is None:
                return JsonResponse({"detail": "This token is unknown or revoked."}, status=401)
            request.user = owner
            # Another site cannot make a browser send this header, so there is nothing to forge.
            request._dont_enforce_csrf_checks = True  # type: ignore[attr-defined]
        return get_response(request)

    return middleware


def is_for_scripts(request: HttpRequest) -> bool:
    if request.path.startswith("/exports/"):
        return "Authorization" in request.headers
    return request.path.startswith("/api/") and request.path not in _API_PAGES


def errors_as_json(get_response: View) -> View:
    """Whatever refuses a script's request, the answer has one shape."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        response = get_response(request)
        kind = response.get("Content-Type", "")
        if response.status_code < 400 or not is_for_scripts(request) or "json" in kind:
            return response
        is_plain = isinstance(response, HttpResponse) and kind.startswith("text/plain")
        detail = response.text if is_plain else HTTPStatus(response.status_code).description + "."  # type: ignore[attr-defined]
        kept = {name: response[name] for name in ("Allow", "Retry-After") if name in response}
        return JsonResponse({"detail": detail}, status=response.status_code, headers=kept)

    return middleware


class LoginRequired(LoginRequiredMiddleware):
    """Every route needs a login and a role, unless its view says `login_not_required`."""

    def process_view(self, request: HttpRequest, view_func: View, *arguments: Any) -> Any:
        if getattr(view_func, "login_required", True) and isinstance(request.user, User):
            role = role_needed(view_func, request.method)
            if not request.user.has_role(role):
                raise PermissionDenied(refusal(role))
        return super().process_view(request, view_func, *arguments)

    def handle_no_permission(self, request: HttpRequest, view_func: View) -> HttpResponse:  # type: ignore[override]
        # Scripts would follow a redirect and take the login page for their answer.
        if "HX-Request" in request.headers:
            return HttpResponseClientRefresh()
        if "Tus-Resumable" in request.headers:
            advice = gettext("You are signed out. Sign in and add the file again.")
            return HttpResponse(advice, "text/plain", status=401)
        if is_for_scripts(request):
            return JsonResponse({"detail": "Send a token: Authorization: Bearer ..."}, status=401)
        if request.method == "POST":  # its address may only take forms, so go back to its page
            messages.warning(request, gettext("You had been signed out, so nothing was changed."))
            page = urlsplit(request.headers.get("Referer", ""))
            return redirect_to_login(urlunsplit(("", "", page.path or "/", page.query, "")))
        return super().handle_no_permission(request, view_func)


def explain_wrong_method(get_response: View) -> View:
    """Django's answer is empty when someone opens an address that only takes forms."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        response = get_response(request)
        if (
            response.status_code == 405
            and request.method == "GET"
            and isinstance(response, HttpResponse)
        ):
            response.content = response.content or render_to_string("405.html", request=request)
        return response

    return middleware


class ReadFromSnapshot(MiddlewareMixin):
    """Or a page could show the last figure beside the news that the next one is done.

    It calls the view, so it comes last. Routes with no login must answer without a database.
    """

    def process_view(
        self, request: HttpRequest, view: Callable[..., HttpResponseBase], args: Any, kwargs: Any
    ) -> HttpResponseBase | None:
        if request.method != "GET" or not getattr(view, "login_required", True):
            return None
        with snapshot():
            return view(request, *args, **kwargs)
