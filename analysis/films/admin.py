from typing import Any

from django.contrib import admin
from django.http import HttpRequest

from analysis.films.details import LABELS, set_details
from analysis.films.vocabulary import LISTS
from analysis.models import Collection, Field, Genre, Movie
from analysis.models.films import Source


@admin.register(Collection, Field, Genre)
class NamedAdmin(admin.ModelAdmin):
    fields = ["name"]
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
        obj.save(update_fields=set(form.changed_data) - LABELS.keys())
        wanted = {key: form.cleaned_data[key] for key in form.changed_data if key in LABELS}
        wanted |= {key: list(map(str, wanted[key])) for key in LISTS if key in wanted}
        wanted |= {"series": str(obj.series or "")} if "series" in wanted else {}
        set_details(obj, wanted, Source.PERSON)
