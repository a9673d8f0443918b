from django.urls import path

from analysis.manual import views

urlpatterns = [
    path("help/", views.start, name="help"),
    path("help/<slug:name>.md", views.page, name="help-page"),
    path("help/pictures/<slug:name>.png", views.picture, name="help-picture"),
]
