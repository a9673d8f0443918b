"""The details that a film takes from its file's name, folders and tags."""

import re
from pathlib import PurePath

from analysis import storage
from analysis.films.details import Details, set_details
from analysis.films.episodes import episode_of
from analysis.films.titles import disc_of, suggest
from analysis.models import Movie, Series
from ml.media.parts import part_name

IMDB_ID = re.compile(r"tt\d{7,10}")


def named_path(file: str, file_name: str, is_in_parts: bool = False) -> PurePath:
    """An upload has no folders, and a film in parts goes by the name that they share."""
    part = part_name(file_name) if is_in_parts else None
    name = part.whole if part else file_name
    return PurePath(name) if storage.is_ours(file) else PurePath(file).parent / name


def read_name(path: PurePath, tagged_title: str = "", tagged_year: int | None = None) -> Details:
    if episode := episode_of(path):
        # An id in an episode's folder is that of its series.
        return episode._asdict() | {"year": episode.year or tagged_year, "imdb_id": ""}
    name = path.name
    if (disc := disc_of(path.parent)) or name == path.suffix or name.startswith("."):
        name = (disc or path.parent).name + ".x"  # the file has only a number for a name
    title, year = suggest(name, tagged_title, tagged_year)
    imdb_id = IMDB_ID.search(f"{path.name} {(disc or path.parent).name}")
    film = {"series": "", "series_year": None, "season": None, "episode": None}
    return film | {"title": title, "year": year, "imdb_id": imdb_id[0] if imdb_id else ""}


def name_of(movie: Movie) -> PurePath:
    return named_path(movie.file, movie.file_name, len(movie.files) > 1)


def take_name(movie: Movie, read: Details | None = None) -> None:
    """Whatever a sheet or a person has given stays."""
    details = dict(read or read_name(name_of(movie)))
    if (year := details.pop("series_year")) and "series" not in movie.sources:
        series = Series.named(details["series"])
        if series.year not in (None, year):  # a remake
            series = Series.named(f"{series.name[:290]} ({year})")
        Series.objects.filter(pk=series.pk).update(year=year)
        details["series"] = series.name
    set_details(movie, details, source=None)
