from collections.abc import Callable
from itertools import groupby
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.db import transaction
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.html import format_html
from django.utils.text import Truncator
from django.utils.translation import gettext, gettext_lazy

from analysis.labels import editing
from analysis.models import Annotation, AnnotationRow, AnnotationSet
from analysis.pages.shortcuts import signed_in
from ml.errors import InputError
from ml.formats.rows import MAX_ROWS
from ml.segments import Label

_RARE = 1000  # rows

type Change = Callable[[AnnotationRow], list[AnnotationRow]]


class AnnotationForm(forms.ModelForm):
    class Meta:
        model = Annotation
        fields = ["set", "start", "end", "label", "text"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.before = [self.instance.row] if self.instance.pk else []

    def clean(self) -> None:
        super().clean()
        given = self.cleaned_data
        if not self.errors:
            after = AnnotationRow(given["start"], given["end"], given["label"])
            try:
                editing.span_with(given.get("set") or self.instance.set, self.before, [after])
            except InputError as error:
                raise forms.ValidationError(str(error)) from error


def _relabel(label: Label) -> Callable[..., None]:
    def action(
        rows_admin: AnnotationAdmin, request: HttpRequest, rows: QuerySet[Annotation]
    ) -> None:
        changed = rows_admin.swap_all(
            request,
            rows.exclude(label=label, pending=False),
            lambda row: [row._replace(label=label.value, pending=False)],
        )
        rows_admin.message_user(
            request,
            gettext("Rows relabelled as {label}: {changed}.").format(label=label, changed=changed),
        )

    action.__name__ = f"relabel_{label}"
    return admin.action(
        description=gettext("Relabel as {label}").format(label=label), permissions=["change"]
    )(action)


@admin.register(Annotation)
class AnnotationAdmin(admin.ModelAdmin):
    form = AnnotationForm
    list_display = ["row", "belongs_to", "words", "listen"]
    list_filter = ["label", "pending"]
    list_per_page = 50
    search_fields = ["text"]
    search_help_text = gettext_lazy("Words of a row, or the title of its film.")
    show_full_result_count = False
    show_facets = admin.ShowFacets.NEVER
    sortable_by = ()
    autocomplete_fields = ["set"]
    actions = [_relabel(label) for label in Label]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Annotation]:
        return super().get_queryset(request).select_related("set__movie")

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Annotation], search_term: str
    ) -> tuple[QuerySet[Annotation], bool]:
        """A rare word takes one pass over the table, not one to count and one to list."""
        if not search_term.strip():
            return queryset, False
        found, _ = super().get_search_results(request, queryset, search_term)
        if len(ids := found.values_list("pk", flat=True)[:_RARE]) < _RARE:
            found = queryset.filter(pk__in=list(ids))
        titled = AnnotationSet.objects.filter(movie__title__icontains=search_term.strip(' "'))
        return (found | queryset.filter(Q(set__in=titled)) if titled.exists() else found), False

    def get_ordering(self, request: HttpRequest) -> list[Any]:
        return ["start"] if "set__id__exact" in request.GET else ["-pk"]

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> list[str]:
        return ["set", "listen"] if obj else []

    @admin.display(description=gettext_lazy("Row"))
    def row(self, annotation: Annotation) -> str:
        return str(annotation.row)

    @admin.display(description=gettext_lazy("Film and set"))
    def belongs_to(self, row: Annotation) -> str:
        return f"{row.set.movie}: {row.set}"

    @admin.display(description=gettext_lazy("Words"))
    def words(self, row: Annotation) -> str:
        return Truncator(row.text).chars(120)

    @admin.display(description=gettext_lazy("Listen"))
    def listen(self, row: Annotation) -> str:
        source = reverse("film-preview", args=[row.set.movie_id])
        player = '<audio controls preload="none" src="{}#t={},{}"></audio>'
        return format_html(player, source, row.start, row.end)

    def changelist_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        return self._or_refusal(super().changelist_view, request, *args, **kwargs)

    def changeform_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        return self._or_refusal(super().changeform_view, request, *args, **kwargs)

    def _or_refusal(
        self, view: Callable[..., HttpResponse], request: HttpRequest, *args: Any, **kwargs: Any
    ) -> HttpResponse:
        """Such as when someone changes a row in the workbench at the same moment."""
        try:
            return view(request, *args, **kwargs)
        except InputError as error:
            self.message_user(request, str(error), messages.ERROR)
            return redirect(request.get_full_path())

    def save_model(self, request: HttpRequest, obj: Annotation, form: Any, change: bool) -> None:
        obj.pending = obj.pending and obj.label == Annotation.PENDING_LABEL
        self._swap(request, obj.set, form.before, [obj.row])
        obj.pk = obj.pk or obj.set.annotations.latest("pk").pk

    def delete_model(self, request: HttpRequest, obj: Annotation) -> None:
        self.delete_queryset(request, Annotation.objects.filter(pk=obj.pk))

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Annotation]) -> None:
        self.swap_all(request, queryset, lambda row: [])

    @transaction.atomic
    def swap_all(self, request: HttpRequest, rows: QuerySet[Annotation], change: Change) -> int:
        if (count := rows.count()) > MAX_ROWS:
            raise InputError(
                gettext("Choose at most {max_rows:,} rows at once.").format(max_rows=MAX_ROWS)
            )
        for labels, own in groupby(rows.order_by("set_id"), lambda row: row.set):
            before = [annotation.row for annotation in own]
            self._swap(request, labels, before, [new for row in before for new in change(row)])
        return count

    def _swap(
        self, request: HttpRequest, labels: AnnotationSet, before: editing.Rows, after: editing.Rows
    ) -> None:
        if before == after:
            return
        editing.swap(labels, before, after, signed_in(request))
        if labels.state == AnnotationSet.State.CHANGED:
            news = format_html(
                gettext("Version {number} of {labels} stays in use until this change is approved."),
                number=labels.version,
                labels=format_html('<a href="{}">{}</a>', labels.get_absolute_url(), labels),
            )
            self.message_user(request, news, messages.WARNING)
