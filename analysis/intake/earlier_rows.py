"""Recognising a sheet as a new version of an earlier one, and each of its rows."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping

from analysis.films.details import Details
from analysis.intake.matching import Wanted
from analysis.intake.suggestions import is_misspelling
from analysis.models import Sheet, SheetRow

_MOST_COMPARISONS = 200_000
_NAMING = ("title", "year", "imdb_id")


def likeliest_sheet(name: str, keys: Collection[str], rows: list[SheetRow]) -> Sheet | None:
    """The one that has at least half of its rows here, or else the latest of this name."""
    sizes = Counter(row.sheet_id for row in rows)
    shared = Counter(row.sheet_id for row in rows if row.key in keys)
    sheets = list(Sheet.objects.order_by("-imported"))
    alike = [own for own in sheets if own.name == name or 0 < sizes[own.pk] <= 2 * shared[own.pk]]
    return max(alike, key=lambda own: (shared[own.pk], own.name == name), default=None)


def corrected_rows(new: Mapping[Wanted, Details], gone: list[SheetRow]) -> dict[Wanted, SheetRow]:
    """The new rows that are earlier ones with a cell corrected, where there is no other reading."""
    by_clue = defaultdict(list)
    for row in gone:
        for clue in _clues(Wanted.from_key(row.key)):
            by_clue[clue].append(row)
    is_small = len(new) * len(gone) <= _MOST_COMPARISONS
    earlier = {row: Wanted.from_key(row.key) for row in gone}
    fits = {}
    for wanted, values in new.items():
        near = gone if is_small else {row for clue in _clues(wanted) for row in by_clue[clue]}
        fits[wanted] = [row for row in near if _is_corrected(earlier[row], row, wanted, values)]
    uses = Counter(row for rows in fits.values() for row in rows)
    return {wanted: own[0] for wanted, own in fits.items() if len(own) == 1 == uses[own[0]]}


def _clues(wanted: Wanted) -> list[str]:
    return list(filter(None, [wanted.file, wanted.imdb_id, wanted.title]))


def _is_corrected(old: Wanted, row: SheetRow, new: Wanted, values: Details) -> bool:
    if (old.season, old.episode) != (new.season, new.episode):
        return False
    if (old.file and old.file == new.file) or (old.imdb_id and old.imdb_id == new.imdb_id):
        return True
    # More is allowed while it has no file, since then no figure can get a wrong name.
    has_file = bool(row.series_id) or any(film.size for film in row.films.all())
    if has_file and ((old.file and new.file) or (old.imdb_id and new.imdb_id)):
        return False
    names = old.series + old.title, new.series + new.title
    if names[0] == names[1] != "":
        return not (has_file and old.year and new.year and abs(old.year - new.year) > 1)
    if old.year != new.year:
        return False
    rest, was = ({k: v for k, v in own.items() if k not in _NAMING} for own in (values, row.values))
    if has_file:
        return rest == was and is_misspelling(*names)
    return is_misspelling(*names) or (rest == was and len(rest) >= 3)
