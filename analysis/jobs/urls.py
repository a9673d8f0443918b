from django.urls import path

from analysis.jobs import views

urlpatterns = [
    path("queue/", views.queue, name="queue"),
    path("queue/<int:pk>/", views.job, name="job"),
]
