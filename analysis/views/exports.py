from collections.abc import Sequence
from pathlib import PurePath

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_safe

from analysis.labelling import found_speech
from analysis.models import AnnotationSet, Movie
from ml.formats.writers import FORMATS
from ml.segments import Label, Segment
from ml.timeline import spans_of, without


@require_safe
def predictions(request: HttpRequest, pk: int, extension: str) -> HttpResponse:
    movie = get_object_or_404(Movie, pk=pk, result__isnull=False)
    return _download(found_speech(movie), PurePath(movie.file_name).stem, extension)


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


def _download(segments: Sequence[Segment], name: str, extension: str) -> HttpResponse:
    if extension not in FORMATS:
        raise Http404
    disposition = content_disposition_header(True, f"{' '.join(name.split())}.{extension}")
    text = FORMATS[extension].write(segments, name)
    return HttpResponse(
        text, "text/plain; charset=utf-8", headers={"Content-Disposition": disposition}
    )
