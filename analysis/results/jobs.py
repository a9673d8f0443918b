"""Asking for a film's result: by a new analysis, or by fusing its stored channels again."""

from dataclasses import asdict

from django.db import transaction
from django.utils.translation import gettext, gettext_lazy

from analysis import storage
from analysis.jobs.kinds import Kind, every_sweep
from analysis.models import Job, Movie
from analysis.models.jobs import Queue, State
from analysis.results.analysing import analyse, fuse_again
from analysis.results.figures import locked
from analysis.results.rereading import check_reading
from analysis.results.storing import detection_of
from analysis.results.systems import system_named
from ml.errors import InputError
from ml.fusion.settings import FusionSettings
from ml.hashes import digest
from ml.pipeline import Detection
from ml.speech.system import DEFAULT

ANALYSIS = Kind("analysis", gettext_lazy("Analysing"), analyse, Queue.ANALYSES)
FUSION = Kind("fusion", gettext_lazy("Adding up"), fuse_again)
READING = Kind(
    "reading",
    gettext_lazy("Checking how the file is read"),
    check_reading,
    Queue.ANALYSES,
    priority=9,
)

WHY_NOT_STARTED = gettext_lazy(
    "A film is skipped if it has no media, if it is being analysed already, or if it "
    "would be compared with its own system."
)


@transaction.atomic
def start_analysis(movie: Movie, system: str = "", for_comparison: bool = False) -> bool:
    """By default with the system of the film's figure, which stays until a new one is in."""
    movie = locked(movie.pk)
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
def change_fusion(movie: Movie, wanted: FusionSettings) -> bool:
    """False if the film's result has these settings already.

    The file is read again only if the stored channels do not serve them.
    """
    movie = locked(movie.pk)
    if movie.result is None or movie.jobs.active().filter(kind=ANALYSIS.name).exists():
        raise InputError(
            gettext("Wait for the analysis to finish, or cancel it, before changing tracks.")
        )
    analysis, subject = movie.result.analysis, f"result {movie.pk}"
    stored = FusionSettings.from_dict(movie.result.settings)
    differs = digest(asdict(wanted)) != digest(asdict(stored))
    if not differs:
        movie.jobs.filter(subject=subject).exclude(state=State.DONE).delete()
    elif _needs_no_media(movie, detection_of(analysis), wanted):
        FUSION.restart(subject, movie, analysis_id=analysis.pk)
    elif movie.file:
        ANALYSIS.restart(subject, movie, system=analysis.system, for_comparison=False)
    else:
        raise InputError(gettext("This choice needs the film's media. Add its file again first."))
    Movie.objects.filter(pk=movie.pk).update(fusion_settings=asdict(wanted))
    return differs


def _needs_no_media(movie: Movie, detection: Detection, wanted: FusionSettings) -> bool:
    """Another original has other voices. Without the media, its result goes without them."""
    return detection.serves(wanted) and not (
        detection.loses_voices(wanted) and storage.size_of(movie.file)
    )


@every_sweep
def check_old_readings() -> None:
    unchecked = Movie.objects.filter(result__isnull=False, result__analysis__is_misread=None)
    asked = Job.objects.filter(kind=READING.name).values("movie")
    for movie in unchecked.exclude(file="").exclude(pk__in=asked)[:100]:
        READING.start(f"reading {movie.pk}", movie)
