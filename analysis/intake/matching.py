"""Finds the films that a sheet's row means: by file name, IMDb id, or title and year."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import PureWindowsPath

from analysis.models import Movie
from ml.formats.film_sheet import match_key


@dataclass(frozen=True)
class Found:
    films: list[Movie]  # several are editions of one film
    how: str = ""
    conflict: str = ""


def _parts(path: str) -> tuple[str, ...]:
    return PureWindowsPath(
        unicodedata.normalize("NFC", path).casefold()
    ).parts  # takes both slashes


class FilmIndex:
    def __init__(self, films: Iterable[Movie]) -> None:
        self._by_file: dict[str, list[Movie]] = defaultdict(list)
        self._by_imdb: dict[str, list[Movie]] = defaultdict(list)
        self._by_title: dict[str, list[Movie]] = defaultdict(list)
        for film in films:
            self.add(film)

    def add(self, film: Movie) -> None:
        for name in _parts(film.file_name)[-1:]:
            for spelling in {name, PureWindowsPath(name).stem}:
                self._by_file[spelling].append(film)
        self._by_imdb[film.imdb_id].append(film)
        self._by_title[match_key(film.title) or film.title].append(film)

    def find(self, file: str, imdb_id: str, title: str, year: int | None) -> Found:
        if named := self._named(file):
            if len(named) > 1:
                return Found(
                    [], conflict=f"{len(named)} films have this file name. Add its folder."
                )
            if imdb_id and named[0].imdb_id not in ("", imdb_id):
                return Found(
                    [], conflict=f"{named[0].file_name} is {named[0].imdb_id}, not {imdb_id}."
                )
            return Found(named, "file name")
        if imdb_id and (films := self._by_imdb.get(imdb_id)):
            return Found(list(films), "IMDb id")
        namesakes = self._by_title.get(match_key(title) or title, []) if title else []
        namesakes = [film for film in namesakes if not (imdb_id and film.imdb_id)]
        if year and (films := [film for film in namesakes if film.year == year]):
            return Found(films, "title and year")
        undated = [film for film in namesakes if not (year and film.year)]
        if len(undated) > 1:
            return Found(
                [], conflict=f"{len(undated)} films have this title. Add a year or file name."
            )
        if (
            not undated
            and year
            and (near := [f for f in namesakes if f.file and abs((f.year or 0) - year) == 1])
        ):
            return Found(
                [], conflict=f"The library has {near[0]}, a year apart. Correct one of them."
            )
        return Found(undated, "title")

    def _named(self, file: str) -> list[Movie]:
        if not (parts := _parts(file)):
            return []
        # A row that awaits "heat" is met by "heat.mkv".
        stem = PureWindowsPath(parts[-1]).stem
        films = self._by_file.get(parts[-1]) or [
            f for f in self._by_file.get(stem, []) if not f.size
        ]
        films = list(films)
        if len(films) > 1 and len(parts) > 1:
            return [film for film in films if _parts(film.file)[-2:-1] == parts[-2:-1]] or films
        return films
