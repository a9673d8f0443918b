"""The administrator's pages."""

from django.contrib import messages
from django.db.models import Count
from django.db.models.functions import Lower
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from analysis.accounts import people
from analysis.accounts.forms import InvitationForm, PersonForm
from analysis.models import User
from analysis.pages.access import ADMINISTRATOR, allow
from ml.errors import InputError


@allow(get=ADMINISTRATOR, post=ADMINISTRATOR)
def everyone(request: HttpRequest) -> HttpResponse:
    form = InvitationForm(request.POST or None, label_suffix="")
    if form.is_valid():
        form.instance.set_unusable_password()
        return redirect(form.save())
    listed = User.objects.annotate(token_count=Count("tokens"))
    context = {"form": form, "people": listed.order_by("-is_active", Lower("username"))}
    return render(request, "accounts/people.html", context)


@allow(get=ADMINISTRATOR, post=ADMINISTRATOR)
def person(request: HttpRequest, pk: int) -> HttpResponse:
    shown, edited = (get_object_or_404(User, pk=pk) for _ in range(2))  # a form changes its own
    is_edit = request.POST.get("action") == "save"
    form = PersonForm(request.POST if is_edit else None, instance=edited, label_suffix="")
    if request.method == "POST" and (not is_edit or form.is_valid()):
        try:
            with people.keeping_an_administrator():
                return _change(request, edited, form)
        except InputError as error:
            messages.error(request, str(error))
            return redirect(shown)
    path = people.password_path(shown)
    context = {"person": shown, "form": form, "link": path and request.build_absolute_uri(path)}
    return render(request, "accounts/person.html", context)


def _change(request: HttpRequest, person: User, form: PersonForm) -> HttpResponse:
    is_self = person == request.user
    match request.POST.get("action"):
        case "save":
            person.save(update_fields=form.changed_data)
            return redirect("library" if is_self and not person.is_superuser else "people")
        case "delete":
            person.delete()
            return redirect("people")
        case "reset" if not is_self:  # they would be signed out before they saw the link
            people.reset_password(person)
    people.revoke(person, request.POST.get("revoke", ""))
    return redirect(person)
