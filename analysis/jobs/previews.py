"""Small audio previews, for films that the browser cannot play."""

import shutil
import time
from contextlib import suppress
from datetime import timedelta
from pathlib import Path

from django.conf import settings
from django.db.models import F, Q, QuerySet
from django.utils import timezone

from analysis.models import Movie
from ml.media.preview import write_preview

CLAIM_LASTS = timedelta(minutes=10)  # then a preview that died or failed is tried again


def wanted() -> QuerySet[Movie]:
    unclaimed = Q(preview_claimed=None) | Q(preview_claimed__lt=timezone.now() - CLAIM_LASTS)
    lacking = Q(preview_track=None) | ~Q(preview_track=F("result__original_track"))
    return (
        Movie.objects.filter(unclaimed, lacking, result__isnull=False)
        .exclude(file="")
        .exclude(sha256=None)
    )


def make_next() -> None:
    for movie in wanted().select_related("result").order_by("pk")[:10]:
        row = Movie.objects.filter(pk=movie.pk, sha256=movie.sha256)
        claimed = row.filter(
            preview_claimed=movie.preview_claimed, preview_track=movie.preview_track
        )
        if movie.result and claimed.update(preview_claimed=timezone.now()):
            track = movie.result.original_track
            write_preview(movie.path, track, movie.preview_path, movie.peaks_path)
            if not row.update(preview_track=track, preview_claimed=None):  # gone meanwhile
                movie.delete_preview_files()
            return


def discard_unfinished() -> None:
    """A worker that is killed leaves its scratch folder behind."""
    for folder in Path(settings.MEDIA_ROOT, "previews").glob("tmp*"):
        with suppress(FileNotFoundError):
            if time.time() - folder.stat().st_mtime > 3600:
                shutil.rmtree(folder)
