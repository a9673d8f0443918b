"""Which films each row of a sheet means."""

from collections import defaultdict
from dataclasses import dataclass, field

from django.utils.translation import gettext

from analysis.films.details import Details
from analysis.intake.choices import NO_FILE, Choices
from analysis.intake.earlier_rows import corrected_rows, likeliest_sheet
from analysis.intake.entries import Entry
from analysis.intake.matching import By, FilmIndex, Found, Wanted, match_key
from analysis.intake.suggestions import NearNames
from analysis.models import Sheet, SheetRow
from ml.formats.film_sheet import FilmRow
from ml.words import fold

# Of two rows that mean one film, the one that names it more exactly has it.
_EXACTNESS: dict[By | None, int] = {By.HAND: 3, By.NUMBER: 2, By.FILE_NAME: 2}


@dataclass(eq=False)
class Row:
    read: FilmRow
    values: Details
    wanted: Wanted
    earlier: SheetRow | None = None  # itself, in the last version of this sheet
    is_skipped: bool = False
    found: Found = field(default_factory=Found)
    suggested: list[Entry | str] = field(default_factory=list)  # films, or names of series

    @property
    def is_used(self) -> bool:
        return not (self.is_skipped or self.found.conflict)

    @property
    def has_file(self) -> bool:
        return any(film.has_content for film in self.found.films)


class Matching:
    def __init__(
        self, rows: list[Row], films: list[Entry], name: str, choices: Choices, is_export: bool
    ) -> None:
        self.rows, self.films, self._choices = _distinct(rows), films, choices
        self._index = FilmIndex(films)
        self._by_token = {token: film for film in films for token in film.tokens}
        stored = list(SheetRow.objects.select_related("series").prefetch_related("films"))
        keys = {row.wanted.key for row in self.rows}
        self.sheet = Sheet.objects.filter(pk=choices.version_of or 0).first()
        if choices.version_of is None and not is_export:
            self.sheet = likeliest_sheet(name, keys, stored)
        own = {row.key: row for row in stored if self.sheet and row.sheet_id == self.sheet.pk}
        elsewhere = {row.key: row for row in stored if not row.skipped}
        gone = [row for key, row in own.items() if key not in keys]
        new = {row.wanted: row.values for row in self.rows if row.wanted.key not in own}
        corrected = corrected_rows(new, gone)
        for row in self.rows:
            row.earlier = own.get(row.wanted.key) or corrected.get(row.wanted)
            is_skipped = row.earlier.skipped if row.earlier else row.read.is_note
            row.is_skipped = not choices.ticks.get(str(row.read.line), not is_skipped)
            if not row.is_skipped:
                row.found = self._find(row, row.earlier or elsewhere.get(row.wanted.key))
        self._settle_rivals()
        self.claimed = {film for row in self.rows if row.is_used for film in row.found.films}
        self.unclaimed = [f for f in films if f.has_content and f not in self.claimed]
        self.gone = [row for row in gone if row not in corrected.values()]
        self._suggest()

    def films_of(self, row: SheetRow) -> list[Entry]:
        tokens = (f"film {film.pk}" for film in row.films.all())
        return [self._by_token[token] for token in tokens if token in self._by_token]

    def _find(self, row: Row, earlier: SheetRow | None) -> Found:
        remembered = self.films_of(earlier) if earlier else []
        waiting = [film for film in remembered if not film.has_content]
        if choice := self._choices.pairs.get(str(row.read.line)):
            return Found(waiting, By.HAND) if choice == NO_FILE else self._chosen(choice, row)
        if numbered := self._by_number(row):
            return Found([numbered], By.NUMBER)
        is_paired = bool(earlier and earlier.paired)
        if earlier and earlier.series:
            found = self._index.episodes(earlier.series.name, row.wanted)
            found.how = By.HAND if is_paired else By.MEMORY
            if found.films:
                return found
        if is_paired and remembered:
            return Found(remembered, By.HAND)
        named = self._index.by_file(row.wanted)
        if any(film.has_content for film in named.films):
            return named
        if len(remembered) > len(waiting):
            return Found([film for film in remembered if film.has_content], By.MEMORY)
        if named.conflict and any(film.has_content for film in named.candidates):
            return named
        other = next((v[0] for k, v in row.read.fields.items() if fold(k) == "original title"), "")
        found = self._index.by_details(row.wanted, other)
        if found.conflict or any(film.has_content for film in found.films):
            return found
        return Found(waiting, By.MEMORY) if waiting else named if named.films else found

    def _chosen(self, token: str, row: Row) -> Found:
        if token.startswith("series "):
            found = self._index.episodes(token.removeprefix("series "), row.wanted)
        elif film := self._by_token.get(token):
            found = Found([film])
        else:
            found = self._index.by_file(Wanted(token.removeprefix("file ")))
        if not found.films:
            why = found.conflict or gettext(
                "The file that was chosen for it is not in the library."
            )
            return Found(conflict=why)
        found.how = By.HAND
        return found

    def _by_number(self, row: Row) -> Entry | None:
        """Another library's export has the same numbers, so a name must agree too."""
        film = self._by_token.get(f"film {row.read.details.get('film-id')}")
        if not film:
            return None
        same_title = match_key(film.details["title"]) == match_key(row.values.get("title", ""))
        same_file = film.file_name == row.read.details.get("file", "")
        return film if same_title or (same_file and film.file_name) else None

    def _settle_rivals(self) -> None:
        claims: dict[tuple[object, bool | None], list[Row]] = defaultdict(list)
        for row in (row for row in self.rows if row.is_used):
            level = (row.wanted.season is None) if row.found.series else None
            for subject in (*row.found.films,) or (row.wanted,):
                claims[subject, level].append(row)
        for (film, _), rows in claims.items():
            if len(rows) == 1:
                continue
            best = max(map(_exactness, rows))
            winners = [row for row in rows if _exactness(row) == best]
            for row in rows:
                if row not in winners:
                    row.found.films = [own for own in row.found.films if own is not film]
                elif len(winners) > 1:
                    line = next(other for other in winners if other is not row).read.line
                    row.found.conflict = gettext(
                        "Line {line} says something else about the same film."
                    ).format(line=line)

    def _suggest(self) -> None:
        names: dict[Entry | str, list[str]] = {}
        for film in self.unclaimed:
            if series := film.details["series"]:
                names[series] = [series]
            if film.details["episode"] is None:
                names[film] = [film.details["title"], film.file_name.rpartition(".")[0]]
        near = NearNames(names)
        for row in self.rows:
            if not (row.is_skipped or row.has_file):
                own = (row.read.details.get(key, "") for key in ("title", "series", "file"))
                row.suggested = [*row.found.candidates[:10]] or near.near(*own)


def _exactness(row: Row) -> int:
    return _EXACTNESS.get(
        row.found.how, 1 if row.found.how == By.MEMORY and not row.has_file else 0
    )


def _distinct(rows: list[Row]) -> list[Row]:
    """A row that is there twice counts once."""
    first: dict[str, Row] = {}
    for row in rows:
        first.setdefault(repr((row.wanted, row.values, row.read.details.get("film-id"))), row)
    return list(first.values())
