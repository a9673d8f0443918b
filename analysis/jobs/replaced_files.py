"""A file that is read in place may have become another: a finished copy, a new cut, new tags."""

from typing import NamedTuple, Self

from django.db import transaction

from analysis.hashes import sha256_of
from analysis.models import Movie
from ml.errors import InputError
from ml.media.probe import MediaInfo


class FileIdentity(NamedTuple):
    size: int
    sha256: str

    @classmethod
    def of(cls, movie: Movie) -> Self:
        known = movie.sha256 if movie.owns_file else None
        return cls(movie.path.stat().st_size, known or sha256_of(movie.path))


def adopt(movie_id: int, file: FileIdentity, info: MediaInfo) -> None:
    """Drops what came from the film's earlier file. Results and labels stay."""
    movie = Movie.objects.select_for_update().get(pk=movie_id)
    row = Movie.objects.filter(pk=movie_id)
    if twin := Movie.objects.filter(sha256=file.sha256).exclude(pk=movie_id).first():
        raise InputError(f"This file is a copy of {twin}, which is in the library.")
    row.update(size=file.size, sha256=file.sha256)
    if movie.sha256 in (None, file.sha256):
        return
    row.update(preview_track=None, preview_claimed=None)
    transaction.on_commit(movie.delete_preview_files)
    movie.subtitles.exclude(stream=None).delete()
    if not _choices_still_fit(movie, info):
        row.update(fusion_settings={})


def _choices_still_fit(movie: Movie, info: MediaInfo) -> bool:
    """Chosen tracks and excluded spans do, where the length and the tracks are as they were."""
    if not (result := movie.result):
        return True
    tracks = set(result.verdicts.values_list("track__index", flat=True))
    length = result.analysis.declared_duration or result.duration
    same_tracks = tracks == {track.index for track in info.tracks if track.channels}
    return same_tracks and abs(length - info.estimated_duration) < 1
