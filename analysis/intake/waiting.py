"""Rows of earlier sheets meet the files that come after them."""

from analysis.films.details import Details, set_details, with_details
from analysis.films.removal import delete_film
from analysis.intake.entries import Entry
from analysis.intake.matching import FilmIndex, Wanted, match_key
from analysis.models import Movie, SheetRow
from analysis.models.films import Source


class WaitingRows:
    """The films that rows made for files which had not come. Each takes one film's files."""

    def __init__(self) -> None:
        films = Movie.objects.filter(size=0).select_related("series")
        self._index = FilmIndex(Entry.of(film, lists=False) for film in films)
        self._taken: set[Entry] = set()

    def take(self, file_name: str, read: Details) -> Movie | None:
        names = match_key(read["title"]), read["year"], match_key(read["series"])
        wanted = Wanted(file_name, read["imdb_id"], *names, read["season"], read["episode"])
        found = self._index.by_file(wanted)
        if not (found.films or found.conflict):
            found = self._index.by_details(wanted)
        if len(found.films) != 1 or found.films[0] in self._taken:
            return None
        self._taken.add(found.films[0])
        return found.films[0].movie


def take_series_rows(episode: Movie) -> None:
    """A row about a series reaches its episodes, whenever they come."""
    assert episode.series
    rows = SheetRow.objects.filter(series=episode.series, skipped=False)
    waiting = SheetRow.objects.filter(series=None, paired=False, films__size=0, films__episode=None)
    waiting = waiting.filter(key__contains=f'"{match_key(episode.series.name)}"')
    if not (rows.exists() or waiting.exists()):
        return
    entry = Entry.of(episode, lists=False)
    index = FilmIndex([entry])
    for row in waiting:
        if index.by_details(Wanted.from_key(row.key)).series:
            _make_series_row(row, episode)
    said = {key for row in episode.sheet_rows.filter(series=None) for key in row.values}
    values: Details = {}
    for row in sorted(rows.all(), key=lambda row: Wanted.from_key(row.key).season is not None):
        if index.episodes(episode.series.name, Wanted.from_key(row.key)).films:
            values |= entry.of_series_row(row.values)
    set_details(episode, {key: values[key] for key in values.keys() - said}, Source.SHEET)


def _make_series_row(row: SheetRow, episode: Movie) -> None:
    """It was taken for a film until now. What people changed on that film reaches the episodes."""
    for film in with_details(row.films.filter(size=0)):
        details = Entry.of(film).details
        row.values |= {key: details[key] for key in film.sources.keys() & details.keys()}
        episode.collections.add(*film.collections.all())
        delete_film(film)
    row.series = episode.series
    row.save(update_fields=["series", "values"])
