from django.http import HttpRequest, HttpResponse

from analysis.dashboards.selection import Selection
from analysis.pages.access import ANNOTATOR, allow
from analysis.spotchecks.views import offer_check


@allow(get=ANNOTATOR, post=ANNOTATOR)
def new(request: HttpRequest) -> HttpResponse:
    """Of the films that count under the filters in the address."""
    selection = Selection(request.GET)
    return offer_check(request, selection.describe(), selection.table.ids)
