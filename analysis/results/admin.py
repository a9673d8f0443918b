from django.contrib import admin

from analysis.models import Analysis, Result
from analysis.pages.read_only_admin import ReadOnlyAdmin


@admin.register(Analysis)
class AnalysisAdmin(ReadOnlyAdmin):
    list_display = ["id", "movie", "system", "created"]
    list_filter = ["system"]
    search_fields = ["movie__title"]


@admin.register(Result)
class ResultAdmin(ReadOnlyAdmin):
    list_display = ["id", "analysis__movie", "female_share", "cut_short", "created"]
    list_select_related = ["analysis__movie"]
    search_fields = ["analysis__movie__title"]
