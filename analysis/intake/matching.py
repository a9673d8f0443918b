"""Finds the films that a sheet's row means. Nothing here guesses: see suggestions.py for that."""

import json
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import PurePath, PureWindowsPath
from typing import NamedTuple, Self

from django.db.models import TextChoices
from django.utils.translation import gettext, gettext_lazy

from analysis.films.episodes import episode_of
from analysis.films.names import IMDB_ID
from analysis.intake.entries import Entry
from ml.formats.film_sheet import FilmRow
from ml.words import title_key


def match_key(title: str) -> str:
    return title_key(title).replace(" ", "")


class Wanted(NamedTuple):
    """The cells of a row that say which film it means."""

    file: str = ""
    imdb_id: str = ""
    title: str = ""  # as a `match_key`, like the series
    year: int | None = None
    series: str = ""
    season: int | None = None
    episode: int | None = None

    @classmethod
    def of(cls, row: FilmRow) -> Self:
        own = row.details
        title, series = own.get("title", ""), own.get("series", "")
        season, episode = own.get("season"), own.get("episode")
        if episode is None and (named := episode_of(PurePath(title.replace("/", " ") + ".x"))):
            series, season, episode = series or named.series, named.season, named.episode
        elif not series and (season, episode) != (None, None):
            title, series = "", title
        file = "/".join(_parts(own.get("file", "")))
        names = match_key(title), own.get("year"), match_key(series)
        return cls(file, own.get("imdb", ""), *names, season, episode)

    @classmethod
    def from_key(cls, key: str) -> Self:
        return cls(*json.loads(key))

    @property
    def key(self) -> str:
        return json.dumps(self, ensure_ascii=False)

    @property
    def whole_series(self) -> str:
        """The series that it is about as a whole, if it can be about one."""
        if self.episode is not None or (self.series and self.title not in ("", self.series)):
            return ""
        return self.series or self.title


class By(TextChoices):
    """What a row was matched by."""

    HAND = "hand", gettext_lazy("your choice")
    MEMORY = "memory", gettext_lazy("an earlier spreadsheet")
    NUMBER = "number", gettext_lazy("number")
    FILE_NAME = "file_name", gettext_lazy("file name")
    IMDB_ID = "imdb_id", gettext_lazy("IMDb id")
    SERIES = "series", gettext_lazy("series")
    EPISODE = "episode", gettext_lazy("episode")
    TITLE = "title", gettext_lazy("title")
    TITLE_AND_YEAR = "title_and_year", gettext_lazy("title and year")


@dataclass
class Found:
    films: list[Entry] = field(default_factory=list)  # editions of one film, or episodes
    how: By | None = None
    series: str = ""  # its name, if the row is about all of it or a season
    conflict: str = ""
    candidates: list[Entry] = field(default_factory=list)  # in a conflict


class FilmIndex:
    def __init__(self, films: Iterable[Entry]) -> None:
        self._by_file: dict[str, list[Entry]] = defaultdict(list)
        self._by_imdb: dict[str, list[Entry]] = defaultdict(list)
        self._by_title: dict[str, list[Entry]] = defaultdict(list)
        self._by_series: dict[str, list[Entry]] = defaultdict(list)
        self._by_number: dict[tuple[str, int], list[Entry]] = defaultdict(list)
        self._series_of_id: dict[str, str] = {}
        for film in films:
            for name in _parts(film.file_name)[-1:]:
                for spelling in {name, PureWindowsPath(name).stem}:
                    self._by_file[spelling].append(film)
            self._by_imdb[film.details["imdb_id"]].append(film)
            self._by_title[match_key(film.details["title"])].append(film)
            if series := match_key(film.details["series"]):
                self._by_number[series, film.details["episode"]].append(film)
                self._by_series[series].append(film)
                if in_path := IMDB_ID.search(film.file):
                    self._series_of_id[in_path[0]] = series

    def by_file(self, wanted: Wanted) -> Found:
        if not (parts := _parts(wanted.file)):
            return Found()
        # A row that awaits "heat" is met by "heat.mkv".
        stem = PureWindowsPath(parts[-1]).stem
        films = self._by_file.get(parts[-1]) or [
            film for film in self._by_file.get(stem, []) if not film.has_content
        ]
        films = [film for film in films if film.file] or films
        for depth in range(2, len(parts) + 1):
            films = [f for f in films if _parts(f.file)[-depth:] == parts[-depth:]] or films
        if len(films) > 1:
            why = gettext(
                "{count} films have this file name. Choose one, or add its folder."
            ).format(count=len(films))
            return Found(conflict=why, candidates=films)
        named_id = films and "imdb_id" not in films[0].sources and films[0].details["imdb_id"]
        if named_id and wanted.imdb_id not in ("", named_id):
            why = gettext("{file} is {named_id}, not {imdb_id}.").format(
                file=films[0].file_name, named_id=named_id, imdb_id=wanted.imdb_id
            )
            return Found(conflict=why, candidates=films)
        return Found(list(films), By.FILE_NAME)

    def by_details(self, wanted: Wanted, other_title: str = "") -> Found:
        """A film with a file comes before one that waits for it."""
        film = self._film(wanted)
        if other_title and not any(own.has_content for own in film.films):
            other = self._film(wanted._replace(title=match_key(other_title)))
            film = other if any(own.has_content for own in other.films) else film
        series = self._series(wanted)
        if series.films and not any(own.has_content for own in film.films):
            return series
        if series.films and film.how == By.TITLE:
            why = gettext("A film and a series have this title. Choose one, or add a year.")
            return Found(conflict=why, candidates=film.films)
        return film

    def episodes(self, series: str, wanted: Wanted) -> Found:
        every = self._by_series.get(match_key(series), [])
        own = [film for film in every if wanted.season in (None, film.details["season"])]
        # Funders list a series once for each year in which they paid for it.
        dated = [f for f in own if f.details["year"] == wanted.year and "year" not in f.sources]
        others = [f for f in own if f.details["year"] and "year" not in f.sources]
        if wanted.year and len(others) == len(own) and 0 < len(dated) < len(own):
            own = dated
        return Found(own, By.SERIES, every[0].details["series"]) if own else Found()

    def _series(self, wanted: Wanted) -> Found:
        by_id = self._series_of_id.get(wanted.imdb_id) if wanted.episode is None else None
        found = self.episodes(by_id or wanted.whole_series, wanted)
        episodes = [film for film in found.films if film.has_content]
        years = [f.details["year"] for f in episodes if "year" not in f.sources]
        # A film of the same name, from long before the series or long after it.
        is_apart = wanted.year and any(years) and not (wanted.series or by_id)
        if is_apart and wanted.year:
            is_apart = wanted.year < min(filter(None, years)) - 2 or (
                all(years) and wanted.year > max(years) + 2
            )
        return found if episodes and not is_apart else Found()

    def _film(self, wanted: Wanted) -> Found:
        if wanted.series and wanted.episode is not None:
            numbered = self._by_number.get((wanted.series, wanted.episode), [])
            season = wanted.season
            own = [f for f in numbered if season in (None, _season_of(f))]
            dated = [film for film in own if wanted.year and film.details["year"] == wanted.year]
            if own:
                return _one_work(
                    dated or own, By.EPISODE, gettext("Choose one, or add a season to the row.")
                )
        if wanted.imdb_id and (films := self._by_imdb.get(wanted.imdb_id)):
            return _one_work(
                films, By.IMDB_ID, gettext("Choose one, or add a file name to the row.")
            )
        namesakes = [
            film
            for film in (self._by_title.get(wanted.title, []) if wanted.title else [])
            if not (wanted.imdb_id and film.details["imdb_id"]) and _may_be_in(film, wanted)
        ]
        dated = [film for film in namesakes if wanted.year and film.details["year"] == wanted.year]
        undated = [film for film in namesakes if not (wanted.year and film.details["year"])]
        if any(film.has_content for film in dated) or (dated and not undated):
            return _one_work(
                dated, By.TITLE_AND_YEAR, gettext("Choose one, or add a file name to the row.")
            )
        if undated:
            return _one_work(
                [*dated, *undated],
                By.TITLE,
                gettext("Choose one, or add a year or a file name to the row."),
            )
        near = [f for f in namesakes if f.has_content and abs(f.details["year"] - wanted.year) == 1]
        if near:
            return Found(
                conflict=gettext("The library has {film}, a year apart.").format(film=near[0]),
                candidates=near,
            )
        return Found()


def _one_work(films: list[Entry], how: By, remedy: str) -> Found:
    real = [film for film in films if film.has_content] or films
    numbers = {(f.details["year"], _season_of(f), f.details["imdb_id"]) for f in real}
    stored_works = {film.work for film in real if film.work}
    # New files have no links yet, but those that share a mark will get one.
    is_marked = how != By.TITLE or all(film.details["year"] for film in real)
    will_link = is_marked and (how == By.IMDB_ID or len({own[:2] for own in numbers}) == 1)
    ids = {own[2] for own in numbers} - {""}
    if len(real) == 1 or (
        len(stored_works) <= 1 and (all(f.work for f in real) or (will_link and len(ids) <= 1))
    ):
        return Found(real, how)
    why = gettext("{count} films fit this row by {how}. {remedy}").format(
        count=len(real), how=how.label, remedy=remedy
    )
    return Found(conflict=why, candidates=real)


def _may_be_in(film: Entry, wanted: Wanted) -> bool:
    """Many series have an episode called Pilot."""
    series, episode = match_key(film.details["series"]), film.details["episode"]
    if None not in (episode, wanted.episode):
        return False  # its number would have matched
    return not (series and wanted.series) or series == wanted.series


def _season_of(film: Entry) -> int:
    return 1 if film.details["season"] is None else film.details["season"]


def _parts(path: str) -> tuple[str, ...]:
    """Takes both slashes."""
    return PureWindowsPath(unicodedata.normalize("NFC", path).casefold()).parts
