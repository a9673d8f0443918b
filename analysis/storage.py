"""Every operation on a stored file.

A file's name is relative if it is ours: an upload or a preview. An absolute name is a film on the
user's own drive, which is only ever read.

Ours lie in the media folder. With a bucket they lie there only while they arrive, so each is
looked for on this machine first, and then in the bucket.
"""

import errno
import os
import shutil
import tempfile
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO

from django.conf import settings
from django.db import transaction
from filelock import FileLock

from analysis.bucket import BLOCK, Bucket, bucket_at
from analysis.bucket import BucketError as BucketError
from ml.hashes import sha256_of

KEEP_FREE = 1 << 29  # bytes, for the database and previews
_FOLDERS = ("films", "previews")
_SCRATCH = "scratch"
_SCRATCH_LASTS = 24 * 3600  # s


def film_name(key: uuid.UUID) -> str:
    return f"films/{key.hex}"


def joined_name(movie_id: int) -> str:
    """Of the sound of a film in parts, which every analysis writes anew."""
    return f"films/joined-{movie_id}"


def preview_names(sha256: str | None) -> tuple[str, str]:
    """Of the sound, and of its waveform."""
    return f"previews/{sha256}.m4a", f"previews/{sha256}.peaks"


def is_ours(name: str) -> bool:
    return bool(name) and not Path(name).is_absolute()


def path_of(name: str) -> Path:
    """For decoders, which may only `open` it and `stat` its size."""
    return _PathOrObject(_local(name)) if _bucket_for(name) else _local(name)


def describe(name: str) -> str:
    """Where the file is, or should be."""
    is_there = _bucket_for(name) and size_here(name) is None
    return f"{settings.BUCKET}/{name}" if is_there else str(_local(name))


def size_of(name: str) -> int | None:
    """None if there is no such file. One that cannot be read raises, since it is not lost."""
    if (size := size_here(name)) is None and (bucket := _bucket_for(name)):
        return bucket.size_of(name)
    return size


def size_here(name: str) -> int | None:
    try:
        return _local(name).stat().st_size if name else None
    except FileNotFoundError, NotADirectoryError:
        return None


def exists(name: str) -> bool:
    return size_of(name) is not None


def hash_of(name: str) -> str:
    return sha256_of(path_of(name))


def read(name: str, start: int = 0, stop: int | None = None) -> Iterator[bytes]:
    try:
        file = _local(name).open("rb")
    except FileNotFoundError:
        if not (bucket := _bucket_for(name)):
            raise
        stop = path_of(name).stat().st_size if stop is None else stop
        for at in range(start, stop, BLOCK):
            yield bucket.read(name, at, min(stop, at + BLOCK))
        return
    with file:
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
    _discard_old_scratch()
    (scratch := _local(_SCRATCH)).mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=scratch) as folder:
        unfinished = [Path(folder, Path(name).name) for name in names]
        yield unfinished
        for path, name in zip(unfinished, names, strict=True):
            destination = _with_its_folder(name)
            if bucket := _bucket_for(name):
                bucket.save(name, path)
                destination.unlink(missing_ok=True)  # an older one here would hide it
            else:
                shutil.move(path, destination)


def awaits_bucket(name: str) -> bool:
    return bool(_bucket_for(name)) and size_here(name) is not None


def move_to_bucket(name: str) -> None:
    """The file here goes only once the bucket has all of it."""
    if (bucket := _bucket_for(name)) and awaits_bucket(name):
        bucket.save(name, _local(name))
        _local(name).unlink(missing_ok=True)


def delete(*names: str) -> None:
    """Only ours, and only once the transaction that forgets them has been committed."""
    delete_here(*names)
    for name in names:
        if bucket := _bucket_for(name):
            bucket.check()  # better to forget nothing than to leave a film there unnoticed
            transaction.on_commit(partial(bucket.delete, name))


def delete_here(*names: str) -> None:
    for name in filter(is_ours, names):
        transaction.on_commit(partial(_local(name).unlink, missing_ok=True))


def all_names() -> set[str]:
    root = _local("")
    names = {path.relative_to(root).as_posix() for path in root.glob("*/*") if path.is_file()}
    for folder in _FOLDERS:
        if bucket := _bucket_for(folder):
            names |= bucket.names_in(folder)
    return names


def check() -> None:
    """Raises BucketError if there is a bucket, and it cannot be used."""
    if settings.BUCKET:
        bucket_at(settings.BUCKET).check()


def free_bytes() -> int:
    (root := _local("")).mkdir(parents=True, exist_ok=True)
    return shutil.disk_usage(root).free


class _PathOrObject(Path):
    """A file of ours that is read from the bucket, by range, whenever it is not here."""

    def open(self, *args: Any, **kwargs: Any) -> Any:
        with suppress(FileNotFoundError):
            return Path(self).open(*args, **kwargs)
        return bucket_at(settings.BUCKET).open(self._name, self.stat().st_size)

    def stat(self, **_: Any) -> os.stat_result:
        if (size := size_of(self._name)) is None:
            raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), self._name)
        return os.stat_result((0, 0, 0, 0, 0, 0, size, 0, 0, 0))

    @property
    def _name(self) -> str:
        return self.relative_to(_local("")).as_posix()


def _local(name: str) -> Path:
    return Path(settings.MEDIA_ROOT, name)


def _bucket_for(name: str) -> Bucket | None:
    return bucket_at(settings.BUCKET) if settings.BUCKET and is_ours(name) else None


def _discard_old_scratch() -> None:
    """A process that is killed while it saves leaves its folder behind."""
    for folder in _local(_SCRATCH).glob("*"):
        with suppress(FileNotFoundError):
            if time.time() - folder.stat().st_mtime > _SCRATCH_LASTS:
                shutil.rmtree(folder)


def _with_its_folder(name: str) -> Path:
    path = _local(name)
    if not is_ours(name) or ".." in path.parts:
        raise ValueError(f"{name} is not within the media folder.")
    path.parent.mkdir(parents=True, exist_ok=True)
    return path
