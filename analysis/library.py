"""What people can do to a film. Views, the admin and commands all come through here."""

import hashlib
import shutil
import uuid
from dataclasses import asdict
from functools import partial
from pathlib import Path

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from analysis import tasks
from analysis.models import Analysis, Movie, User
from analysis.models.runs import State
from analysis.titles import suggest
from ml.errors import InputError
from ml.fusion.settings import FusionSettings

SAMPLE = Path(__file__).parent / "sample" / "sample.mp4"


@transaction.atomic
def add_film(file: str, file_name: str, sha256: str, user: User | None) -> Movie:
    """Takes over a file in the media folder. If its film is here already, that is returned."""
    path = Path(settings.MEDIA_ROOT, file)
    title, year = suggest(file_name)
    details = {"file": file, "file_name": file_name, "size": path.stat().st_size, "added_by": user}
    movie, is_new = Movie.objects.get_or_create(
        sha256=sha256, defaults=details | {"title": title, "year": year}
    )
    if is_new:
        start_analysis(movie)
    elif movie.path.exists():
        transaction.on_commit(path.unlink)
    else:  # uploading it again is how a lost file is put back
        movie.file = file
        movie.save(update_fields=["file"])
    return movie


def add_sample(user: User) -> Movie:
    file = f"films/{uuid.uuid4().hex}"
    path = Path(settings.MEDIA_ROOT, file)
    path.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(SAMPLE, path)
    sha256 = hashlib.sha256(path.read_bytes()).hexdigest()
    return add_film(file, "Sample with synthetic voices.mp4", sha256, user)


@transaction.atomic
def start_analysis(movie: Movie, system: str = "default") -> None:
    """Does nothing if one is under way. The current result stays until a new one is in."""
    _lock(movie)
    if not movie.analyses.active().exists():
        movie.analyses.create(system=system)
        # If the queue is down the row still stands, and the sweep will find it.
        transaction.on_commit(lambda: tasks.work.delay(), robust=True)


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
def delete_film(movie: Movie) -> None:
    for path in (movie.path, movie.preview_path, movie.peaks_path):
        transaction.on_commit(partial(path.unlink, missing_ok=True))
    movie.delete()


def _lock(movie: Movie) -> Movie:
    return Movie.objects.select_for_update().get(pk=movie.pk)
