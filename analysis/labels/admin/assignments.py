from typing import Any

from django import forms
from django.contrib import admin
from django.contrib.admin.widgets import AutocompleteSelectMultiple
from django.db.models import Count, OuterRef, Q, QuerySet, Subquery
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.html import format_html
from django.utils.translation import gettext, gettext_lazy

from analysis.models import Annotation, AnnotationSet, Assignment, Movie, User


class AssignForm(forms.ModelForm):
    annotator = forms.ModelChoiceField(
        User.objects.filter(role__gte=User.Role.ANNOTATOR, is_active=True),
        label=gettext_lazy("Annotator"),
    )
    films = forms.ModelMultipleChoiceField(
        Movie.objects.all(),
        widget=AutocompleteSelectMultiple(Assignment._meta.get_field("movie"), admin.site),
        label=gettext_lazy("Films"),
        help_text=gettext_lazy("Type part of a title. You can choose several."),
    )

    class Meta:
        model = Assignment
        fields = ["annotator"]


@admin.register(Assignment)
class AssignmentAdmin(admin.ModelAdmin):
    form = AssignForm
    list_display = ["film", "annotator", "progress", "assigned"]
    list_display_links = None
    list_filter = [("annotator", admin.RelatedOnlyFieldListFilter)]
    list_select_related = ["movie", "annotator"]
    search_fields = ["movie__title", "annotator__username"]

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def get_fields(self, request: HttpRequest, obj: Any = None) -> list[Any]:
        return ["annotator", "movie" if obj else "films"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Assignment]:
        """Progress is that of the annotator's latest set for the film."""
        own = AnnotationSet.objects.filter(
            movie=OuterRef("movie"),
            started_by=OuterRef("annotator"),
            kind=AnnotationSet.Kind.LABELS,
        ).order_by("-pk")[:1]
        rows = Annotation.objects.filter(set=OuterRef("latest")).values("set")
        assignments: QuerySet[Assignment] = super().get_queryset(request)
        return assignments.annotate(latest=Subquery(own.values("pk"))).annotate(
            state=Subquery(own.values("state")),
            row_count=Subquery(rows.annotate(count=Count("pk")).values("count")),
            done=Subquery(rows.annotate(count=Count("pk", Q(pending=False))).values("count")),
        )

    @admin.display(description=gettext_lazy("Film"), ordering="movie__title")
    def film(self, assignment: Assignment) -> str:
        address = reverse("film-labels", args=[assignment.movie_id])
        return format_html('<a href="{}">{}</a>', address, assignment.movie)

    @admin.display(description=gettext_lazy("Progress"))
    def progress(self, assignment: Any) -> str:
        if not assignment.latest:
            return gettext("Not started")
        return format_html(
            '<a href="{}">{}</a>. {}.',
            reverse("labels", args=[assignment.latest]),
            gettext("{done} of {count} rows done").format(
                done=assignment.done or 0, count=assignment.row_count or 0
            ),
            AnnotationSet.State(assignment.state).label,
        )

    def save_model(self, request: HttpRequest, obj: Assignment, form: Any, change: bool) -> None:
        made = [
            Assignment.objects.get_or_create(movie=movie, annotator=obj.annotator)
            for movie in form.cleaned_data["films"]
        ]
        obj.pk, obj.movie = made[0][0].pk, made[0][0].movie
        count = sum(is_new for _, is_new in made)
        self.message_user(
            request,
            gettext("Films newly assigned to {annotator}: {count}.").format(
                annotator=obj.annotator, count=count
            ),
        )

    def response_add(self, request: HttpRequest, obj: Any, *args: Any) -> HttpResponse:
        return self.response_post_save_add(request, obj)
