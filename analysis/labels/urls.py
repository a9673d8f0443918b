from django.urls import path

from analysis.labels import imports, subtitles, views, workbench

urlpatterns = [
    path("films/<int:pk>/labels/", views.overview, name="film-labels"),
    path("films/<int:pk>/labels/import/", imports.import_labels, name="labels-import"),
    path("films/<int:pk>/labels/start/", views.start, name="labels-start"),
    path("films/<int:pk>/labels/combine/", views.combine, name="labels-combine"),
    path("films/<int:pk>/labels/compare/", views.compare, name="labels-compare"),
    path("films/<int:pk>/subtitles/", imports.add_subtitles, name="subtitle-add"),
    path("subtitles/<int:pk>/", subtitles.subtitle, name="subtitle"),
    path("labels/<int:pk>/", views.details, name="labels"),
    path("labels/<int:pk>/export.<str:extension>", views.export, name="labels-export"),
    path("labels/<int:pk>/decide/", views.decide, name="labels-decide"),
    path(
        "labels/<int:pk>/versions/<int:number>.<str:extension>",
        views.export_version,
        name="version-export",
    ),
    path("labels/<int:pk>/workbench/", workbench.workbench, name="workbench"),
    path("labels/<int:pk>/rows/", workbench.rows, name="labels-rows"),
]
