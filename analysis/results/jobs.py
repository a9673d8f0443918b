"""Asking for a film's result: by a new analysis, or by fusing its stored channels again."""

from dataclasses import asdict

from django.db import transaction

from analysis.jobs.kinds import Kind
from analysis.models import Movie
from analysis.models.jobs import Queue
from analysis.results.analysing import analyse, fuse_again
from analysis.results.systems import system_named
from ml.errors import InputError
from ml.fusion.settings import FusionSettings
from ml.speech.system import DEFAULT

ANALYSIS = Kind("analysis", "Analysing", analyse, Queue.ANALYSES)
FUSION = Kind("fusion", "Adding up", fuse_again)

WHY_NOT_STARTED = (
    "A film needs its media, takes one analysis at a time, and is not compared with its own system."
)


@transaction.atomic
def start_analysis(movie: Movie, system: str = "", for_comparison: bool = False) -> bool:
    """By default with the system of the film's figure, which stays until a new one is in."""
    movie = _locked(movie)
    current = movie.result.analysis if movie.result else None
    system = system or (current.system if current else DEFAULT.name)
    if not movie.file:
        return False
    if (
        for_comparison
        and current
        and current.frames_identity == system_named(system).frames_identity
    ):
        return False
    subject = f"{'comparison' if for_comparison else 'result'} {movie.pk}"
    return bool(ANALYSIS.start(subject, movie, system=system, for_comparison=for_comparison))


@transaction.atomic
def change_fusion(movie: Movie, wanted: FusionSettings) -> None:
    """No audio is read."""
    movie = _locked(movie)
    if movie.result is None or movie.jobs.active().filter(kind=ANALYSIS.name).exists():
        raise InputError("Wait for the analysis to finish, or cancel it, before changing tracks.")
    Movie.objects.filter(pk=movie.pk).update(fusion_settings=asdict(wanted))
    FUSION.restart(f"result {movie.pk}", movie, analysis_id=movie.result.analysis_id)


def _locked(movie: Movie) -> Movie:
    return Movie.objects.select_for_update().get(pk=movie.pk)
