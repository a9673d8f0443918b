"""Labels in the admin. Every change goes through `editing`, and so into the history."""

import json
from collections.abc import Callable
from itertools import groupby
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html, format_html_join

from analysis.labels import editing
from analysis.models import Annotation, AnnotationSet, Edit
from analysis.models.labels import AnnotationRow
from analysis.pages.read_only_admin import ReadOnlyAdmin
from analysis.pages.shortcuts import signed_in
from ml.errors import InputError
from ml.formats.rows import MAX_ROWS
from ml.formats.writers import FORMATS
from ml.segments import Label

_RARE = 1000  # rows


@admin.register(AnnotationSet)
class AnnotationSetAdmin(admin.ModelAdmin):
    list_display = ["name", "movie", "kind", "state", "author", "links"]
    list_filter = ["state", "kind", "has_gender"]
    list_select_related = ["movie"]
    ordering = ["-pk"]
    search_fields = ["name", "author", "source", "movie__title"]
    readonly_fields = ["movie", "kind", "created", "links", "export"]
    actions = ["approve", "return_to_draft"]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False  # sets are imported or started from their film

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """Django would list every annotation, and balk at the read-only history."""
        rows = Annotation.objects.filter(set__in=objs).count()
        return [str(labels) for labels in objs], {"sets": len(objs), "annotations": rows}, set(), []

    @admin.display(description="Open")
    def links(self, labels: AnnotationSet) -> str:
        own = f"?set__id__exact={labels.pk}"
        return _links(
            ("Workbench", reverse("workbench", args=[labels.pk])),
            ("Rows", reverse("admin:analysis_annotation_changelist") + own),
            ("History", reverse("admin:analysis_edit_changelist") + own),
            (
                "Scores",
                reverse("film-evaluation", args=[labels.movie_id]) + f"?reference={labels.pk}",
            ),
            ("Import more", reverse("labels-import", args=[labels.movie_id])),
        )

    def export(self, labels: AnnotationSet) -> str:
        return _links(
            *((f.title, reverse("labels-export", args=[labels.pk, e])) for e, f in FORMATS.items())
        )

    @admin.action(description="Approve as reference", permissions=["change"])
    def approve(self, request: HttpRequest, sets: QuerySet[AnnotationSet]) -> None:
        self._set_state(request, sets, AnnotationSet.State.APPROVED)

    @admin.action(description="Return to draft", permissions=["change"])
    def return_to_draft(self, request: HttpRequest, sets: QuerySet[AnnotationSet]) -> None:
        self._set_state(request, sets, AnnotationSet.State.DRAFT)

    def _set_state(self, request: HttpRequest, sets: QuerySet[AnnotationSet], state: str) -> None:
        for labels in sets:
            self.log_change(request, labels, f"Set to {state}.")
        self.message_user(request, f"Now {state}: {sets.update(state=state)}.")


class AnnotationForm(forms.ModelForm):
    seen = forms.CharField(widget=forms.HiddenInput, required=False)  # the row when the page opened

    class Meta:
        model = Annotation
        fields = ["set", "start", "end", "label", "text"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.before = [_row(self.instance)] if self.instance.pk else []
        self.initial["seen"] = json.dumps(self.before)

    def clean(self) -> None:
        super().clean()
        if (self.cleaned_data["seen"] or "[]") != self.initial["seen"]:
            raise forms.ValidationError("Someone has changed this row meanwhile. Open it again.")


def _relabel(label: Label) -> Callable[..., None]:
    def action(
        model_admin: AnnotationAdmin, request: HttpRequest, rows: QuerySet[Annotation]
    ) -> None:
        model_admin.swap_all(
            request, rows, lambda row: [row._replace(label=label.value, pending=False)]
        )

    action.__name__ = f"relabel_{label}"
    return admin.action(description=f"Relabel as {label}", permissions=["change"])(action)


@admin.register(Annotation)
class AnnotationAdmin(admin.ModelAdmin):
    form = AnnotationForm
    list_display = ["__str__", "set", "set__movie", "text", "listen"]
    list_filter = ["label", "pending"]
    list_per_page = 50
    search_fields = ["text"]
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
        found, duplicates = super().get_search_results(request, queryset, search_term)
        if search_term and len(ids := found.values_list("pk", flat=True)[:_RARE]) < _RARE:
            found = queryset.filter(pk__in=list(ids))
        return found, duplicates

    def get_ordering(self, request: HttpRequest) -> list[Any]:
        return ["start"] if "set__id__exact" in request.GET else ["-pk"]

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> list[str]:
        return ["set", "listen"] if obj else []

    def listen(self, row: Annotation) -> str:
        source = reverse("film-preview", args=[row.set.movie_id])
        player = '<audio controls preload="none" src="{}#t={},{}" style="height: 2rem"></audio>'
        return format_html(player, source, row.start, row.end)

    def save_model(self, request: HttpRequest, obj: Annotation, form: Any, change: bool) -> None:
        obj.pending = obj.pending and obj.label == Annotation.PENDING_LABEL
        editing.swap(obj.set, form.before, [_row(obj)], signed_in(request))
        obj.pk = obj.pk or obj.set.annotations.latest("pk").pk

    def delete_model(self, request: HttpRequest, obj: Annotation) -> None:
        self.delete_queryset(request, Annotation.objects.filter(pk=obj.pk))

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Annotation]) -> None:
        self.swap_all(request, queryset, lambda row: [])

    @transaction.atomic
    def swap_all(
        self,
        request: HttpRequest,
        rows: QuerySet[Annotation],
        change: Callable[[AnnotationRow], list[AnnotationRow]],
    ) -> None:
        if rows.count() > MAX_ROWS:
            self.message_user(request, f"Choose at most {MAX_ROWS:,} rows at once.", messages.ERROR)
            return
        for labels, own in groupby(
            rows.select_related("set").order_by("set_id"), lambda row: row.set
        ):
            before = [_row(annotation) for annotation in own]
            editing.swap(
                labels, before, [new for row in before for new in change(row)], signed_in(request)
            )


@admin.register(Edit)
class EditAdmin(ReadOnlyAdmin):
    list_display = ["time", "user", "set", "summary"]
    list_select_related = ["user", "set"]
    search_fields = ["user__username", "set__name"]
    show_full_result_count = False
    actions = ["revert"]

    def has_revert_permission(self, request: HttpRequest) -> bool:
        return signed_in(request).has_perm("analysis.change_annotation")

    @admin.action(description="Revert the selected changes", permissions=["revert"])
    def revert(self, request: HttpRequest, edits: QuerySet[Edit]) -> None:
        try:
            with transaction.atomic():
                reverted = [
                    editing.revert(edit, signed_in(request)) for edit in edits.order_by("-pk")
                ]
        except InputError as error:
            self.message_user(
                request, f"{error} Revert later changes to the same rows too.", messages.ERROR
            )
        else:
            self.message_user(request, f"Changes reverted: {len(reverted)}.")


def _row(annotation: Annotation) -> AnnotationRow:
    return AnnotationRow(*(getattr(annotation, name) for name in AnnotationRow._fields))


def _links(*links: tuple[str, str]) -> str:
    return format_html_join(" · ", '<a href="{1}">{0}</a>', links)
