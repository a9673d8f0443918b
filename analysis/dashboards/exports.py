from django.contrib import messages
from django.http import (
    FileResponse,
    Http404,
    HttpRequest,
    HttpResponseBadRequest,
    HttpResponseBase,
)
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext

from analysis.dashboards.export_tables import TABLES
from analysis.dashboards.selection import Selection
from analysis.models import Prediction
from analysis.pages.access import VIEWER, allow
from analysis.pages.spreadsheets import MAX_XLSX_ROWS, csv_response, xlsx_file


@allow(get=VIEWER)
def export(request: HttpRequest, table: str, extension: str) -> HttpResponseBase:
    if table not in TABLES or extension not in ("csv", "xlsx"):
        raise Http404
    selection = Selection(request.GET)
    if problem := selection.problem():
        return HttpResponseBadRequest(problem, content_type="text/plain; charset=utf-8")
    if extension == "csv":  # read again when it is sent, from that moment's snapshot
        return csv_response(table, lambda: TABLES[table](Selection(request.GET)))
    segments = Prediction.objects.filter(result__in=selection.films.values("result"))
    if table.endswith("segments") and segments[MAX_XLSX_ROWS - 1 :].exists():
        messages.error(
            request, gettext("These films have more segments than Excel has rows. Take the CSV.")
        )
        return redirect(f"{reverse('library')}?{selection.query}")
    file = xlsx_file({name: TABLES[name](selection) for name in (table, "dictionary")})
    return FileResponse(file, as_attachment=True, filename=f"{table}.xlsx")
