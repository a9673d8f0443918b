"""Telling whether a file is in the library already."""

import hashlib
from pathlib import Path

from analysis.models import Movie


def sha256_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def file_hash(movie: Movie) -> str:
    if movie.sha256 is None:
        movie.sha256 = sha256_of(movie.path)
        Movie.objects.filter(pk=movie.pk).update(sha256=movie.sha256)
    return movie.sha256


def same_film(path: Path, sha256: str = "") -> Movie | None:
    """Only files of the very same size are hashed, so a drive of films is not read for this."""
    for movie in Movie.objects.filter(size=path.stat().st_size).exclude(size=0):
        if movie.sha256 or movie.path.is_file():
            sha256 = sha256 or sha256_of(path)
            if file_hash(movie) == sha256:
                return movie
    return None
