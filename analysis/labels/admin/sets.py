from typing import Any

from django import forms
from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html, format_html_join
from django.utils.translation import gettext, gettext_lazy

from analysis.labels import approving, editing
from analysis.models import Annotation, AnnotationSet, LabelVersion
from analysis.pages.shortcuts import signed_in
from ml.errors import InputError
from ml.formats.writers import FORMATS


class AnnotationSetForm(forms.ModelForm):
    class Meta:
        model = AnnotationSet
        fields = ["name", "source", "author", "span_start", "span_end", "times_from"]

    def clean_span_end(self) -> float:
        end: float = self.cleaned_data["span_end"]
        try:
            if "span_end" in self.changed_data:
                editing.refuse_past_the_end(self.instance, end)
        except InputError as error:
            raise forms.ValidationError(str(error)) from error
        return end


@admin.register(AnnotationSet)
class AnnotationSetAdmin(admin.ModelAdmin):
    form = AnnotationSetForm
    list_display = ["name", "movie", "kind", "approval", "links"]
    list_filter = ["state", "is_reference", "kind", "has_gender"]
    list_select_related = ["movie"]
    ordering = ["-pk"]
    search_fields = ["name", "author", "source", "movie__title"]
    readonly_fields = ["movie", "kind", "approval", "created", "links", "export"]
    actions = ["approve", "return_to_draft"]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False  # sets are imported or started from their film

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """Django would list every annotation, and balk at the read-only history."""
        counts = {
            gettext("sets of labels"): len(objs),
            gettext("approved versions"): LabelVersion.objects.filter(set__in=objs).count(),
            gettext("rows of labels"): Annotation.objects.filter(set__in=objs).count(),
        }
        return [str(labels) for labels in objs], counts, set(), []

    def save_model(self, request: HttpRequest, obj: AnnotationSet, form: Any, change: bool) -> None:
        obj.save(update_fields=["name", "source", "author"])
        user, span, times_from = signed_in(request), obj.span, obj.times_from
        if {"span_start", "span_end"} & set(form.changed_data):
            summary = gettext("Span is now {start:.2f}–{end:.2f}").format(
                start=span[0], end=span[1]
            )
            editing.swap(obj, [], [], user, summary, span)
        if "times_from" in form.changed_data:
            editing.set_times_from(obj, times_from, user)

    @admin.display(description=gettext_lazy("State"), ordering="state")
    def approval(self, labels: AnnotationSet) -> str:
        return labels.approval

    @admin.display(description=gettext_lazy("Open"))
    def links(self, labels: AnnotationSet) -> str:
        own = f"?set__id__exact={labels.pk}"
        scores = reverse("film-evaluation", args=[labels.movie_id]) + f"?reference={labels.pk}"
        return _links(
            (gettext("Page"), labels.get_absolute_url()),
            (gettext("Workbench"), reverse("workbench", args=[labels.pk])),
            (gettext("Rows"), reverse("admin:analysis_annotation_changelist") + own),
            (gettext("History"), reverse("admin:analysis_edit_changelist") + own),
            *([(gettext("Scores"), scores)] if labels.state != AnnotationSet.State.DRAFT else []),
        )

    @admin.display(description=gettext_lazy("Export"))
    def export(self, labels: AnnotationSet) -> str:
        return _links(
            *((f.title, reverse("labels-export", args=[labels.pk, e])) for e, f in FORMATS.items())
        )

    @admin.action(description=gettext_lazy("Approve as reference"), permissions=["change"])
    def approve(self, request: HttpRequest, sets: QuerySet[AnnotationSet]) -> None:
        for labels in sets.order_by("pk"):
            try:
                number = approving.approve(labels, signed_in(request)).number
            except InputError as error:
                news = gettext("{labels} of {film} was not approved. {error}")
                self._tell(request, labels, news, messages.ERROR, error=error)
                continue
            self.log_change(
                request, labels, gettext("Approved version {number}.").format(number=number)
            )
            if labels.is_reference:
                news = gettext(
                    "{labels} of {film} is approved as version {number}, and is the reference."
                )
                self._tell(request, labels, news, number=number)
            else:
                news = gettext(
                    "{labels} of {film} is approved as version {number}, but is not the "
                    "film's reference. You can make it so on its page."
                )
                self._tell(request, labels, news, messages.WARNING, number=number)

    @admin.action(description=gettext_lazy("Return to draft"), permissions=["change"])
    def return_to_draft(self, request: HttpRequest, sets: QuerySet[AnnotationSet]) -> None:
        approved = list(sets.exclude(state=AnnotationSet.State.DRAFT))
        for labels in approved:
            if labels.is_reference:
                news = gettext(
                    "{labels} of {film} was the film's reference, so the film now has none."
                )
                self._tell(request, labels, news, messages.WARNING)
            approving.withdraw(labels)
            self.log_change(request, labels, gettext("Returned to draft."))
        self.message_user(
            request, gettext("Sets returned to draft: {count}.").format(count=len(approved))
        )

    def _tell(
        self,
        request: HttpRequest,
        labels: AnnotationSet,
        news: str,
        level: int = messages.INFO,
        **facts: object,
    ) -> None:
        link = _links((labels.name, labels.get_absolute_url()))
        self.message_user(
            request, format_html(news, labels=link, film=labels.movie, **facts), level
        )


def _links(*links: tuple[str, str]) -> str:
    return format_html_join(" · ", '<a href="{1}">{0}</a>', links)
