from django.contrib import admin
from django.utils.translation import gettext_lazy

from analysis.models import Analysis, Result
from analysis.pages.read_only_admin import ReadOnlyAdmin


@admin.register(Analysis)
class AnalysisAdmin(ReadOnlyAdmin):
    list_display = ["id", "movie", "system", "created"]
    list_filter = ["system"]
    search_fields = ["movie__title"]


@admin.register(Result)
class ResultAdmin(ReadOnlyAdmin):
    list_display = ["id", "film", "share", "cut_short", "created"]
    list_select_related = ["analysis__movie"]
    search_fields = ["analysis__movie__title"]

    @admin.display(description=gettext_lazy("Film"), ordering="analysis__movie__title")
    def film(self, result: Result) -> str:
        return str(result.analysis.movie)

    @admin.display(description=gettext_lazy("Automatic share"), ordering="female_share")
    def share(self, result: Result) -> str | None:
        return None if result.female_share is None else f"{result.female_share:.1%}"
