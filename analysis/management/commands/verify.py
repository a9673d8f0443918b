from collections.abc import Iterator
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError

from analysis.hashes import sha256_of
from analysis.models import Movie, Upload


class Command(BaseCommand):
    help = (
        "Reads every film's file, and lists missing, changed and orphaned files. Changes nothing."
    )

    def handle(self, *args: Any, **options: Any) -> None:
        faults = list(_faults())
        self.stdout.write("\n".join(faults) or "All files are as they should be.")
        if faults:
            raise CommandError(f"Files at fault: {len(faults)}.")


def _faults() -> Iterator[str]:
    # Listed first, so that a file that comes while we read is not taken for an orphan.
    strays = {path for path in Path(settings.MEDIA_ROOT).glob("*/*") if path.is_file()}
    for upload in Upload.objects.filter(movie=None):
        strays -= {upload.path, upload.path.with_suffix(".lock")}
    for movie in Movie.objects.exclude(file="").select_related("result"):
        strays -= {movie.path, movie.preview_path, movie.peaks_path}
        if not movie.path.is_file():
            yield f"missing: {movie.path} ({movie})"
        elif movie.sha256 and sha256_of(movie.path) != movie.sha256:
            yield f"changed: {movie.path} ({movie})"
        if movie.has_preview and not movie.preview_path.is_file():
            yield f"missing: {movie.preview_path} ({movie})"
    yield from (f"orphaned: {path}" for path in sorted(strays))
