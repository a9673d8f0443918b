from typing import Any

from django.contrib import admin
from django.http import HttpRequest

from analysis.models import Collection, Field, Genre, Movie


@admin.register(Collection, Field, Genre)
class NamedAdmin(admin.ModelAdmin):
    search_fields = ["name"]


@admin.register(Movie)
class MovieAdmin(admin.ModelAdmin):
    """Films come and go on the site itself, which also looks after their files."""

    list_display = ["title", "year", "file_name", "added"]
    search_fields = ["title", "file_name"]
    autocomplete_fields = ["genres", "collections"]
    exclude = ["edition_of"]
    readonly_fields = ["file_name", "size", "sha256", "added", "added_by"]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def save_model(self, request: HttpRequest, obj: Movie, form: Any, change: bool) -> None:
        # Only what was changed here: workers write the other fields.
        obj.save(update_fields=set(form.changed_data) - set(self.autocomplete_fields))
