"""Taking a file into the library, as a new film or as one that was waiting for it."""

import re
import shutil
import uuid
from collections.abc import Iterable
from pathlib import Path

from django.db import transaction

from analysis import storage
from analysis.films.editions import link_edition
from analysis.films.jobs import send_to_bucket
from analysis.films.titles import disc_of, suggest
from analysis.intake.matching import FilmIndex
from analysis.models import Movie, User
from analysis.results.jobs import start_analysis
from analysis.sample import SAMPLE, SAMPLE_SHA256


@transaction.atomic
def add_film(file: str, file_name: str, sha256: str, user: User | None) -> Movie:
    """Takes over a file in the media folder. If its film is here already, that is returned."""
    movie = Movie.objects.filter(sha256=sha256).first()
    if movie is None:
        movie = row_waiting_for(
            new_film(file, file_name, user), Movie.objects.filter(file="", size=0)
        )
        movie.sha256 = sha256
        admit(movie)
    elif storage.exists(movie.file):
        storage.delete(file)
    else:  # uploading it again is how removed or lost media is put back
        Movie.objects.filter(pk=movie.pk).update(file=file)
        movie.file = file
        if not movie.result_id:
            start_analysis(movie)
    if movie.file == file:
        send_to_bucket(movie, file)
    return movie


def new_film(file: str, file_name: str, user: User | None) -> Movie:
    """Not yet saved."""
    disc = disc_of(Path(file).parent)  # whose files have only numbers for names
    title, year = suggest(disc.name + Path(file).suffix if disc else file_name)
    imdb_id = re.search(r"tt\d{7,10}", f"{file_name} {Path(file).parent.name}")
    movie = Movie(file=file, file_name=file_name[-255:], title=title, year=year, added_by=user)
    movie.size, movie.imdb_id = storage.size_of(file) or 0, imdb_id[0] if imdb_id else ""
    return movie


def row_waiting_for(movie: Movie, gaps: Iterable[Movie]) -> Movie:
    """The sheet row that was waiting for this file, now with the file; or else the film itself."""
    waiting = FilmIndex(gaps).find(movie.file_name, movie.imdb_id, movie.title, movie.year)
    if len(waiting.films) != 1 or waiting.conflict:
        return movie
    gap = waiting.films[0]
    gap.file, gap.file_name, gap.size = movie.file, movie.file_name, movie.size
    return gap


@transaction.atomic
def admit(movie: Movie) -> None:
    movie.save()
    link_edition(movie)
    start_analysis(movie)


def add_sample(user: User) -> Movie:
    file = storage.film_name(uuid.uuid4())
    with storage.saving(file) as (path,):
        shutil.copyfile(SAMPLE, path)
    return add_film(file, "Sample with synthetic voices.mp4", SAMPLE_SHA256, user)
