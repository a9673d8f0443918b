from django.urls import path

from analysis.api.routes import api
from analysis.pages.access import MANAGER, VIEWER, allow_all

urlpatterns = [allow_all(path("api/", api.urls), get=VIEWER, post=MANAGER)]
