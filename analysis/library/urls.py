from django.urls import path

from analysis.library import bulk, editions, fields, repairs, series, update_views, views

urlpatterns = [
    path("", views.library, name="library"),
    path("bulk/", bulk.bulk, name="bulk"),
    path("series/<int:pk>/", series.series, name="series"),
    path("films/<int:pk>/editions/", editions.editions, name="film-editions"),
    path("fields/", fields.fields, name="fields"),
    path("fields/<slug:key>/", fields.values, name="field-values"),
    path("fields/<int:pk>/edit/", fields.edit_field, name="field-edit"),
    path("repairs/", repairs.repairs, name="repairs"),
    path("older-results/", update_views.index, name="library-updates"),
]
