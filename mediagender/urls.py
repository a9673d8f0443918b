from django.contrib import admin
from django.urls import include, path

from analysis.pages.access import ANNOTATOR, allow_all

urlpatterns = [
    # Within the admin, `User.has_perm` decides.
    allow_all(path("admin/", admin.site.urls), get=ANNOTATOR, post=ANNOTATOR),
    path("", include("analysis.urls")),
]
handler500 = "mediagender.errors.server_error"
