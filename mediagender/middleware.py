from collections.abc import Callable

from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django_htmx.http import HttpResponseClientRefresh

View = Callable[[HttpRequest], HttpResponseBase]

# Plotly styles its charts inline, and draws images for download through blob: and data: URLs.
POLICY = (
    "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:; "
    "media-src 'self' blob:; "
    "base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
)


def content_security_policy(get_response: View) -> View:
    def middleware(request: HttpRequest) -> HttpResponseBase:
        response = get_response(request)
        response.headers.setdefault("Content-Security-Policy", POLICY)
        return response

    return middleware


class LoginRequired(LoginRequiredMiddleware):
    """Scripts would follow a redirect and take the login page for their answer."""

    def handle_no_permission(self, request: HttpRequest, view_func: View) -> HttpResponse:  # type: ignore[override]
        if "HX-Request" in request.headers:
            return HttpResponseClientRefresh()
        if "Tus-Resumable" in request.headers:
            advice = "You are signed out. Sign in and add the file again."
            return HttpResponse(advice, "text/plain", status=401)
        return super().handle_no_permission(request, view_func)
