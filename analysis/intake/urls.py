from django.urls import path

from analysis.intake import tus, views

urlpatterns = [
    path("add/", views.add, name="add"),
    path("films/<int:pk>/outcome/", views.outcome, name="upload-outcome"),
    path("sample/", views.sample, name="sample"),
    path("intake/", views.intake, name="intake"),
    path("intake/<int:pk>/", views.report, name="intake-report"),
    path("uploads/", tus.uploads, name="uploads"),
    path("uploads/<uuid:pk>", tus.upload, name="upload"),
]
