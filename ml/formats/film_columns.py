"""What each column of a spreadsheet of films holds, going by its heading and its cells."""

import re
from collections.abc import Mapping, Sequence

from ml.formats.field_values import Kind
from ml.translation import gettext
from ml.words import fold

IGNORE = "ignore"
# The ways to read a column. The first ones each fill one detail of a film.
DETAILS = {
    "title": gettext("Title"),
    "year": gettext("Year"),
    "genres": gettext("Genres"),
    "file": gettext("File name"),
    "imdb": gettext("IMDb id"),
    "minutes": gettext("Running time in minutes"),
    "seconds": gettext("Running time in seconds"),
    "series": gettext("Series"),
    "season": gettext("Season"),
    "episode": gettext("Episode"),
    "collections": gettext("Collections"),
    "film-id": gettext("Film's number in this library"),
}
FIELDS = {
    Kind.CHOICE.value: gettext("A field: one choice"),
    Kind.CHOICES.value: gettext("A field: several choices"),
    Kind.NUMBER.value: gettext("A field: a number"),
    "number-point": gettext("A field: a number like 1,234.5"),
    "number-comma": gettext("A field: a number like 1.234,5"),
    Kind.DATE.value: gettext("A field: a date"),
    "date-day": gettext("A field: a date like 31/12/2020"),
    "date-month": gettext("A field: a date like 12/31/2020"),
    Kind.TEXT.value: gettext("A field: free text"),
}
READINGS = DETAILS | FIELDS | {IGNORE: gettext("Left out")}
NAMING = ("title", "file", "imdb", "series", "film-id")  # one of these says which film is meant

_LENGTH = r"(run ?time|running time|duration|duree|laufzeit|duracion|length)"
# Of two columns for one detail, the one that fits the earlier pattern has it.
_HEADINGS = {
    "title": (
        r"title|titre|titel|titulo|titolo|tytul|название",
        r"(film|movie|primary|english|project|programme|program|episode) ?title",
        r"(film|movie)( ?name)?|name|project( name)?|programme",
        r"(?!(job|series|show|original) ?title)(\w+ )+title|title( of .*| english| en)|filmtitel",
        r"original ?title|titre .*|originaltitel|titulo .*",
    ),
    "year": (
        r"year|annee|jahr|ano|anno|rok|год",
        r"(release|production|start) ?year|year ?(of ?)?(release|production)|erscheinungsjahr",
        r"released|release ?date",
    ),
    "genres": (r"genres?|genre s|generos?|genere|жанр",),
    "file": (r"file ?(name|path)?|path|fichier|datei(name)?|archivo", r"(video|media) file.*"),
    "imdb": (r"imdb ?(id|url|link|no|number)?|t?const",),
    "seconds": (rf"{_LENGTH} (in )?(s|secs?|seconds)",),
    "minutes": (rf"{_LENGTH} ?(in )?(min|mins|minutes)?|minutes",),
    "series": (r"(series|show)( ?(title|name))?|serie",),
    "season": (r"(season|saison|staffel|temporada)( ?(no|number))?",),
    "episode": (r"(episode|ep|folge|episodio)( ?(no|number))?",),
}
_COUNTERS = ("no", "nr", "#", "position", "index", "row")


def detail_for(heading: str) -> tuple[int, str] | None:
    """How well the heading fits, from 0, and the detail."""
    words = fold(heading[:100])
    for detail, patterns in _HEADINGS.items():
        for rank, pattern in enumerate(patterns):
            if re.fullmatch(pattern, words):
                return rank, detail
    return None


def guess_details(columns: Mapping[str, Sequence[str]]) -> dict[str, str]:
    """By heading, from each column's filled cells. A column that is left over is a field."""
    found = {}
    for heading, cells in columns.items():
        are_numbers = bool(cells) and all(cell.rstrip(".").isdecimal() for cell in cells)
        if fit := detail_for(heading):
            found[heading] = (1, "season") if fit[1] == "series" and are_numbers else fit
        elif fold(heading) in _COUNTERS and are_numbers:
            found[heading] = 0, IGNORE
    details: dict[str, str] = {}
    for heading in sorted(found, key=found.__getitem__):
        detail = found[heading][1]
        if detail == IGNORE or slot_of(detail) not in map(slot_of, details.values()):
            details[heading] = detail
    return details


def slot_of(detail: str) -> str:
    return "minutes" if detail == "seconds" else detail


def kind_of(reading: str) -> Kind | None:
    return Kind(reading.partition("-")[0]) if reading in FIELDS else None
