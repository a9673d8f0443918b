"""Small audio previews for films that the browser cannot play, and uploads for the bucket."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from django.db.models import F, Q, QuerySet
from django.utils.translation import gettext_lazy

from analysis import storage
from analysis.jobs.kinds import Kind, every_sweep, wake
from analysis.jobs.running import RunningJob
from analysis.models import Job, Movie
from analysis.models.jobs import Queue, State
from ml.arrays import Floats
from ml.clock import to_samples
from ml.media.decode import read_channel
from ml.media.preview import preview_writer


@contextmanager
def saving_preview(sha256: str) -> Iterator[Callable[[Floats], None]]:
    with storage.saving(*storage.preview_names(sha256)) as paths, preview_writer(*paths) as write:
        yield write


def discard_if_unused(sha256: str) -> None:
    """The film may have gone while its preview was made."""
    if not Movie.objects.filter(sha256=sha256).exclude(file="").exists():
        storage.delete(*storage.preview_names(sha256))


def _make_preview(job: RunningJob, sha256: str, track: int) -> None:
    assert job.movie.result
    original, written = job.movie.result.original, 0
    with saving_preview(sha256) as write:
        for samples in read_channel(job.movie.path, original):
            write(samples)
            written += len(samples)
            job.report(min(1, written / to_samples(job.movie.result.duration + 1)))
    try:
        with job.finishing():
            film = Movie.objects.filter(pk=job.movie.pk, sha256=sha256)
            film.update(preview_track=original.index)
    finally:
        discard_if_unused(sha256)


# It goes last, so that figures come first.
PREVIEW = Kind(
    "preview", gettext_lazy("Preparing the sound"), _make_preview, Queue.ANALYSES, priority=9
)


def ask_for_previews(films: QuerySet[Movie]) -> None:
    """For those of them that lack one."""
    lacking = Q(preview_track=None) | ~Q(preview_track=F("result__original_track"))
    wanting = films.filter(lacking, result__isnull=False, sha256__isnull=False).exclude(file="")
    for movie in wanting.annotate(track=F("result__original_track"))[:100]:
        PREVIEW.ensure(f"preview {movie.pk}", movie, sha256=movie.sha256, track=movie.track)


@every_sweep
def ask_for_missing_previews() -> None:
    asked = Job.objects.filter(kind=PREVIEW.name).exclude(state=State.DONE)
    ask_for_previews(Movie.objects.exclude(pk__in=asked.values("movie")))


def outdate_preview(movie: Movie) -> None:
    movie.jobs.filter(kind=PREVIEW.name).delete()
    Movie.objects.filter(pk=movie.pk).update(preview_track=None)


def discard_preview(movie: Movie) -> None:
    outdate_preview(movie)
    storage.delete(*movie.preview_files)


def _move_to_bucket(job: RunningJob, file: str) -> None:
    storage.move_to_bucket(file)
    try:
        with job.finishing():
            wake(Queue.ANALYSES)
    finally:
        if not Movie.objects.filter(Q(file=file) | Q(parts__file=file)).exists():  # gone meanwhile
            storage.delete(file)


STORE = Kind("store", gettext_lazy("Sending to the file store"), _move_to_bucket, Queue.SITE)


def send_to_bucket(movie: Movie, file: str) -> None:
    if storage.awaits_bucket(file):
        STORE.start(f"store {file}", movie, file=file)
