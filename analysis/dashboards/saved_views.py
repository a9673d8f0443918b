"""Views that are kept by name, for everyone on the site."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext, gettext_lazy

from analysis.dashboards.exploration import PAGES, Exploration
from analysis.models import SavedView
from analysis.pages.access import ANNOTATOR, VIEWER, allow
from analysis.pages.shortcuts import ask_first


class NameForm(forms.Form):
    name = forms.CharField(label=gettext_lazy("Name"), max_length=200)
    replace = forms.BooleanField(
        label=gettext_lazy("Replace the view of that name"), required=False
    )

    def clean(self) -> dict[str, Any]:
        name = self.cleaned_data.get("name")
        if SavedView.objects.filter(name=name).exists() and not self.cleaned_data["replace"]:
            self.add_error(
                "name", gettext("There is a view of that name. Choose another, or replace it.")
            )
        return self.cleaned_data


@allow(get=VIEWER)
def index(request: HttpRequest) -> HttpResponse:
    return render(request, "dashboards/saved_views.html", {"views": SavedView.objects.all()})


@allow(get=ANNOTATOR, post=ANNOTATOR)
def save(request: HttpRequest) -> HttpResponse:
    if (page := request.GET.get("view", "overview")) not in PAGES:
        raise Http404
    exploration = Exploration(page, request.GET)
    suggestion = f"{exploration.finding.title} ({exploration.selection.describe()})"
    form = NameForm(request.POST or None, initial={"name": suggestion[:200]}, label_suffix="")
    if form.is_valid():
        view, _ = SavedView.objects.update_or_create(
            name=form.cleaned_data["name"], defaults={"page": page, "query": exploration.query}
        )
        messages.info(request, gettext("Saved as “{view}”.").format(view=view))
        return redirect(view)
    if not form.errors:
        del form.fields["replace"]
    return render(request, "dashboards/save_view.html", {"form": form, "exploration": exploration})


@allow(post=ANNOTATOR)
def delete(request: HttpRequest, pk: int) -> HttpResponse:
    view = get_object_or_404(SavedView, pk=pk)
    detail = gettext("Its films stay, and so do the sections of reports that were made from it.")
    if question := ask_first(
        request, gettext("Delete the view “{view}”?").format(view=view), detail, gettext("Delete")
    ):
        return question
    view.delete()
    messages.info(request, gettext("The view “{view}” is deleted.").format(view=view))
    return redirect("saved-views")
