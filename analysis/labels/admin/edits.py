from typing import Any

from django.contrib import admin, messages
from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext, gettext_lazy

from analysis.labels import editing
from analysis.models import AnnotationSet, Edit, Movie
from analysis.pages.read_only_admin import ReadOnlyAdmin
from analysis.pages.shortcuts import signed_in
from ml.errors import InputError


class LabelledFilmFilter(admin.RelatedFieldListFilter):
    def field_choices(self, field: Any, request: HttpRequest, model_admin: Any) -> list[Any]:
        labelled = Exists(AnnotationSet.objects.filter(movie=OuterRef("pk")))
        films = Movie.objects.filter(labelled).order_by("title")
        return [(movie.pk, str(movie)) for movie in films]


@admin.register(Edit)
class EditAdmin(ReadOnlyAdmin):
    list_display = ["time", "user_name", "belongs_to", "summary"]
    list_filter = ["time", "user_name", ("set__movie", LabelledFilmFilter)]
    list_select_related = ["set__movie"]
    date_hierarchy = "time"
    fields = ["time", "user_name", "set", "summary", "before", "after", "span_before", "span_after"]
    search_fields = ["user_name", "set__name", "set__movie__title"]
    show_full_result_count = False
    show_facets = admin.ShowFacets.NEVER
    actions = ["revert"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Edit]:
        return super().get_queryset(request).defer("before", "after")

    @admin.display(description=gettext_lazy("Film and set"))
    def belongs_to(self, edit: Edit) -> str:
        return f"{edit.set.movie}: {edit.set}"

    def has_revert_permission(self, request: HttpRequest) -> bool:
        return signed_in(request).has_perm("analysis.change_annotation")

    @admin.action(description=gettext_lazy("Revert the selected changes"), permissions=["revert"])
    def revert(self, request: HttpRequest, edits: QuerySet[Edit]) -> None:
        user = signed_in(request)
        try:
            with transaction.atomic():
                reverted = [editing.revert(edit, user) for edit in edits.order_by("-pk")]
        except editing.ConflictError as error:
            advice = gettext("Revert later changes to the same rows too.")
            self.message_user(request, f"{error} {advice}", messages.ERROR)
        except InputError as error:
            self.message_user(
                request, gettext("{error} Nothing was changed.").format(error=error), messages.ERROR
            )
        else:
            self.message_user(
                request, gettext("Changes reverted: {count}.").format(count=len(reverted))
            )
