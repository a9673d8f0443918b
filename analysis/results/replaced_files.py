"""A file that is read in place may have become another: a finished copy, a new cut, new tags."""

from typing import Any, NamedTuple, Self

from analysis import storage
from analysis.films.jobs import discard_preview
from analysis.models import Movie
from ml.errors import InputError
from ml.pipeline import Detection


class FileIdentity(NamedTuple):
    size: int
    sha256: str

    @classmethod
    def of(cls, movie: Movie) -> Self:
        known = movie.sha256 if movie.owns_file else None
        return cls(storage.size_of(movie.file) or 0, known or storage.hash_of(movie.file))


def choices_for(movie: Movie, file: FileIdentity, detection: Detection) -> dict[str, Any]:
    """Chosen tracks and excluded spans suit a new file if its length and tracks are the same."""
    if movie.sha256 in (None, file.sha256) or not (result := movie.result):
        return movie.fusion_settings
    tracks = set(result.verdicts.values_list("track__index", flat=True))
    same_tracks = tracks == {own.track.index for own in detection.tracks}
    length = max(own.coverage.end for own in detection.tracks)
    return movie.fusion_settings if same_tracks and abs(length - result.duration) < 1 else {}


def adopt(movie_id: int, file: FileIdentity, choices: dict[str, Any]) -> None:
    """Drops what came from the film's earlier file. Results and labels stay."""
    row = Movie.objects.filter(pk=movie_id)
    movie = row.get()
    if twin := Movie.objects.filter(sha256=file.sha256).exclude(pk=movie_id).first():
        raise InputError(f"This file is a copy of {twin}, which is in the library.")
    row.update(size=file.size, sha256=file.sha256, fusion_settings=choices)
    if movie.sha256 not in (None, file.sha256):
        discard_preview(movie)
        movie.subtitles.exclude(stream=None).delete()
