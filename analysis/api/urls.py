from django.urls import URLPattern, path

from analysis.api.routes import api
from analysis.pages.access import VIEWER, allow_all
from analysis.pages.actions import streams_its_body

# Each operation states its own role, through its `Token`.
_routes = allow_all(path("api/", api.urls), get=VIEWER, post=VIEWER, patch=VIEWER, delete=VIEWER)
for _route in _routes.url_patterns:
    if isinstance(_route, URLPattern) and _route.name == "films":
        streams_its_body(_route.callback)
    elif isinstance(_route, URLPattern) and _route.name in (
        "api-root",
        "openapi-json",
        "openapi-view",
    ):
        allow_all(_route, get=VIEWER)

urlpatterns = [_routes]
