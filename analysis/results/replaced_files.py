"""A file that is read in place may have become another: a finished copy, a new cut, new tags."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple, Self

from django.utils.translation import gettext

from analysis import storage
from analysis.films.contents import hash_now, hash_of_film
from analysis.films.jobs import discard_preview
from analysis.models import Movie
from analysis.models.films import FileState
from ml.errors import InputError
from ml.fusion.settings import FusionSettings
from ml.media.reading import Reading
from ml.media.tracks import Track


class FileIdentity(NamedTuple):
    size: int
    sha256: str
    parts: list[tuple[int, str]]  # the size and hash of each file

    @classmethod
    def of(cls, movie: Movie) -> Self:
        parts = [(storage.size_of(own.file) or 0, hash_now(own)) for own in movie.files]
        sizes, hashes = zip(*parts, strict=True)
        file = cls(sum(sizes), hash_of_film(hashes) or "", parts)
        file.refuse_copy(movie.pk)
        return file

    def refuse_copy(self, movie_id: int) -> None:
        if twin := Movie.objects.filter(sha256=self.sha256).exclude(pk=movie_id).first():
            raise InputError(
                gettext(
                    "This file is a copy of {twin}, which is in the library. If files "
                    "were renamed, add their folder again, and each film finds its own."
                ).format(twin=twin)
            )


def choices_for(movie: Movie, file: FileIdentity, reading: Reading) -> dict[str, Any]:
    """Chosen tracks and excluded spans suit a new file if its length and tracks are the same."""
    if movie.sha256 in (None, file.sha256) or not (result := movie.result):
        return movie.fusion_settings
    same_tracks = set(result.analysis.tracks) == {track.index for track in reading.tracks}
    length = result.analysis.declared_duration or result.duration
    if same_tracks and abs(length - reading.info.estimated_duration) < 1:
        return movie.fusion_settings
    return {"layout": FusionSettings.from_dict(movie.fusion_settings).layout}


def for_tracks(settings: FusionSettings, movie: Movie, tracks: Sequence[Track]) -> FusionSettings:
    """Choices name tracks by number. In another reading each follows its sound, or lapses."""
    before = movie.result.analysis.tracks.values() if movie.result else ()
    numbers = {track.sources: track.index for track in tracks}
    now: dict[int | None, int] = {
        row.index: numbers[sources]
        for row in before
        if (sources := row.as_track().sources) in numbers
    }
    return replace(
        settings,
        original=now.get(settings.original),
        include=[now[index] for index in settings.include if index in now],
        exclude=[now[index] for index in settings.exclude if index in now],
    )


def adopt(movie_id: int, file: FileIdentity, choices: dict[str, Any]) -> None:
    """Drops what came from the film's earlier file. Results and labels stay."""
    row = Movie.objects.filter(pk=movie_id)
    movie = row.get()
    file.refuse_copy(movie_id)
    row.update(
        size=file.size, sha256=file.sha256, fusion_settings=choices, file_state=FileState.FINE
    )
    for part, (size, sha256) in zip(movie.parts.all(), file.parts, strict=False):
        movie.parts.filter(pk=part.pk).update(size=size, sha256=sha256)
    if movie.sha256 not in (None, file.sha256):
        discard_preview(movie)
        movie.subtitles.exclude(stream=None).delete()
