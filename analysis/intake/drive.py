"""Comparing a folder with the library in one pass: new, renamed, changed and missing files."""

import os
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from django.utils.translation import gettext

from analysis import storage
from analysis.films.contents import hash_now, hash_of_film, hash_on_drive, stamp_of
from analysis.films.parts import FilmFile, in_order, stack_of, stacks
from analysis.intake.extras import extras_among
from analysis.intake.folders import Scan, scan_folder
from analysis.models import KnownHash, Movie
from analysis.models.films import FileState, MediaFile
from ml.errors import InputError


class Update(NamedTuple):
    """A film of the library, and the files that it has now."""

    movie: Movie
    files: list[FilmFile]
    is_changed: bool  # it has to be analysed again

    @property
    def moves(self) -> list[tuple[str, str]]:
        before = {file.file: file.file for file in self.movie.files}
        gone = [old for old in before if old not in {file.file for file in self.files}]
        come = [file.file for file in self.files if file.file not in before]
        return list(zip(gone, come, strict=False))


@dataclass
class Drive:
    scan: Scan
    new: list[list[FilmFile]] = field(default_factory=list)  # each film's files
    known: list[Update] = field(default_factory=list)
    missing: list[Movie] = field(default_factory=list)
    displaced: list[Movie] = field(default_factory=list)  # missing, with another file in its place
    copies: list[tuple[str, str]] = field(default_factory=list)  # each with what it is a copy of
    extras: list[Path] = field(default_factory=list)


def compare(
    folder: Path,
    roots: list[Path] | None,
    films: list[Movie],
    progress: Callable[[float], None] = lambda fraction: None,
) -> Drive:
    """Writes nothing but the hashes that it had to take. `films` have their parts prefetched."""
    scan = scan_folder(folder, roots)
    stored = [file for film in films if film.size for file in film.files]
    in_library = {file.file for file in stored}
    sizes = {path: status.st_size for path, status in scan.files.items()}
    drive = Drive(scan, extras=[p for p in extras_among(sizes) if str(p) not in in_library])
    for path in drive.extras:
        del scan.files[path]
    found = _identify(scan, stored, progress)
    scan.refuse_if_gone()
    now = _Assignment(scan, found, stored)
    drive.copies = now.copies
    latecomers = defaultdict(list)
    for file in now.unclaimed:
        latecomers[stack_of(file)].append(file)
    for film in (film for film in films if film.size):
        own = [now.file_of.get(id(file)) for file in film.files]
        lost = [f for f, at in zip(film.files, own, strict=True) if not at and scan.covers(f.file)]
        if lost:
            drive.missing.append(film)
            drive.displaced += [film] * any(file.file in found for file in lost)
        elif any(own):
            files = [at or FilmFile.of(f) for f, at in zip(film.files, own, strict=True)]
            if (stack := stack_of(files[0])) and "parts" not in film.sources:
                with_more = stacks([*files, *latecomers[stack]])
                files, latecomers[stack] = (
                    (with_more[0], []) if len(with_more) == 1 else (files, latecomers[stack])
                )
            drive.known.append(Update(film, in_order(files), _is_changed(film, in_order(files))))
    drive.new = stacks(sorted(file for files in latecomers.values() for file in files))
    return drive


def _identify(
    scan: Scan, stored: list[MediaFile], progress: Callable[[float], None]
) -> dict[str, FilmFile]:
    """By path. A file is hashed only if its size leaves it in doubt, and then once for good."""
    rows = KnownHash.objects.filter(path__startswith=str(scan.folder))
    hashes = {(row.path, row.stamp): row.sha256 for row in rows}
    sizes = Counter(status.st_size for status in scan.files.values())
    doubtful = {file.size for file in stored if file.sha256 or not scan.covers(file.file)}
    found = {}
    for count, (path, status) in enumerate(scan.files.items()):
        sha256 = hashes.get((str(path), stamp_of(status)))
        if not sha256 and (status.st_size in doubtful or sizes[status.st_size] > 1):
            progress(count / len(scan.files))
            try:
                sha256 = hash_on_drive(path)
            except OSError as error:
                scan.pass_over(path, error.strerror or gettext("it cannot be read"))
                continue
        name = path.name[-255:]
        found[str(path)] = FilmFile(str(path), name, status.st_size, status.st_mtime_ns, sha256)
    return found


class _Assignment:
    """Gives each stored file the one on the drive that it is now. Content counts before place."""

    def __init__(self, scan: Scan, found: dict[str, FilmFile], stored: list[MediaFile]) -> None:
        self.file_of: dict[int, FilmFile] = {}  # by id(), since films and parts share numbers
        self.copies: list[tuple[str, str]] = []
        self._scan, self._free = scan, dict(found)
        self._homes: dict[str, str] = {}  # where each content that the library has lies now
        sizes = {file.size for file in found.values()}
        near = [file for file in stored if scan.covers(file.file) or file.size in sizes]
        marks = {id(file): self._mark(file) for file in near}
        for file in near:
            if (there := found.get(file.file)) and marks[id(file)] in _marks(there):
                self._give(file, there)
        by_mark = defaultdict(list)
        for there in self._free.values():
            for mark in _marks(there):
                by_mark[mark].append(there)
        for file in self._without_file(near):
            alike = [there for there in by_mark[marks[id(file)]] if there.file in self._free]
            if alike and self._is_still_at_home(file, alike[0].sha256):
                self._homes[alike[0].sha256 or ""] = _place_of(file)
            elif alike:
                self._give(file, alike[0])
        for file in self._without_file(near):
            if (there := self._free.get(file.file)) and there.sha256 not in self._homes:
                self._give(file, there)
        self.unclaimed: list[FilmFile] = []
        for there in self._free.values():
            if there.sha256 and self._homes.setdefault(there.sha256, there.file) != there.file:
                self.copies.append((there.file, self._homes[there.sha256]))
            else:
                self.unclaimed.append(there)

    def _give(self, file: MediaFile, there: FilmFile) -> None:
        if self._free.pop(there.file, None):
            self.file_of[id(file)] = there
            if there.sha256:
                self._homes[there.sha256] = there.file

    def _without_file(self, files: Iterable[MediaFile]) -> list[MediaFile]:
        return [file for file in files if id(file) not in self.file_of]

    def _mark(self, file: MediaFile) -> object:
        """A film that still waits for its analysis has no hash. Renaming keeps size and time."""
        sha256 = file.sha256 or (None if self._scan.covers(file.file) else _hash_if_there(file))
        return sha256 or (file.size, file.modified)

    def _is_still_at_home(self, file: MediaFile, sha256: str | None) -> bool:
        if self._scan.covers(file.file):
            return False
        return self._scan.has_passed_over(file.file) or (
            (own := _hash_if_there(file)) is not None and own == sha256
        )


def _marks(file: FilmFile) -> list[object]:
    return [file.sha256, (file.size, file.modified)]


def _place_of(file: MediaFile) -> str:
    return file.file_name if storage.is_ours(file.file) else file.file


def _hash_if_there(file: MediaFile) -> str | None:
    try:
        return hash_now(file) if storage.exists(file.file) else None
    except OSError as error:
        raise InputError(
            gettext(
                "{file} cannot be read ({reason}), so it is not known whether it has moved. "
                "Nothing was changed."
            ).format(file=_place_of(file), reason=os.strerror(error.errno or 0))
        ) from error


def _is_changed(film: Movie, files: list[FilmFile]) -> bool:
    if film.sha256:
        return hash_of_film([file.sha256 for file in files]) != film.sha256
    before = [(file.size, file.modified) for file in film.files]
    return film.file_state == FileState.CHANGED or before != [(f.size, f.modified) for f in files]
