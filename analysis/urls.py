"""Every route needs a login unless its view says `login_not_required`."""

from django.contrib.auth import views as auth
from django.urls import path

from analysis.views import accounts, film, library, playback, tus

urlpatterns = [
    path("", library.library, name="library"),
    path("add/", library.add, name="add"),
    path("sample/", library.sample, name="sample"),
    path("limits/", library.limits, name="limits"),
    path("films/<int:pk>/", film.film, name="film"),
    path("films/<int:pk>/status/", film.status, name="film-status"),
    path("films/<int:pk>/edit/", film.edit, name="film-edit"),
    path("films/<int:pk>/delete/", film.delete, name="film-delete"),
    path("films/<int:pk>/analyse/", film.analyse, name="film-analyse"),
    path("films/<int:pk>/cancel/", film.cancel, name="film-cancel"),
    path("films/<int:pk>/tracks/", film.tracks, name="film-tracks"),
    path("films/<int:pk>/segments.csv", film.segments, name="film-segments"),
    path("films/<int:pk>/player/", playback.player, name="film-player"),
    path("films/<int:pk>/media", playback.media, name="film-media"),
    path("films/<int:pk>/preview", playback.preview, name="film-preview"),
    path("uploads/", tus.uploads, name="uploads"),
    path("uploads/<uuid:pk>", tus.upload, name="upload"),
    path("login/", accounts.Login.as_view(), name="login"),
    path("logout/", auth.LogoutView.as_view(), name="logout"),
    path("password/", accounts.ChangePassword.as_view(), name="password"),
    path("setup/<str:token>/", accounts.first_account, name="first-account"),
]
