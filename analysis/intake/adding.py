"""Taking files into the library, as a new film or as one that was waiting for them."""

import shutil
import uuid
from collections.abc import Sequence
from pathlib import PurePath

from django.db import transaction
from django.utils.translation import gettext

from analysis import storage
from analysis.films.details import Details
from analysis.films.editions import link_editions
from analysis.films.invented import remove_example
from analysis.films.jobs import send_to_bucket
from analysis.films.names import name_of, named_path, read_name, take_name
from analysis.films.parts import FilmFile, in_order, set_files, stack_of, stacks
from analysis.intake.waiting import WaitingRows, take_series_rows
from analysis.models import Movie, Part, User
from analysis.models.jobs import Queue, State
from analysis.pages.actions import take_turn
from analysis.results.jobs import start_analysis
from analysis.sample import SAMPLE, SAMPLE_SHA256


@transaction.atomic
def add_film(file: str, file_name: str, sha256: str, user: User | None) -> Movie:
    """Takes over a file in the media folder. If its film is here already, that is returned."""
    take_turn("adding a film")  # or two uploads of one file would each find it new
    remove_example()
    new = FilmFile(file, file_name[-255:], storage.size_of(file) or 0, sha256=sha256)
    part = Part.objects.filter(sha256=sha256).first()
    if movie := part.movie if part else Movie.objects.filter(sha256=sha256).first():
        stored = part or movie
        if storage.exists(stored.file) and (storage.is_ours(stored.file) or not movie.file_state):
            storage.delete(file)
            return movie
        # Uploading it again is how removed or lost media is put back.
        back = new._replace(file_name=stored.file_name)
        files = [back if own == stored else FilmFile.of(own) for own in movie.files]
        update_files(movie, files, is_changed=bool(part))
    elif (movie := _with_other_parts(new)) is not None:
        update_files(movie, in_order([*map(FilmFile.of, movie.files), new]), is_changed=True)
    else:
        read = read_files([new])
        movie = admit([new], read, user, WaitingRows().take(new.file_name, read))
    send_to_bucket(movie, file)
    return movie


def add_sample(user: User) -> Movie:
    file = storage.film_name(uuid.uuid4())
    with storage.saving(file) as (path,):
        shutil.copyfile(SAMPLE, path)
    return add_film(file, gettext("Sample with synthetic voices") + ".mp4", SAMPLE_SHA256, user)


def path_of(files: Sequence[FilmFile]) -> PurePath:
    return named_path(files[0].file, files[0].file_name, len(files) > 1)


def read_files(files: Sequence[FilmFile]) -> Details:
    return read_name(path_of(files))


@transaction.atomic
def admit(
    files: Sequence[FilmFile], read: Details, user: User | None, waiting: Movie | None = None
) -> Movie:
    """`waiting` is the film that a sheet's row made for these files before they came."""
    movie = waiting and Movie.objects.filter(pk=waiting.pk, size=0).first()
    movie = movie or Movie.objects.create(title=read["title"], added_by=user)
    set_files(movie, files)
    take_name(movie, read)
    if movie.series_id:
        take_series_rows(movie)
    if waiting:  # its details may be as they were, but only a film with a file is the original
        link_editions(movie)
    start_analysis(movie)
    return movie


@transaction.atomic
def update_files(movie: Movie, files: Sequence[FilmFile], is_changed: bool) -> None:
    """The film takes what its new name says, and is analysed again if it has to be."""
    before, has_moved = name_of(movie), [f.file for f in movie.files] != [f.file for f in files]
    set_files(movie, files)
    movie.refresh_from_db()
    if before != (after := path_of(files)) and (read := read_name(after)) != read_name(before):
        take_name(movie, read)
        if movie.series_id:
            take_series_rows(movie)
    if has_moved or is_changed:
        # A worker may be reading what is now another film's file.
        was_reading = movie.jobs.filter(subject=f"result {movie.pk}").active().exists()
        movie.jobs.filter(queue=Queue.ANALYSES).exclude(state=State.DONE).delete()
        if is_changed or was_reading or not movie.result_id:
            start_analysis(movie)


def _with_other_parts(new: FilmFile) -> Movie | None:
    """The uploaded film of which this upload is a further part."""
    if not (stack := stack_of(new)):
        return None
    uploads = Movie.objects.filter(file__startswith="films/").exclude(sources__has_key="parts")
    for movie in uploads.filter(name_key__regex=r"[0-9]").order_by("-pk"):
        if stack_of(FilmFile.of(movie)) == stack:
            return movie if len(stacks([*map(FilmFile.of, movie.files), new])) == 1 else None
    return None
