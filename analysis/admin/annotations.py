from django.contrib import admin

from analysis.models import Annotation, AnnotationSet


@admin.register(AnnotationSet)
class AnnotationSetAdmin(admin.ModelAdmin):
    list_display = ["name", "movie", "author", "created"]
    list_select_related = ["movie", "author"]
    search_fields = ["name", "movie__title"]
    autocomplete_fields = ["movie"]


@admin.register(Annotation)
class AnnotationAdmin(admin.ModelAdmin):
    list_display = ["set", "start", "end", "label"]
    list_filter = ["label"]
    autocomplete_fields = ["set"]
