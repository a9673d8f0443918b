from collections.abc import Iterable
from typing import Any

from django.db.models import QuerySet
from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Query, Router, Schema, Status
from ninja.errors import HttpError

from analysis.api.common import BODY_IS_A_FILE, FILTERS, Page, Paging, answers, selection_of, taking
from analysis.api.film_schemas import CharacterOut, FilmIn, FilmOut, SegmentOut, UploadedOut
from analysis.characters.export import CHARACTER_COLUMNS, characters_of
from analysis.films.details import set_details
from analysis.films.flags import with_flags
from analysis.films.removal import delete_film
from analysis.films.vocabulary import key_of
from analysis.intake import uploads
from analysis.models import Field, Movie
from analysis.models.films import Source
from analysis.pages.shortcuts import signed_in
from analysis.results.figures import speech_of
from analysis.results.jobs import start_analysis
from analysis.spotchecks.listening import Listening
from ml.formats.field_values import Kind
from ml.segments import Segment

router = Router(tags=["Films"])


class FieldOut(Schema):
    id: int
    name: str
    kind: str


@router.get(
    "/films", response=answers(Page[FilmOut]), url_name="films", openapi_extra=taking(*FILTERS)
)
def list_films(request: HttpRequest, paging: Query[Paging]) -> dict[str, object]:
    """Takes the library page's filters, as they stand in its address."""
    films = selection_of(request, Paging.model_fields).films
    return paging.of(_in_full(films).order_by("pk"), _shown)


@router.post(
    "/films", response=answers(UploadedOut), url_name="films", openapi_extra=BODY_IS_A_FILE
)
def upload_film(request: HttpRequest, name: str) -> Movie:
    """The body is the file, which is analysed at once. Over 1 GB, send it by tus to /uploads/."""
    length = int(request.headers.get("Content-Length") or 0)
    upload = uploads.begin(signed_in(request), name, length)
    uploads.append(upload, 0, request, length)
    if not upload.movie_id:
        raise HttpError(400, "The file ended before its Content-Length.")
    film = _film(upload.movie_id)
    film.was_duplicate = upload.was_duplicate
    return film


@router.get("/films/{int:film_id}", response=answers(FilmOut), url_name="film")
def get_film(request: HttpRequest, film_id: int) -> Movie:
    return _film(film_id)


@router.patch("/films/{int:film_id}", response=answers(FilmOut), url_name="film")
def change_film(request: HttpRequest, film_id: int, changes: FilmIn) -> Movie:
    """It counts as a person's edit, which a spreadsheet does not overwrite unasked."""
    movie, wanted = get_object_or_404(Movie, pk=film_id), changes.dict(exclude_unset=True)
    for name, values in wanted.pop("field_values", {}).items():
        if not (field := Field.find(name)):
            raise HttpError(400, f'There is no field "{name}". /api/fields lists them.')
        if len(values) > 1 and field.kind != Kind.CHOICES:
            raise HttpError(400, f"{field} takes one value.")
        wanted[key_of(field.pk)] = list(filter(None, values))
    set_details(movie, wanted, Source.PERSON)
    return _film(film_id)


@router.delete("/films/{int:film_id}", response=answers(None, 204), url_name="film")
def remove_film(request: HttpRequest, film_id: int) -> Status:
    """With its results and labels. A file that was read in place is left where it is."""
    delete_film(get_object_or_404(Movie, pk=film_id))
    return Status(204, None)


@router.post("/films/{int:film_id}/analyse", response=answers(FilmOut))
def analyse_film(request: HttpRequest, film_id: int) -> Movie:
    """The current result stays until the new one is in."""
    movie = get_object_or_404(Movie, pk=film_id)
    if not movie.file:
        raise HttpError(409, "This film has no media file.")
    start_analysis(movie)
    return _film(film_id)


@router.get(
    "/films/{int:film_id}/segments", response=answers(list[SegmentOut]), url_name="segments"
)
def list_segments(request: HttpRequest, film_id: int, reviewed: bool = False) -> list[Segment]:
    """The speech that the result counts, in seconds. With `reviewed`, after the corrections."""
    return speech_of(_analysed(film_id), reviewed)


@router.get("/films/{int:film_id}/characters", response=answers(list[CharacterOut]))
def list_characters(request: HttpRequest, film_id: int) -> list[dict[str, object]]:
    """Its voices and characters, after people's corrections."""
    rows = characters_of(_analysed(film_id))
    return [dict(zip(CHARACTER_COLUMNS, row, strict=True)) for row in rows]


@router.get("/fields", response=answers(list[FieldOut]))
def list_fields(request: HttpRequest) -> QuerySet[Field]:
    """Your own fields. In a filter or a grouping, the one with the id 3 is called `field-3`."""
    return Field.objects.all()


def _analysed(film_id: int) -> Movie:
    movie = get_object_or_404(Movie, pk=film_id)
    if movie.result is None:
        raise HttpError(409, "This film has no result yet.")
    return movie


def _film(film_id: int) -> Any:
    return _shown([get_object_or_404(_in_full(Movie.objects.all()), pk=film_id)])[0]


def _in_full(films: QuerySet[Movie]) -> QuerySet[Movie]:
    joined = with_flags(films).select_related("result__analysis", "figures", "series")
    return joined.prefetch_related("genres", "collections", "facts", "jobs")


def _shown(rows: Iterable[Any]) -> list[Any]:
    films = list(rows)
    listening = Listening.read(film.pk for film in films)
    names = dict(Field.objects.values_list("pk", "name"))
    for film in films:
        film.by_name = {names[pk]: values for pk, values in film.field_values().items()}
        if film.result:
            film.result.checked = listening.of([film.pk])
    return films
