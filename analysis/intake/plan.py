"""What an intake would do. The preview shows the plan, and the real run carries it out."""

from collections.abc import Callable
from pathlib import Path

from django.utils.translation import gettext

from analysis.films.details import with_details
from analysis.films.parts import FilmFile
from analysis.films.removal import delete_film, forget_files
from analysis.intake.adding import admit, path_of, read_files, update_files
from analysis.intake.choices import Choices, is_chosen
from analysis.intake.drive import Drive, Update, compare
from analysis.intake.entries import Entry
from analysis.intake.folders import attach_subtitles
from analysis.intake.sheets import SheetPlan
from analysis.intake.waiting import WaitingRows
from analysis.models import Intake, KnownHash, Movie, Subtitle
from analysis.models.films import FileState
from ml.errors import InputError
from ml.records import from_mapping


class Plan:
    def __init__(
        self,
        intake: Intake,
        roots: list[Path] | None,
        progress: Callable[[float], None] = lambda fraction: None,
    ) -> None:
        self.intake, self._progress = intake, progress
        self.choices = from_mapping(Choices, intake.choices)
        self.drive: Drive | None = None
        self.sheet: SheetPlan | None = None
        self.film_ids: list[int] = []  # of the folder's films, once they are in the library
        if intake.folder:
            films = list(Movie.objects.prefetch_related("parts").order_by("pk"))
            self.drive = compare(Path(intake.folder), roots, films, lambda f: progress(f / 2))
        waiting = WaitingRows()
        self.new = [
            (files, read := read_files(files), waiting.take(files[0].file_name, read))
            for files in (self.drive.new if self.drive else ())
        ]

    def preview(self) -> None:
        if self.intake.sheet_name:
            self.sheet = self._plan_sheet(self._films_afterwards())

    def carry_out(self) -> None:
        """Film by film, so that workers are not locked out. Running it again finishes the job."""
        if self.intake.sheet_name and (fault := SheetPlan.fault_in(self.intake, self.choices)):
            raise InputError(
                gettext("{fault} Nothing was changed. The preview shows how each is read.").format(
                    fault=fault
                )
            )
        if self.drive:
            self._follow_drive(self.drive)
        if self.intake.sheet_name:
            self.sheet = self._plan_sheet([Entry.of(film) for film in _library()])
            self.sheet.carry_out(lambda fraction: self._progress(0.75 + fraction / 4))

    def _plan_sheet(self, films: list[Entry]) -> SheetPlan:
        return SheetPlan(self.intake.sheet_name, bytes(self.intake.sheet), films, self.choices)

    def _films_afterwards(self) -> list[Entry]:
        films = {film.pk: Entry.of(film) for film in _library()}
        added = []
        for movie, files, _ in self.drive.known if self.drive else ():
            if (film := films.get(movie.pk)) and film.file != files[0].file:
                film.take_files(files, read_files(files))
        for files, read, waiting in self.new:
            if not (film := films.get(waiting.pk) if waiting else None):
                added.append(film := Entry({}))
            film.take_files(files, read)
        return [*films.values(), *added]

    def _follow_drive(self, drive: Drive) -> None:
        # First, so that no path belongs to two films.
        for film in drive.missing:
            if is_chosen(self.choices.remove_films, str(film.pk)):
                delete_film(film)
            elif film in drive.displaced:
                forget_files(film)
            else:
                Movie.objects.filter(pk=film.pk).update(file_state=FileState.MISSING)
        films = []
        for update in drive.known:
            if not _needs_writing(update) or _update(update):
                films.append((update.movie, update.files))
        for count, (files, read, waiting) in enumerate(self.new):
            self._progress(0.5 + count / len(self.new) / 4)
            films.append((admit(files, read, self.intake.user, waiting), files))
        self.film_ids = [film.pk for film, _ in films]
        self._attach_subtitles(drive, films)
        hashed = KnownHash.objects.filter(path__startswith=str(drive.scan.folder))
        for pk, path in hashed.values_list("pk", "path"):
            if drive.scan.covers(path) and Path(path) not in drive.scan.files:
                KnownHash.objects.filter(pk=pk).delete()

    def _attach_subtitles(self, drive: Drive, films: list[tuple[Movie, list[FilmFile]]]) -> None:
        attached = set(Subtitle.objects.values_list("movie", "name"))
        for film, files in films:
            beside = drive.scan.subtitles_of(Path(path_of(files)))
            new = [path for path in beside if (film.pk, path.name) not in attached]
            drive.scan.problems += attach_subtitles(film, new)
            drive.scan.problems += [
                gettext(
                    "{path}: it is for one part, and only subtitles for the whole film are "
                    "attached."
                ).format(path=path)
                for file in files * (len(files) > 1)
                for path in drive.scan.subtitles_of(Path(file.file))
                if path not in beside
            ]


def _library() -> list[Movie]:
    return list(with_details(Movie.objects.order_by("pk")))


def _needs_writing(update: Update) -> bool:
    stored = [FilmFile.of(file) for file in update.movie.files]
    return update.is_changed or bool(update.movie.file_state) or stored != update.files


def _update(update: Update) -> bool:
    """False if the film was deleted while the folder was read."""
    if film := Movie.objects.filter(pk=update.movie.pk).first():
        update_files(film, update.files, update.is_changed)
    return film is not None
