"""Finding films and their subtitles in a folder. Nothing in it is ever written."""

import os
from pathlib import Path

from analysis.models import AllowedFolder, Movie
from ml.errors import InputError
from ml.formats.subtitles import read_subtitles
from ml.formats.text import MAX_BYTES
from ml.media.limits import MEDIA_SUFFIXES

SUBTITLES = ".srt .vtt .ass .ssa .ttml .dfxp"
MAX_FILES = 50_000


def allowed_roots() -> list[Path]:
    return [Path(folder.path).resolve() for folder in AllowedFolder.objects.all()]


def is_within(path: Path, roots: list[Path] | None) -> bool:
    """After `..` and links are followed. None allows anything, for the command line."""
    return roots is None or any(path.resolve().is_relative_to(root) for root in roots)


def refuse_other_folders(folder: Path, roots: list[Path] | None) -> None:
    if not is_within(folder, roots):
        raise InputError("That folder is not within one that the administrator has allowed.")
    if not folder.is_dir():
        raise InputError(f"{folder} is not a folder.")


def find_films(folder: Path, roots: list[Path] | None) -> tuple[dict[Path, list[Path]], list[str]]:
    """Each media file with the subtitles beside it, and what had to be passed over."""
    refuse_other_folders(folder, roots)
    films: dict[Path, list[Path]] = {}
    problems: list[str] = []

    def note(error: OSError) -> None:
        problems.append(f"{error.filename}: {error.strerror}.")

    for parent, subfolders, names in os.walk(folder.resolve(), onerror=note):
        problems += [
            f"{Path(parent, name)}: links to folders are not followed."
            for name in subfolders
            if Path(parent, name).is_symlink()
        ]
        subfolders[:] = sorted(name for name in subfolders if not name.startswith((".", "@", "$")))
        found: dict[str, list[Path]] = {MEDIA_SUFFIXES: [], SUBTITLES: []}
        for path in (Path(parent, name) for name in sorted(names) if not name.startswith(".")):
            kind = next((kind for kind in found if path.suffix.lower() in kind.split()), None)
            if kind and (fault := _fault(path, roots)):
                problems.append(f"{os.fsencode(path).decode(errors='replace')}: {fault}.")
            elif kind:
                found[kind].append(path)
        by_stem: dict[str, list[Path]] = {}
        for film in found[MEDIA_SUFFIXES]:
            films[film] = by_stem.setdefault(film.stem.casefold(), [])
        for subtitle in found[SUBTITLES]:
            stem = subtitle.stem.casefold()
            while stem not in by_stem and "." in stem:  # film.en.forced.srt
                stem = stem.rpartition(".")[0]
            by_stem.get(stem, []).append(subtitle)
        if len(films) > MAX_FILES:
            raise InputError(f"The folder has more media files than the limit of {MAX_FILES:,}.")
    return films, problems


def attach_subtitles(movie: Movie, paths: list[Path]) -> list[str]:
    """Those that the film does not have yet. Returns what went wrong."""
    problems, known = [], set(movie.subtitles.values_list("name", flat=True))
    for path in (path for path in paths if path.name not in known):
        try:
            with path.open("rb") as file:
                movie.subtitles.create(
                    name=path.name, cues=read_subtitles(file.read(MAX_BYTES + 1))
                )
        except (InputError, OSError) as error:
            problems.append(f"{path}: {error}")
    return problems


def _fault(path: Path, roots: list[Path] | None) -> str:
    if any("\ud800" <= character <= "\udfff" for character in str(path)):
        return "its name is not valid Unicode, so rename it"
    if not path.is_file():
        return "it is not a file that can be read"
    if not is_within(path, roots):
        return "it links to a place outside the allowed folders"
    return "" if path.stat().st_size else "it is empty"
