from django.urls import path

from analysis.reports import views

urlpatterns = [
    path("report", views.selection, name="report"),
    path("films/<int:pk>/report", views.film, name="film-report"),
    path("studies/new/", views.new_study, name="study-new"),
    path("studies/<int:pk>.zip", views.study, name="study"),
]
