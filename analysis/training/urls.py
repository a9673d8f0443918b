from django.urls import path

from analysis.training import views

urlpatterns = [
    path("systems/", views.index, name="systems"),
    path("systems/new/", views.new, name="training-new"),
    path("systems/<int:pk>/", views.trained_system, name="trained-system"),
]
