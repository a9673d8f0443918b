from typing import Any

from django.contrib import admin
from django.http import HttpRequest

from analysis.models import Analysis, Result


class ReadOnlyAdmin(admin.ModelAdmin):
    """Only workers write runs and results."""

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


@admin.register(Analysis)
class AnalysisAdmin(ReadOnlyAdmin):
    list_display = ["id", "movie", "system", "state", "attempts", "requested", "finished"]
    list_filter = ["state", "system"]
    search_fields = ["movie__title"]


@admin.register(Result)
class ResultAdmin(ReadOnlyAdmin):
    list_display = ["id", "analysis__movie", "female_share", "cut_short", "created"]
    list_select_related = ["analysis__movie"]
    search_fields = ["analysis__movie__title"]
