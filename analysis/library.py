"""What people can do to a film. Views, the admin and commands all come through here."""

import re
import shutil
import uuid
from collections.abc import Iterable
from dataclasses import asdict
from functools import partial
from pathlib import Path

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from analysis import tasks
from analysis.hashes import same_film
from analysis.intake.matching import FilmIndex
from analysis.models import Analysis, Movie, User
from analysis.models.jobs import State
from analysis.sample import SAMPLE, SAMPLE_SHA256
from analysis.titles import disc_of, suggest
from ml.errors import InputError
from ml.fusion.settings import FusionSettings
from ml.speech.system import DEFAULT

WHY_NOT_STARTED = (
    "A film needs its media, takes one analysis at a time, and is not compared with its own system."
)


@transaction.atomic
def add_film(file: str, file_name: str, sha256: str, user: User | None) -> Movie:
    """Takes over a file in the media folder. If its film is here already, that is returned."""
    path = Path(settings.MEDIA_ROOT, file)
    movie = same_film(path, sha256)
    if movie is None:
        movie = awaited(new_film(file, file_name, user), Movie.objects.filter(file="", size=0))
        movie.sha256 = sha256
        admit(movie)
    elif movie.file and movie.path.exists():
        transaction.on_commit(path.unlink)
    else:  # uploading it again is how removed or lost media is put back
        Movie.objects.filter(pk=movie.pk).update(file=file)
        movie.file = file
    return movie


def new_film(file: str, file_name: str, user: User | None) -> Movie:
    """Not yet saved."""
    disc = disc_of(Path(file).parent)  # whose files have only numbers for names
    title, year = suggest(disc.name + Path(file).suffix if disc else file_name)
    imdb_id = re.search(r"tt\d{7,10}", f"{file_name} {Path(file).parent.name}")
    movie = Movie(file=file, file_name=file_name[-255:], title=title, year=year, added_by=user)
    movie.size, movie.imdb_id = movie.path.stat().st_size, imdb_id[0] if imdb_id else ""
    return movie


def awaited(movie: Movie, gaps: Iterable[Movie]) -> Movie:
    """The sheet row that was waiting for this file, now with the file; or else the film itself."""
    waiting = FilmIndex(gaps).find(movie.file_name, movie.imdb_id, movie.title, movie.year)
    if len(waiting.films) != 1 or waiting.conflict:
        return movie
    gap = waiting.films[0]
    gap.file, gap.file_name, gap.size = movie.file, movie.file_name, movie.size
    return gap


@transaction.atomic
def admit(movie: Movie) -> None:
    movie.save()
    link_edition(movie)
    start_analysis(movie)


def link_edition(movie: Movie) -> None:
    """The same IMDb id, or the same title and year, make a later film an edition of an earlier."""
    if movie.edition_of_id or not (movie.imdb_id or movie.year) or movie.editions.exists():
        return
    earlier = Movie.objects.filter(pk__lt=movie.pk, edition_of=None).order_by("pk")
    first = earlier.filter(imdb_id=movie.imdb_id).first() if movie.imdb_id else None
    if not first and movie.year:
        namesakes = earlier.filter(title__iexact=movie.title, year=movie.year, series=movie.series)
        first = (namesakes.filter(imdb_id="") if movie.imdb_id else namesakes).first()
    if first:
        Movie.objects.filter(pk=movie.pk).update(edition_of=first)


def add_sample(user: User) -> Movie:
    file = f"films/{uuid.uuid4().hex}"
    path = Path(settings.MEDIA_ROOT, file)
    path.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(SAMPLE, path)
    return add_film(file, "Sample with synthetic voices.mp4", SAMPLE_SHA256, user)


@transaction.atomic
def start_analysis(movie: Movie, system: str = "", for_comparison: bool = False) -> bool:
    """By default with the system of the film's figure, which stays until a new one is in."""
    current = _lock(movie).result
    own_system = current.analysis.system if current else ""
    if not movie.file or movie.analyses.active().exists():
        return False
    if for_comparison and system == own_system:
        return False
    system = system or own_system or DEFAULT.name
    movie.analyses.create(system=system, for_comparison=for_comparison)
    # If the queue is down the row still stands, and the sweep will find it.
    transaction.on_commit(lambda: tasks.work.delay(), robust=True)
    return True


def retry(analysis: Analysis) -> None:
    start_analysis(analysis.movie, analysis.system, analysis.for_comparison)


def cancel_analysis(movie: Movie) -> None:
    movie.analyses.filter(state__in=[State.QUEUED, State.RUNNING]).end(State.CANCELLED)


@transaction.atomic
def change_fusion(movie: Movie, wanted: FusionSettings) -> None:
    """Fuses the current result's channels again; no audio is read."""
    current = _lock(movie).result
    if current is None or movie.analyses.active().exclude(pk=current.analysis_id).exists():
        raise InputError("Wait for the analysis to finish, or cancel it, before changing tracks.")
    Movie.objects.filter(pk=movie.pk).update(fusion_settings=asdict(wanted))
    fused_again = Analysis.objects.filter(pk=current.analysis_id)
    fused_again.update(state=State.FUSING, error="", heartbeat=timezone.now())
    transaction.on_commit(lambda: tasks.fuse.delay(current.analysis_id), robust=True)


@transaction.atomic
def remove_media(movie: Movie) -> None:
    """Results and labels stay. A file that was read in place is left where it is."""
    cancel_analysis(movie)
    Movie.objects.filter(pk=movie.pk).update(file="", preview_track=None)
    transaction.on_commit(movie.delete_preview_files)
    if movie.owns_file:
        transaction.on_commit(partial(movie.path.unlink, missing_ok=True))


@transaction.atomic
def delete_film(movie: Movie) -> None:
    remove_media(movie)
    if heir := movie.editions.order_by("pk").first():  # its other editions still count once
        movie.editions.exclude(pk=heir.pk).update(edition_of=heir)
    movie.delete()


def _lock(movie: Movie) -> Movie:
    return Movie.objects.select_for_update().get(pk=movie.pk)
