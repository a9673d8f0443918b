from collections.abc import Iterator

from analysis import storage
from analysis.models import Movie, Upload


def faults_in_files() -> Iterator[str]:
    # Listed first, so that a file that comes while we read is not taken for an orphan.
    strays = storage.all_names()
    for upload in Upload.objects.filter(movie=None):
        strays -= {upload.file, storage.lock_name(upload.file)}
    for movie in Movie.objects.exclude(file="").select_related("result"):
        strays -= {movie.file, *movie.preview_files}
        for name in (movie.file, *(movie.preview_files if movie.has_preview else ())):
            try:
                if not storage.exists(name):
                    yield f"missing: {storage.path_of(name)} ({movie})"
                elif name == movie.file and movie.sha256 and movie.sha256 != storage.hash_of(name):
                    yield f"changed: {movie.path} ({movie})"
            except OSError as error:
                yield f"unreadable: {storage.path_of(name)} ({movie}): {error.strerror}"
    yield from (f"orphaned: {storage.path_of(name)}" for name in sorted(strays))
