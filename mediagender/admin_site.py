from typing import Any

from django import forms
from django.contrib import admin
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.utils.decorators import method_decorator
from django.utils.translation import gettext_lazy

from analysis.pages.stale_forms import RefusesStale


class AdminSite(admin.AdminSite):
    site_header = site_title = gettext_lazy("MediaGender admin")

    def register(self, model_or_iterable: Any, admin_class: Any = None, **options: Any) -> None:
        """Every form here refuses to be saved from a stale page."""
        form = options.get("form") or getattr(admin_class, "form", forms.ModelForm)
        options["form"] = type(form.__name__, (RefusesStale, form), {"__module__": form.__module__})
        super().register(model_or_iterable, admin_class, **options)

    def has_permission(self, request: HttpRequest) -> bool:
        return getattr(request.user, "can_annotate", False)

    @method_decorator(login_not_required)
    def login(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        """There is one way to sign in, with one throttle."""
        return redirect_to_login(request.GET.get("next", "/admin/"))
