from django.urls import path

from analysis.evaluation import views

urlpatterns = [
    path("evaluation/", views.all_films, name="evaluation"),
    path("films/<int:pk>/evaluation/", views.film, name="film-evaluation"),
]
