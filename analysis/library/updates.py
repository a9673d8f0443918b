"""Results that an earlier version made, and what analysing their films again has changed."""

from contextlib import suppress
from typing import NamedTuple

from django.db.models import F, Q, QuerySet

from analysis.models import Job, Movie, Result
from analysis.results.jobs import ANALYSIS
from analysis.results.systems import version_of
from ml.errors import InputError

_CURRENT = Result.objects.filter(current_for__isnull=False)
_OWN = Result.objects.filter(analysis__for_comparison=False)


def outdated() -> QuerySet[Movie]:
    """The films that their own system would now measure in another way."""
    older = Q(pk__in=[])
    for system, version in _CURRENT.values_list("analysis__system", "system_version").distinct():
        with suppress(InputError):  # a system that is gone has nothing newer
            if version != version_of(system):
                older |= Q(result__analysis__system=system, result__system_version=version)
    return Movie.objects.filter(older)


def can_update(films: QuerySet[Movie]) -> QuerySet[Movie]:
    """Those that have their media, and are not being analysed already."""
    busy = Job.objects.active().filter(kind=ANALYSIS.name).values("movie")
    return films.exclude(file="").exclude(pk__in=busy)


def has_changes() -> bool:
    """Quickly: whether a film has a result from another analysis and version than its own."""
    own = "analysis__movie__result__"
    earlier = _OWN.filter(current_for=None, analysis__lt=F(f"{own}analysis"))
    return earlier.exclude(system_version=F(f"{own}system_version")).exists()


class Measured(NamedTuple):
    analysis__movie: int
    analysis__system: str
    analysis__file_hash: str
    analysis: int
    system_version: str
    pk: int
    female_share: float | None


class Change(NamedTuple):
    """The results just before and after an analysis by another version."""

    before: Measured
    after: Measured

    @property
    def points(self) -> float | None:
        if self.before.female_share is None or self.after.female_share is None:
            return None
        return 100 * (self.after.female_share - self.before.female_share)


def changes() -> list[Change]:
    """Each film's latest, the largest first. Gaining or losing a share is the largest of all."""
    latest: dict[int, Measured] = {}
    found: dict[int, Change] = {}
    for row in _OWN.order_by("pk").values_list(*Measured._fields):
        now = Measured(*row)
        film, before = now.analysis__movie, latest.get(now.analysis__movie, now)
        latest[film] = now
        if _setting(before) != _setting(now):
            found.pop(film, None)
        elif before.analysis != now.analysis and before.system_version != now.system_version:
            found[film] = Change(before, now)
    return sorted(found.values(), key=_size, reverse=True)


def _setting(result: Measured) -> tuple[str, str]:
    return result.analysis__system, result.analysis__file_hash


def _size(change: Change) -> float:
    if change.points is None:
        return 100 * (change.before.female_share != change.after.female_share)
    return abs(change.points)
