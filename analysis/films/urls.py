from django.urls import path

from analysis.films import playback, views

urlpatterns = [
    path("films/<int:pk>/edit/", views.edit, name="film-edit"),
    path("films/<int:pk>/peaks", playback.peaks, name="film-peaks"),
    path("films/<int:pk>/picture/<int:start>-<int:end>", playback.picture, name="film-picture"),
    path("films/<int:pk>/still/<int:time>", playback.still, name="film-still"),
    path("films/<int:pk>/player/", playback.player, name="film-player"),
    path("films/<int:pk>/media", playback.media, name="film-media"),
    path("films/<int:pk>/preview", playback.preview, name="film-preview"),
]
