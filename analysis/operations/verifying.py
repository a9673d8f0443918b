from collections.abc import Iterator

from analysis import storage
from analysis.models import Movie, Upload


def names_in_use() -> set[str]:
    films = Movie.objects.exclude(file="")
    return {name for movie in films for name in (movie.file, *movie.preview_files)}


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
                    yield f"missing: {storage.describe(name)} ({movie})"
                elif name == movie.file and movie.sha256 and movie.sha256 != storage.hash_of(name):
                    yield f"changed: {storage.describe(name)} ({movie})"
            except OSError as error:
                yield f"unreadable: {storage.describe(name)} ({movie}): {error.strerror}"
    yield from (f"orphaned: {storage.describe(name)}" for name in sorted(strays))
