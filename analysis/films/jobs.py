"""Small audio previews, for films that the browser cannot play."""

from django.db.models import F, Q, QuerySet

from analysis import storage
from analysis.jobs.kinds import Kind, every_sweep
from analysis.jobs.running import RunningJob
from analysis.models import Job, Movie
from analysis.models.jobs import Queue, State
from ml.media.preview import write_preview


def _make_preview(job: RunningJob, sha256: str, track: int) -> None:
    names = storage.preview_names(sha256)
    with storage.saving(*names) as (sound, peaks):
        write_preview(job.movie.path, track, sound, peaks)
    try:
        with job.finishing():
            Movie.objects.filter(pk=job.movie.pk, sha256=sha256).update(preview_track=track)
    finally:
        if not Movie.objects.filter(sha256=sha256).exclude(file="").exists():  # gone meanwhile
            storage.delete(*names)


# It goes last, so that figures come first.
PREVIEW = Kind("preview", "Preparing the sound", _make_preview, Queue.ANALYSES, priority=9)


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


def discard_preview(movie: Movie) -> None:
    movie.jobs.filter(kind=PREVIEW.name).delete()
    Movie.objects.filter(pk=movie.pk).update(preview_track=None)
    storage.delete(*movie.preview_files)
