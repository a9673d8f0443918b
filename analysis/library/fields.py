"""Genres, collections, series and fields: renaming and merging their values."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext, ngettext

from analysis.films.details import LABELS
from analysis.films.renaming import change_kind, rename, rename_value
from analysis.films.vocabulary import NAMED, Vocabulary, alike, key_of
from analysis.library.forms import FieldForm, RenameForm
from analysis.models import Field
from analysis.pages.access import MANAGER, allow
from analysis.pages.shortcuts import ask_first, names_in_words
from ml.formats.field_values import Kind
from ml.words import fold

VALUES_PER_PAGE = 200


@allow(get=MANAGER, post=MANAGER)
def fields(request: HttpRequest) -> HttpResponse:
    form = FieldForm(request.POST or None, label_suffix="")
    if form.is_valid():
        messages.info(
            request,
            gettext("{field} can now be filled in under a film's Edit details.").format(
                field=form.save()
            ),
        )
        return redirect("fields")
    counted = Field.objects.annotate(films=Count("facts__movie", distinct=True)).order_by("key")
    context = {"lists": {key: LABELS[key] for key in NAMED}, "fields": counted, "form": form}
    return render(request, "library/fields.html", context)


@allow(get=MANAGER, post=MANAGER)
def values(request: HttpRequest, key: str) -> HttpResponse:
    field = Vocabulary().fields.get(key)
    if not (field or key in NAMED):
        raise Http404
    counts = _counts(key, field)
    form = RenameForm(counts, request.POST or None)
    if form.is_valid():
        return _rename(request, key, form.cleaned_data["old"], form.cleaned_data["new"])
    listed = [(value, counts[value]) for value in sorted(counts, key=fold)]
    context = {
        "title": field or LABELS[key],
        "field": field,
        "form": form,
        "alike": alike(counts)[:20],
        "page": Paginator(listed, VALUES_PER_PAGE).get_page(request.GET.get("page")),
    }
    return render(request, "library/values.html", context)


@allow(get=MANAGER, post=MANAGER)
def edit_field(request: HttpRequest, pk: int) -> HttpResponse:
    field = get_object_or_404(Field, pk=pk)
    count = field.facts.values("movie").distinct().count()
    if "delete" in request.POST:
        detail = ngettext(
            "{count} film loses its value for it.", "{count} films lose their values for it.", count
        ).format(count=count)
        if question := ask_first(
            request,
            gettext("Delete the field {field}?").format(field=field),
            detail,
            gettext("Delete"),
        ):
            return question
        messages.info(request, gettext("The field {field} was deleted.").format(field=field))
        field.delete()
        return redirect("fields")
    form = FieldForm(request.POST or None, instance=Field.objects.get(pk=pk), label_suffix="")
    if not form.is_valid():
        return render(request, "library/field.html", {"field": field, "form": form})
    rename(field, form.cleaned_data["name"])
    change_kind(field, Kind(form.cleaned_data["kind"]))
    return redirect("field-values", key_of(pk))


def _counts(key: str, field: Field | None) -> dict[str, int]:
    if field:
        has_choices = field.kind in (Kind.CHOICE, Kind.CHOICES)
        # Of a number, only what is no number, such as TBC.
        facts = field.facts.all() if has_choices else field.facts.filter(number=None)
        return dict(facts.values_list("value").annotate(Count("movie")))
    films = Count("episodes" if key == "series" else "movies")
    return dict(NAMED[key]._default_manager.values_list("name").annotate(films))


def _rename(request: HttpRequest, key: str, old: list[str], new: str) -> HttpResponse:
    spellings = Vocabulary().spellings(key)
    existing = Vocabulary().spelt(key, [new])[0]
    merged = {*old, *([existing] if existing in spellings.values() else [])}
    if old == [new]:
        messages.info(request, gettext("It has that name already, so nothing was changed."))
        return redirect("field-values", key)
    if len(merged) > 1:
        detail = gettext("{values} become one, and cannot be told apart again.").format(
            values=names_in_words(sorted(merged))
        )
        if question := ask_first(
            request, gettext("Merge them into {new}?").format(new=new), detail, gettext("Merge")
        ):
            return question
    # The one that has the name goes first, since it may only be spelt in a new way.
    for value in sorted(merged, key=lambda value: value != existing):
        rename_value(key, value, new)
    values = names_in_words(sorted(merged))
    messages.info(
        request,
        gettext("{values} were merged into {new}.").format(values=values, new=new)
        if len(merged) > 1
        else gettext("{values} was renamed to {new}.").format(values=values, new=new),
    )
    return redirect("field-values", key)
