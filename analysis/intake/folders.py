"""Finding films and their subtitles in a folder. Nothing in it is ever written."""

import os
import stat
from dataclasses import dataclass, field
from pathlib import Path

from django.utils.translation import gettext

from analysis.models import AllowedFolder, Movie
from ml.errors import InputError
from ml.formats.subtitles import read_subtitles
from ml.formats.text import MAX_BYTES
from ml.media.limits import MEDIA_SUFFIXES
from ml.media.parts import part_name

SUBTITLES = ".srt .vtt .ass .ssa .ttml .dfxp"
MAX_FILES = 50_000
_HIDDEN = (".", "@", "$")


@dataclass
class Scan:
    folder: Path
    device: int
    files: dict[Path, os.stat_result] = field(default_factory=dict)
    subtitles: dict[tuple[Path, str], list[Path]] = field(default_factory=dict)  # by folder, stem
    problems: list[str] = field(default_factory=list)
    _unseen: set[str] = field(default_factory=set)

    def pass_over(self, path: Path, why: str = "") -> None:
        self._unseen.add(str(path))
        if why:
            self.problems.append(f"{os.fsencode(path).decode(errors='replace')}: {why}.")

    def has_passed_over(self, file: str) -> bool:
        places = (file, *map(str, Path(file).parents)) if self._unseen else ()
        return not self._unseen.isdisjoint(places)

    def covers(self, file: str) -> bool:
        """Whether a file of this name would have been found."""
        is_inside = file.startswith(os.path.join(self.folder, ""))  # noqa: PTH118  (for its slash)
        return is_inside and not self.has_passed_over(file)

    def subtitles_of(self, path: Path) -> list[Path]:
        return self.subtitles.get((path.parent, path.stem.casefold()), [])

    def refuse_if_gone(self) -> None:
        try:
            is_there = self.folder.stat().st_dev == self.device
            is_there &= not self.files or any(self.folder.iterdir())
        except OSError:
            is_there = False
        if not is_there:
            raise InputError(
                gettext(
                    "{folder} went away while it was read, so nothing was changed. "
                    "Connect its drive, and try again."
                ).format(folder=self.folder)
            )


def allowed_roots() -> list[Path]:
    return [Path(folder.path).resolve() for folder in AllowedFolder.objects.all()]


def is_within(path: Path, roots: list[Path] | None) -> bool:
    """After `..` and links are followed. None allows anything, for the command line."""
    return roots is None or any(path.resolve().is_relative_to(root) for root in roots)


def refuse_other_folders(folder: Path, roots: list[Path] | None) -> int:
    """Returns the device that it is on."""
    if not is_within(folder, roots):
        raise InputError(
            gettext("That folder is not within one that the administrator has allowed.")
        )
    try:
        os.scandir(folder).close()
        return folder.stat().st_dev
    except OSError as error:
        raise InputError(
            gettext(
                "{folder} is not a folder that can be read: {strerror}. If it is on a "
                "drive, check that the drive is connected."
            ).format(folder=folder, strerror=error.strerror)
        ) from error


def scan_folder(folder: Path, roots: list[Path] | None) -> Scan:
    scan = Scan(folder.resolve(), refuse_other_folders(folder, roots))

    def note(error: OSError) -> None:
        scan.pass_over(Path(error.filename), error.strerror or gettext("it cannot be read"))

    for parent, subfolders, names in os.walk(scan.folder, onerror=note):
        if not (subfolders or names) and parent == str(scan.folder):
            scan.pass_over(
                scan.folder, gettext("it is empty. If it is a drive, check that it is connected")
            )
        for path in (Path(parent, name) for name in subfolders):
            if path.name.startswith(_HIDDEN):
                scan.pass_over(path)
            elif path.is_symlink():
                scan.pass_over(path, gettext("links to folders are not followed"))
        subfolders[:] = sorted(name for name in subfolders if not name.startswith(_HIDDEN))
        paths = [Path(parent, name) for name in sorted(names) if not name.startswith(".")]
        _add_files(scan, paths, roots)
        if len(scan.files) > MAX_FILES:
            raise InputError(
                gettext("The folder has more media files than the limit of {max_files:,}.").format(
                    max_files=MAX_FILES
                )
            )
    return scan


def attach_subtitles(movie: Movie, paths: list[Path]) -> list[str]:
    """Returns what went wrong."""
    problems = []
    for path in paths:
        try:
            with path.open("rb") as file:
                cues = read_subtitles(file.read(MAX_BYTES + 1))
            if all(own.cues != cues for own in movie.subtitles.all()):  # or they were renamed
                movie.subtitles.create(name=path.name, cues=cues)
        except (InputError, OSError) as error:
            problems.append(f"{path}: {error}")
    return problems


def _add_files(scan: Scan, paths: list[Path], roots: list[Path] | None) -> None:
    """Those of one folder."""
    stems = set()
    for path in _of_kind(paths, MEDIA_SUFFIXES):
        if status := _status(scan, path, roots):
            scan.files[path] = status
            stems.add(path.stem.casefold())
            if part := part_name(path.name):
                stems.add(Path(part.whole).stem.casefold())
    for path in _of_kind(paths, SUBTITLES):
        stem = path.stem.casefold()
        while stem not in stems and "." in stem:  # film.en.forced.srt
            stem = stem.rpartition(".")[0]
        if _status(scan, path, roots):
            scan.subtitles.setdefault((path.parent, stem), []).append(path)


def _of_kind(paths: list[Path], suffixes: str) -> list[Path]:
    wanted = set(suffixes.split())
    return [path for path in paths if path.suffix.lower() in wanted]


def _status(scan: Scan, path: Path, roots: list[Path] | None) -> os.stat_result | None:
    try:
        status = path.stat()
    except OSError as error:
        why = gettext("it cannot be read ({strerror})").format(strerror=error.strerror)
    else:
        if any("\ud800" <= character <= "\udfff" for character in str(path)):
            why = gettext("its name is not valid Unicode, so rename it")
        elif not stat.S_ISREG(status.st_mode):
            why = gettext("it is not a file that can be read")
        elif not is_within(path, roots):
            why = gettext("it links to a place outside the allowed folders")
        elif not status.st_size:
            why = gettext("it is empty")
        else:
            return status
    scan.pass_over(path, why)
    return None
