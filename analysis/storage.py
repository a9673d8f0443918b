"""Every operation on a stored file.

A file's name is relative to the media folder if it is ours: an upload or a preview. An absolute
name is a film on the user's own drive, which is only ever read.
"""

import shutil
import tempfile
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from django.conf import settings
from django.db import transaction
from filelock import FileLock

from ml.hashes import sha256_of

KEEP_FREE = 1 << 29  # bytes, for the database and previews
_SCRATCH = "scratch"
_SCRATCH_LASTS = 24 * 3600  # s


def film_name(key: uuid.UUID) -> str:
    return f"films/{key.hex}"


def preview_names(sha256: str | None) -> tuple[str, str]:
    """Of the sound, and of its waveform."""
    return f"previews/{sha256}.m4a", f"previews/{sha256}.peaks"


def is_ours(name: str) -> bool:
    return bool(name) and not Path(name).is_absolute()


def path_of(name: str) -> Path:
    """For decoders, and for messages."""
    return Path(settings.MEDIA_ROOT, name)


def size_of(name: str) -> int | None:
    """None if there is no such file. One that cannot be read raises, since it is not lost."""
    try:
        return path_of(name).stat().st_size if name else None
    except FileNotFoundError, NotADirectoryError:
        return None


def exists(name: str) -> bool:
    return size_of(name) is not None


def hash_of(name: str) -> str:
    return sha256_of(path_of(name))


def read(name: str, start: int = 0, stop: int | None = None) -> Iterator[bytes]:
    with path_of(name).open("rb") as file:
        file.seek(start)
        while block := file.read(1 << 18 if stop is None else min(1 << 18, stop - file.tell())):
            yield block


def open_to_append(name: str) -> BinaryIO:
    return _with_its_folder(name).open("ab")


def lock(name: str, timeout: float) -> FileLock:
    return FileLock(_with_its_folder(lock_name(name)), timeout=timeout)


def lock_name(name: str) -> str:
    return f"{name}.lock"


@contextmanager
def saving(*names: str) -> Iterator[list[Path]]:
    """Gives paths to write to. The files get their names only once all of them are whole."""
    (scratch := path_of(_SCRATCH)).mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=scratch) as folder:
        unfinished = [Path(folder, Path(name).name) for name in names]
        yield unfinished
        for path, name in zip(unfinished, names, strict=True):
            shutil.move(path, _with_its_folder(name))


def discard_scratch() -> None:
    """A process that is killed while it saves leaves its folder behind."""
    for folder in path_of(_SCRATCH).glob("*"):
        with suppress(FileNotFoundError):
            if time.time() - folder.stat().st_mtime > _SCRATCH_LASTS:
                shutil.rmtree(folder)


def delete(*names: str) -> None:
    """Only ours, and only once the transaction that forgets them has been committed."""

    def unlink() -> None:
        for name in filter(is_ours, names):
            path_of(name).unlink(missing_ok=True)

    transaction.on_commit(unlink)


def all_names() -> set[str]:
    root = path_of("")
    return {path.relative_to(root).as_posix() for path in root.glob("*/*") if path.is_file()}


def free_bytes() -> int:
    (root := path_of("")).mkdir(parents=True, exist_ok=True)
    return shutil.disk_usage(root).free


def _with_its_folder(name: str) -> Path:
    path = path_of(name)
    if not is_ours(name) or ".." in path.parts:
        raise ValueError(f"{name} is not within the media folder.")
    path.parent.mkdir(parents=True, exist_ok=True)
    return path
