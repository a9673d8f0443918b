"""The systems that can be chosen: those that ship, and the trained ones that were accepted."""

import tempfile
from functools import lru_cache
from pathlib import Path

from django.db.models import Max
from django.utils.translation import gettext

from analysis.models import Movie, Result, TrainedSystem
from ml.errors import InputError
from ml.pipeline import current_version
from ml.speech.graphs import cache_folder
from ml.speech.system import System
from ml.systems import SYSTEMS

_ACCEPTED = TrainedSystem.objects.exclude(accepted=None)


def descriptions() -> dict[str, str]:
    shipped = {name: system.description for name, system in SYSTEMS.items()}
    own = _ACCEPTED.values_list("name", flat=True)
    return shipped | dict.fromkeys(own, gettext("The default model, adapted to your films"))


def choices() -> list[tuple[str, str]]:
    return [(name, name) for name in descriptions()]


def system_named(name: str) -> System:
    if name in SYSTEMS:
        return SYSTEMS[name]
    if found := _ACCEPTED.filter(name__iexact=name).values_list("name", "model_hash").first():
        return _trained(*found)
    raise InputError(
        gettext('There is no system "{name}". There are: {names}.').format(
            name=name, names=", ".join(descriptions())
        )
    )


def version_of(name: str) -> str:
    """The `system_version` that a film would get from this system now."""
    return current_version(system_named(name))


@lru_cache(maxsize=2)
def _trained(name: str, model_hash: str) -> System:
    """The weights come from the database, which is all that workers elsewhere share with us."""
    with tempfile.NamedTemporaryFile(dir=cache_folder(), delete=False) as file:
        file.write(_ACCEPTED.get(name=name).weights)
    return System(name, Path(file.name).replace(cache_folder() / f"{model_hash}.safetensors"))


def other_results(movie: Movie) -> list[Result]:
    """The latest result of each version of each system on the same file, but the film's own."""
    own = Result.objects.filter(analysis__movie=movie)
    if current := movie.result:
        own = own.filter(analysis__file_hash=current.analysis.file_hash).exclude(
            analysis__system=current.analysis.system, system_version=current.system_version
        )
    latest = (
        own.values("analysis__system", "system_version").annotate(last=Max("pk")).values("last")
    )
    results = Result.objects.filter(pk__in=latest).select_related("analysis")
    return list(results.order_by("analysis__system", "pk"))
