from typing import Any

from axes.utils import reset as lift_lockouts
from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import (
    LoginView,
    LogoutView,
    PasswordChangeView,
    PasswordResetConfirmView,
)
from django.contrib.messages.views import SuccessMessageMixin
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse_lazy
from django.utils.crypto import constant_time_compare
from django.utils.translation import gettext, gettext_lazy

from analysis.accounts.first_account import setup_path
from analysis.accounts.forms import (
    ChangePasswordForm,
    ChoosePasswordForm,
    FirstAccountForm,
    SignInForm,
    TokenForm,
)
from analysis.accounts.people import revoke
from analysis.models import Token, User
from analysis.pages.access import VIEWER, allow
from analysis.pages.shortcuts import signed_in

BACKEND = "django.contrib.auth.backends.ModelBackend"


class Login(LoginView):
    template_name = "accounts/login.html"
    form_class = SignInForm
    redirect_authenticated_user = True

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(**kwargs, has_accounts=User.objects.exists())


class ChangePassword(SuccessMessageMixin, PasswordChangeView):
    template_name = "accounts/password.html"
    form_class = ChangePasswordForm
    success_url = reverse_lazy("library")
    success_message = gettext_lazy(
        "Your password is changed. Any API tokens that you had no longer work."
    )


class ChoosePassword(PasswordResetConfirmView):
    """Where an invitation or a reset link leads."""

    template_name = "accounts/choose_password.html"
    form_class = ChoosePasswordForm
    success_url = reverse_lazy("library")
    post_reset_login = True
    post_reset_login_backend = BACKEND

    def get_user(self, uidb64: str) -> Any:
        person = super().get_user(uidb64)
        return person if person and person.is_active else None

    def form_valid(self, form: Any) -> HttpResponse:
        lift_lockouts(username=form.user.get_username())
        return super().form_valid(form)


@login_not_required
@transaction.atomic
def first_account(request: HttpRequest, token: str) -> HttpResponse:
    expected = setup_path()
    if expected is None:
        messages.info(
            request,
            gettext("That link has been used already. Sign in with the account that was made."),
        )
        return redirect("login")
    if not constant_time_compare(request.path, expected):
        raise Http404
    form = FirstAccountForm(request.POST or None)
    if form.is_valid():
        login(request, form.save(), BACKEND)
        return redirect("library")
    return render(request, "accounts/first.html", {"form": form})


@allow(get=VIEWER, post=VIEWER)
def tokens(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    if "revoke" in request.POST:
        revoke(user, request.POST["revoke"])
        return redirect("tokens")
    form = TokenForm(request.POST or None, label_suffix="")
    if form.is_valid():
        request.session["new_token"] = Token.issue(user, form.cleaned_data["name"])
        request.session.save()  # with the token, so that a double click's answer finds it too
        request.session.modified = False
        return redirect("tokens")
    secret = request.session.pop("new_token", None)
    return render(request, "accounts/tokens.html", {"form": form, "secret": secret})


logout = allow(post=VIEWER)(LogoutView.as_view())
change_password = allow(get=VIEWER, post=VIEWER)(ChangePassword.as_view())
