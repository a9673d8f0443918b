from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from ninja import NinjaAPI
from ninja.errors import HttpError
from ninja.pagination import paginate
from ninja.security import HttpBearer

from analysis.api.schemas import FilmOut, SegmentOut
from analysis.dashboards.selection import Selection
from analysis.intake import uploads
from analysis.models import Movie
from analysis.pages.shortcuts import signed_in
from analysis.results.figures import speech_of
from analysis.results.jobs import start_analysis
from ml.segments import Segment


class TokenAuth(HttpBearer):
    """The middleware has checked the token already. This puts it into the OpenAPI page."""

    def authenticate(self, request: HttpRequest, token: str) -> bool:
        return request.user.is_authenticated


api = NinjaAPI(title="MediaGender", version="1", auth=TokenAuth(), urls_namespace="api")
_FILE = {
    "requestBody": {
        "content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}
    }
}


@api.exception_handler(uploads.UploadError)
def refuse(request: HttpRequest, error: uploads.UploadError) -> HttpResponse:
    return api.create_response(request, {"detail": str(error)}, status=error.status)


@api.get("/films", response=list[FilmOut], url_name="films")
@paginate
def list_films(
    request: HttpRequest, q: str = "", year_from: int | None = None, year_to: int | None = None
) -> QuerySet[Movie]:
    """Also takes the library page's other filters, as they stand in its address."""
    selection = Selection(request.GET)
    if selection.error:
        raise HttpError(400, selection.error)
    return (
        selection.films.select_related("result__analysis", "figures")
        .prefetch_related("genres", "jobs")
        .order_by("pk")
    )


@api.post("/films", response=FilmOut, url_name="films", openapi_extra=_FILE)
def upload_film(request: HttpRequest, name: str) -> Movie | None:
    """The body is the file, which is analysed at once. tus, at /uploads/, can resume."""
    length = int(request.headers.get("Content-Length") or 0)
    upload = uploads.begin(signed_in(request), name, length)
    uploads.append(upload, 0, request, length)
    return upload.movie


@api.get("/films/{int:film_id}", response=FilmOut, url_name="film")
def get_film(request: HttpRequest, film_id: int) -> Movie:
    return get_object_or_404(Movie, pk=film_id)


@api.post("/films/{int:film_id}/analyse", response=FilmOut)
def analyse_film(request: HttpRequest, film_id: int) -> Movie:
    """The current result stays until the new one is in."""
    movie = get_object_or_404(Movie, pk=film_id)
    if not movie.file:
        raise HttpError(409, "This film has no media file.")
    start_analysis(movie)
    return movie


@api.get("/films/{int:film_id}/segments", response=list[SegmentOut], url_name="segments")
def list_segments(request: HttpRequest, film_id: int, reviewed: bool = False) -> list[Segment]:
    """The speech that the result counts, in seconds. With `reviewed`, after the corrections."""
    movie = get_object_or_404(Movie, pk=film_id)
    if movie.result is None:
        raise HttpError(409, "This film has no result yet.")
    return speech_of(movie, reviewed)
