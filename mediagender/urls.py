from django.contrib import admin
from django.urls import include, path
from django.views.i18n import JavaScriptCatalog

from analysis.pages.access import ANNOTATOR, VIEWER, allow_all

urlpatterns = [
    # Within the admin, `User.has_perm` decides.
    allow_all(path("admin/", admin.site.urls), get=ANNOTATOR, post=ANNOTATOR),
    allow_all(
        path("words.js", JavaScriptCatalog.as_view(packages=["analysis"]), name="script-words"),
        get=VIEWER,
    ),
    path("", include("analysis.urls")),
]
handler500 = "mediagender.errors.server_error"
