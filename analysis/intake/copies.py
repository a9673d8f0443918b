"""Telling whether a file is in the library already."""

from pathlib import Path

from analysis import storage
from analysis.models import Movie
from ml.hashes import sha256_of


def file_hash(movie: Movie) -> str:
    if movie.sha256 is None:
        movie.sha256 = storage.hash_of(movie.file)
        Movie.objects.filter(pk=movie.pk).update(sha256=movie.sha256)
    return movie.sha256


def same_film(path: Path) -> Movie | None:
    """Only files of the very same size are hashed, so a drive of films is not read for this."""
    sha256 = ""
    for movie in Movie.objects.filter(size=path.stat().st_size).exclude(size=0):
        if movie.sha256 or storage.exists(movie.file):
            sha256 = sha256 or sha256_of(path)
            if file_hash(movie) == sha256:
                return movie
    return None
