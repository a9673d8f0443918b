from django.urls import path

from analysis.reports import editing, views

urlpatterns = [
    path("report", views.selection_file, name="report"),
    path("report.<str:extension>", views.selection_file, name="report-file"),
    path("films/<int:pk>/report", views.film_file, name="film-report"),
    path("films/<int:pk>/report.<str:extension>", views.film_file, name="film-report-file"),
    path("series/<int:pk>/report", views.series_file, name="series-report"),
    path("reports/", views.index, name="reports"),
    path("reports/new/", editing.new, name="report-new"),
    path("reports/add-view/", editing.add_view, name="report-add-view"),
    path("reports/<int:pk>/", views.saved, name="saved-report"),
    path("reports/<int:pk>.<str:extension>", views.saved_file, name="saved-report-file"),
    path("reports/<int:pk>/logo", views.logo, name="report-logo"),
    path("reports/<int:pk>/details/", editing.details, name="report-details"),
    path("reports/<int:pk>/again/", editing.run_again, name="report-again"),
    path("reports/<int:pk>/delete/", editing.delete, name="report-delete"),
    path("reports/<int:pk>/add/", editing.add_section, name="section-new"),
    path("reports/<int:pk>/freeze/", views.new_study, name="report-freeze"),
    path("reports/sections/<int:pk>/", views.section, name="section"),
    path("reports/sections/<int:pk>/edit/", editing.edit_section, name="section-edit"),
    path("reports/sections/<int:pk>/move/", editing.move_section, name="section-move"),
    path("reports/sections/<int:pk>/delete/", editing.delete_section, name="section-delete"),
    path("studies/new/", views.new_study, name="study-new"),
    path("studies/<int:pk>.zip", views.study, name="study"),
]
