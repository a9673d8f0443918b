"""A file is known by its content. Its size and times say only whether to read it again."""

import os
import time
from collections.abc import Sequence
from pathlib import Path

from analysis import storage
from analysis.models import KnownHash, Movie
from analysis.models.films import MediaFile
from ml.hashes import digest, sha256_of

# A second write within one tick of the drive's clock would leave no trace. FAT's tick is 2 s.
_TICK = 2 * 10**9  # ns


def stamp_of(status: os.stat_result) -> str:
    """Copying tools can keep the time of the last write, but not that of the last change."""
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"


def stamps_of(movie: Movie) -> list[str]:
    """Of its files on a drive. They differ after any write."""
    on_drive = (own.file for own in movie.files if not storage.is_ours(own.file))
    return [stamp_of(Path(file).stat()) for file in on_drive if storage.exists(file)]


def hash_on_drive(path: Path) -> str:
    status = path.stat()
    known = KnownHash.objects.filter(path=str(path), stamp=stamp_of(status)).first()
    if known:
        return known.sha256
    is_settled = abs(time.time_ns() - status.st_ctime_ns) > _TICK
    sha256 = sha256_of(path)
    if is_settled:
        KnownHash.objects.bulk_create(
            [KnownHash(path=str(path), stamp=stamp_of(status), sha256=sha256)],
            update_conflicts=True,
            unique_fields=["path"],
            update_fields=["stamp", "sha256"],
        )
    return sha256


def hash_now(file: MediaFile) -> str:
    """Of what lies under its name now. Uploads never change."""
    if storage.is_ours(file.file):
        return file.sha256 or storage.hash_of(file.file)
    return hash_on_drive(Path(file.file))


def hash_of_film(hashes: Sequence[str | None]) -> str | None:
    """From its files' hashes, in order. None until all are known."""
    if not all(hashes):
        return None
    return hashes[0] if len(hashes) == 1 else digest(*hashes)
