from django.http import HttpRequest, HttpResponse

from analysis.dashboards.dashboard import Dashboard
from analysis.pages.access import ANNOTATOR, allow
from analysis.spotchecks.views import offer_check


@allow(get=ANNOTATOR, post=ANNOTATOR)
def new(request: HttpRequest) -> HttpResponse:
    """Of the films that count under the filters in the address."""
    dashboard = Dashboard(request.GET)
    return offer_check(request, dashboard.selection.describe(), dashboard.table.ids.tolist())
