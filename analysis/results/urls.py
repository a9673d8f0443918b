from django.urls import path

from analysis.results import correction_views, listening, systems_tab, views

urlpatterns = [
    path("films/<int:pk>/", views.film, name="film"),
    path("films/<int:pk>/status/", views.status, name="film-status"),
    path("films/<int:pk>/exclude/", views.exclude, name="film-exclude"),
    path("films/<int:pk>/analyse/", views.analyse, name="film-analyse"),
    path("films/<int:pk>/every-channel/", views.every_channel, name="film-every-channel"),
    path("films/<int:pk>/cancel/", views.cancel, name="film-cancel"),
    path("films/<int:pk>/tracks/", views.tracks, name="film-tracks"),
    path("films/<int:pk>/listen/", listening.tracks, name="film-listen"),
    path("results/<int:pk>/tracks/<int:track>/<int:start>.wav", listening.clip, name="track-clip"),
    path("films/<int:pk>/segments.<str:extension>", views.segments, name="film-segments"),
    path("films/<int:pk>/correct/", views.correct, name="film-correct"),
    path("films/<int:pk>/corrections/", correction_views.index, name="film-corrections"),
    path(
        "films/<int:pk>/corrections/<int:correction>/remove/",
        correction_views.remove,
        name="correction-remove",
    ),
    path(
        "films/<int:pk>/corrections/<int:correction>/reuse/",
        correction_views.reuse,
        name="corrections-reuse",
    ),
    path("films/<int:pk>/systems/", systems_tab.film, name="film-systems"),
    path("limits/", views.limits, name="limits"),
]
