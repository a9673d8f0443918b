"""Reading a series, a season and an episode from a file's name and folders."""

import re
from pathlib import PurePath
from typing import NamedTuple

from analysis.films.titles import suggest
from ml.words import fold

_EPISODE_WORDS = "episode|épisode|episodio|episódio|folge|aflevering|cap[ií]tulo"
_SEASON = r"(?:season|series|saison|staffel|temporada|stagione|seizoen|s)[ ._-]?(\d{1,2})"
# guessit alone finds episodes in Apollo 13 and Room 237, so it is asked only where one is marked.
_MARK = re.compile(
    rf"(?i)(?<![^\W_])(?:(?:{_SEASON}[ ._,-]*)?"
    rf"(?:e|(?:ep|{_EPISODE_WORDS})[ ._-]*)(?P<number>\d{{1,4}})"
    r"|(?P<x_season>\d{1,2})x(?P<x_number>\d{2,3}))(?![^\W_e])"
)
_NUMBERED = re.compile(r"(?:\[.*?\] ?)?(.+?)[ _]-[ _](\d{2,3})(?![^\W_]).*")  # Harbour - 03
_SEASON_FOLDER = re.compile(rf"(?i)(|.*?[ ._-]){_SEASON}(?:[ ._(\[-].*)?|specials")
_IDS = re.compile(r"[\[{].*?[\]}]")
_YEAR = re.compile(r"\b(?:19|20)\d\d\b")


class Episode(NamedTuple):
    title: str
    series: str
    series_year: int | None  # as in Harbour (2015)
    season: int | None
    episode: int | None
    year: int | None


def episode_of(path: PurePath) -> Episode | None:
    name, folder = path.stem[:300], path.parent
    season_folder = _SEASON_FOLDER.fullmatch(folder.name)
    if season_folder and season_folder[1] and _YEAR.search(folder.name, season_folder.end(2)):
        season_folder = None if not _MARK.search(name) else season_folder  # Open Season 2 (2008)
    series_folder = folder.name
    if season_folder:
        series_folder = season_folder[1] or folder.parent.name
    mark, numbered = _MARK.search(name), _NUMBERED.fullmatch(name)
    if mark and not season_folder and _is_a_film(name, mark):
        return None
    if mark:
        before, season = name[: mark.start()], mark[1] or mark["x_season"]
    elif numbered and (name[0] == "[" or _key(numbered[1]) == _key(series_folder)):
        before, season = numbered[1], None
    elif season_folder:
        before, season = "", None
    else:
        return None
    series, year = _named(before)
    folder_series, folder_year = _named(series_folder)
    if not series or fold(series) == fold(folder_series):
        before += series_folder
        series, year = series or folder_series, year or folder_year
    if not series:
        return None
    if season_folder:
        season = season or season_folder[2] or "0"
    return _read(path, series, year, f"({year})" in before, int(season) if season else None, mark)


def _read(
    path: PurePath,
    series: str,
    year: int | None,
    is_series_year: bool,
    season: int | None,
    mark: re.Match[str] | None,
) -> Episode:
    from guessit import guessit  # slow to import

    # From the mark on, since guessit takes words of a series' name for a language or a group.
    rest = path.name[mark.start() :] if mark else path.name
    guess = guessit(f"Show/Season {season or 1}/{rest}", {"type": "episode", "single_value": True})
    episode = int(mark["number"] or mark["x_number"]) if mark else guess.get("episode")
    series_year = year if is_series_year else None
    if season and season > 1 and is_series_year:
        year = None  # it says when the series began
    year = guess["date"].year if "date" in guess else guess.get("year", year)
    if episode is None:
        words = suggest(path.name)[0]
        title = words if fold(words).startswith(fold(series)) else f"{series}: {words}"
    else:
        title = f"{series} {number_of(season, episode)} {guess.get('episode_title', '')}".strip()
    return Episode(title[:300], series, series_year, season, episode, year)


def number_of(season: int | None, episode: int) -> str:
    return f"E{episode:02}" if season is None else f"S{season:02}E{episode:02}"


def _is_a_film(name: str, mark: re.Match[str]) -> bool:
    """Star Wars Episode 4 A New Hope (1977), or 10x10 (2018)."""
    if mark[1] or (mark["number"] or "").startswith("0"):
        return False
    is_dated = bool(_YEAR.search(name.replace("_", " "), mark.end()))
    return is_dated if mark["number"] else is_dated and not mark.start()


def _named(text: str) -> tuple[str, int | None]:
    words = _IDS.sub("", text).strip(" ._-,([")
    return suggest(f"{words}.x") if words else ("", None)


def _key(text: str) -> str:
    return fold(_named(text)[0])
