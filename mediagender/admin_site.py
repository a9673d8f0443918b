from typing import Any

from django.contrib import admin
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.utils.decorators import method_decorator


class AdminSite(admin.AdminSite):
    site_header = site_title = "MediaGender admin"

    def has_permission(self, request: HttpRequest) -> bool:
        return getattr(request.user, "can_annotate", False)

    @method_decorator(login_not_required)
    def login(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        """There is one way to sign in, with one throttle."""
        return redirect_to_login(request.GET.get("next", "/admin/"))
