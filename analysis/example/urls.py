from django.urls import path

from analysis.example import views

urlpatterns = [
    path("example/", views.add, name="example"),
    path("example/remove/", views.remove, name="example-remove"),
]
