from django.urls import URLPattern, path

from analysis.api.routes import api
from analysis.pages.access import MANAGER, VIEWER, allow_all
from analysis.pages.actions import streams_its_body

_routes = allow_all(path("api/", api.urls), get=VIEWER, post=MANAGER)
for _route in _routes.url_patterns:
    if isinstance(_route, URLPattern) and _route.name == "films":
        streams_its_body(_route.callback)

urlpatterns = [_routes]
