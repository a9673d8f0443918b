"""Trailers, samples and bonus features, as Plex, Jellyfin and discs keep them beside a film."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from pathlib import Path

from analysis.films.titles import disc_of, suggest
from ml.media.parts import part_name

_KINDS = "trailer|sample|extra|featurette|interview|behindthescenes|deleted|deletedscene"
_NAME = re.compile(rf"(?i)(|.*?\S)(^|\.(?=trailer|sample)| ?- ?)({_KINDS}) ?\d*")
_FOLDER = re.compile(rf"(?i)({_KINDS}|behind the scene|deleted scene)s?|bonus")
LARGEST_SHARE = 0.25  # of its film's size


def extras_among(sizes: Mapping[Path, int]) -> list[Path]:
    """Only those that have their film, so that a folder of trailers can still be studied."""
    paths = list(sizes)
    # A film's last part may be short, so each part stands for the whole.
    wholes = {p: p.parent / name.whole.lower() for p in paths if (name := part_name(p.name))}
    totals = Counter[Path]()
    for path, whole in wholes.items():
        totals[whole] += sizes[path]
    sizes = {path: totals[wholes[path]] if path in wholes else sizes[path] for path in paths}
    by_stem: dict[tuple[Path, str], int] = {}
    by_folder: dict[Path, list[Path]] = defaultdict(list)
    for path in paths:
        if not _NAME.fullmatch(path.stem):
            by_stem[path.parent, path.stem.casefold()] = sizes[path]
            by_folder[path.parent].append(path)
    folder_of_one_film = {
        folder: max(sizes[film] for film in films)
        for folder, films in by_folder.items()
        if disc_of(folder) or len({suggest(wholes.get(f, f).name) for f in films}) == 1
    }

    def size_of_its_film(path: Path) -> int:
        folder, named = path.parent, _NAME.fullmatch(path.stem)
        if _FOLDER.fullmatch(folder.name):
            return folder_of_one_film.get(folder.parent, 0)
        if named and (size := by_stem.get((folder, named[1].casefold()))):
            return size
        return folder_of_one_film.get(folder, 0) if named or disc_of(folder) else 0

    return [path for path in paths if sizes[path] < LARGEST_SHARE * size_of_its_film(path)]
