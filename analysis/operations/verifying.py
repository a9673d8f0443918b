from collections.abc import Iterator

from analysis import storage
from analysis.models import Movie, Upload


def names_in_use() -> set[str]:
    return {name for movie in Movie.objects.prefetch_related("parts") for name in _names_of(movie)}


def faults_in_files() -> Iterator[str]:
    # Listed first, so that a file that comes while we read is not taken for an orphan.
    strays = storage.all_names()
    for upload in Upload.objects.filter(movie=None):
        strays -= {upload.file, storage.lock_name(upload.file)}
    for movie in Movie.objects.select_related("result").prefetch_related("parts"):
        strays -= _names_of(movie)
        previews = movie.preview_files if movie.file and movie.has_preview else ()
        for name, sha256 in (movie.stored_files | dict.fromkeys(previews)).items():
            try:
                if not storage.exists(name):
                    yield f"missing: {storage.describe(name)} ({movie})"
                elif sha256 and sha256 != storage.hash_of(name):
                    yield f"changed: {storage.describe(name)} ({movie})"
            except OSError as error:
                yield f"unreadable: {storage.describe(name)} ({movie}): {error.strerror}"
    yield from (f"orphaned: {storage.describe(name)}" for name in sorted(strays))


def _names_of(movie: Movie) -> set[str]:
    others = (movie.sound_file, *movie.preview_files) if movie.file else ()
    return {*movie.stored_files, *others}
