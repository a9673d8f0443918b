from django.urls import path

from analysis.spotchecks import views

urlpatterns = [
    path("checks/", views.index, name="checks"),
    path("checks/<int:pk>/", views.check, name="check"),
    path("checks/<int:pk>/listen/", views.listen, name="check-listen"),
    path("films/<int:pk>/check/", views.of_film, name="film-check"),
]
