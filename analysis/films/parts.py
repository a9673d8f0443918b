"""A film's files: one, or several parts that are analysed as one running time."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from pathlib import PurePath
from typing import NamedTuple, Self

from django.db import transaction
from django.utils.translation import gettext

from analysis import storage
from analysis.films.contents import hash_of_film
from analysis.models import Movie, Part
from analysis.models.films import FileState, MediaFile
from analysis.pages.shortcuts import names_in_words
from ml.errors import InputError
from ml.media.joining import join_parts
from ml.media.parts import part_name


class FilmFile(NamedTuple):
    file: str
    file_name: str
    size: int
    modified: int = 0
    sha256: str | None = None

    @classmethod
    def of(cls, stored: MediaFile) -> Self:
        return cls(*(getattr(stored, name) for name in cls._fields))


def stack_of(file: FilmFile) -> tuple[str, str] | None:
    """What the parts of one film have in common: their folder, and their name but for a number."""
    if not (name := part_name(file.file_name)):
        return None
    return "" if storage.is_ours(file.file) else str(
        PurePath(file.file).parent
    ), name.whole.casefold()


def stacks(files: Iterable[FilmFile]) -> list[list[FilmFile]]:
    """The files of each film. Two with the same number cannot be parts of one."""
    groups: dict[object, list[FilmFile]] = defaultdict(list)
    for file in files:
        groups[stack_of(file) or file].append(file)
    films = []
    for group in groups.values():
        numbers = {name.number for file in group if (name := part_name(file.file_name))}
        films += [in_order(group)] if len(numbers) == len(group) else [[file] for file in group]
    return films


def in_order(files: Sequence[FilmFile]) -> list[FilmFile]:
    """By the numbers in their names, if each has its own. Otherwise as they are."""
    numbers = _numbers(files)
    return [file for _, file in sorted(zip(numbers, files, strict=True))]


@transaction.atomic
def set_files(movie: Movie, files: Sequence[FilmFile]) -> None:
    """A film keeps the hash of what it was measured on, until it is analysed again."""
    first, content = files[0], hash_of_film([file.sha256 for file in files])
    stored = Movie.objects.select_for_update().get(pk=movie.pk)
    is_changed = stored.result_id is not None and stored.sha256 != content
    movie.file, movie.file_name, movie.modified = first.file, first.file_name, first.modified
    movie.file_state = FileState.CHANGED if is_changed else FileState.FINE
    fields = ["file", "file_name", "modified", "file_state"]
    if not is_changed:
        movie.size, movie.sha256 = sum(file.size for file in files), content
        fields += ["size", "sha256"]
    movie.save(update_fields=fields)
    if movie.parts.all().delete()[0] and len(files) == 1:
        storage.delete(storage.joined_name(movie.pk))
    if len(files) > 1:
        Part.objects.bulk_create(
            Part(movie=movie, number=number, **file._asdict())
            for number, file in zip(_numbers(files), files, strict=True)
        )


def join_sound(movie: Movie, progress: Callable[[float], None]) -> None:
    """Writes the file that `movie.path` names, for a film in parts."""
    if lost := [part.file_name for part in movie.parts.all() if not storage.exists(part.file)]:
        raise InputError(
            gettext("Part of this film is missing. Add {files} again.").format(
                files=names_in_words(lost)
            )
        )
    if parts := [(part.file_name, storage.path_of(part.file)) for part in movie.parts.all()]:
        with storage.saving(storage.joined_name(movie.pk)) as (destination,):
            join_parts(parts, destination, progress)


def _numbers(files: Sequence[FilmFile]) -> list[int]:
    numbers = [name.number for file in files if (name := part_name(file.file_name))]
    return numbers if len(set(numbers)) == len(files) else list(range(1, len(files) + 1))
