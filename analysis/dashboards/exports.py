from django.contrib import messages
from django.http import (
    FileResponse,
    Http404,
    HttpRequest,
    HttpResponseBase,
)
from django.shortcuts import redirect

from analysis.dashboards.dashboard import Dashboard
from analysis.dashboards.export_tables import TABLES
from analysis.models import Prediction
from analysis.pages.access import VIEWER, allow
from analysis.pages.spreadsheets import MAX_XLSX_ROWS, csv_response, xlsx_file


@allow(get=VIEWER)
def export(request: HttpRequest, table: str, extension: str) -> HttpResponseBase:
    dashboard = Dashboard(request.GET)
    if (
        table not in TABLES
        or extension not in ("csv", "xlsx")
        or not dashboard.selection.is_valid()
    ):
        raise Http404
    if extension == "csv":
        return csv_response(table, lambda: TABLES[table](dashboard.table))
    segments = Prediction.objects.filter(result__in=dashboard.table.films.values("result"))
    if table.endswith("segments") and segments[MAX_XLSX_ROWS - 1 :].exists():
        messages.error(request, "These films have more segments than Excel has rows. Take the CSV.")
        return redirect("library")
    file = xlsx_file({name: TABLES[name](dashboard.table) for name in (table, "dictionary")})
    return FileResponse(file, as_attachment=True, filename=f"{table}.xlsx")
