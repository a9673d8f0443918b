from django.urls import path

from analysis.library import views

urlpatterns = [
    path("", views.library, name="library"),
    path("bulk/", views.bulk, name="bulk"),
]
