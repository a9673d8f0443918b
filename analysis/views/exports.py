from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import PurePath

from django.contrib import messages
from django.http import (
    FileResponse,
    Http404,
    HttpRequest,
    HttpResponse,
    HttpResponseBase,
    StreamingHttpResponse,
)
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_safe

from analysis.aggregates.board import Board
from analysis.aggregates.spreadsheets import MAX_XLSX_ROWS, csv_chunks, xlsx_file
from analysis.aggregates.tidy import TABLES
from analysis.models import AnnotationSet, Movie, Prediction
from analysis.snapshots import snapshot
from analysis.views.shortcuts import as_download
from ml.formats.writers import FORMATS
from ml.segments import Label, Segment
from ml.timeline import spans_of, without


@require_safe
def predictions(request: HttpRequest, pk: int, extension: str) -> HttpResponse:
    movie = get_object_or_404(Movie, pk=pk, result__isnull=False)
    assert movie.result
    return _download(movie.result.counted_speech(), PurePath(movie.file_name).stem, extension)


@require_safe
def annotations(request: HttpRequest, pk: int, extension: str) -> HttpResponse:
    labels = get_object_or_404(AnnotationSet, pk=pk)
    segments = labels.annotations.segments()
    if labels.kind != AnnotationSet.Kind.CORRECTIONS:
        # Rows of no speech at the two ends carry the span into formats that have none.
        inner = (
            [(min(s for s, _ in spans), max(e for _, e in spans))]
            if (spans := spans_of(segments))
            else []
        )
        segments = sorted(segments + without([Segment(*labels.span, Label.NONE)], inner))
    return _download(segments, labels.name, extension)


@require_safe
def tidy(request: HttpRequest, table: str, extension: str) -> HttpResponseBase:
    board = Board(request.GET)
    if table not in TABLES or extension not in ("csv", "xlsx") or not board.selection.is_valid():
        raise Http404
    if extension == "csv":
        return csv_response(table, lambda: TABLES[table](board.table))
    segments = Prediction.objects.filter(result__in=board.table.films.values("result"))
    if table == "segments" and segments[MAX_XLSX_ROWS - 1 :].exists():
        messages.error(request, "These films have more segments than Excel has rows. Take the CSV.")
        return redirect("library")
    file = xlsx_file({name: TABLES[name](board.table) for name in (table, "dictionary")})
    return FileResponse(file, as_attachment=True, filename=f"{table}.xlsx")


def csv_response(name: str, rows: Callable[[], Iterable[Sequence[object]]]) -> HttpResponseBase:
    def body() -> Iterator[str]:
        yield "\ufeff"  # without the mark, Excel garbles accents
        with snapshot():  # the request's own has ended when the body is sent
            yield from csv_chunks(rows())

    return as_download(StreamingHttpResponse(body(), "text/csv; charset=utf-8"), f"{name}.csv")


def _download(segments: Sequence[Segment], name: str, extension: str) -> HttpResponse:
    if extension not in FORMATS:
        raise Http404
    text = FORMATS[extension].write(segments, name)
    return as_download(HttpResponse(text, "text/plain; charset=utf-8"), f"{name}.{extension}")
