"""Receiving a file in chunks, in flat memory."""

import errno
import hashlib
import os
import re
from datetime import timedelta
from functools import lru_cache
from typing import Protocol

from django.db import transaction
from django.template.defaultfilters import filesizeformat
from django.utils import timezone
from filelock import Timeout

from analysis import storage
from analysis.intake.adding import add_film
from analysis.models import Upload, User

MAX_BYTES = 1 << 40  # 1 TB
ABANDONED_AFTER = timedelta(days=7)
_BLOCK = 1 << 20


class Readable(Protocol):
    def read(self, size: int, /) -> bytes: ...


class UploadError(Exception):
    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


def begin(user: User, file_name: str, length: int, fingerprint: str = "") -> Upload:
    file_name, fingerprint = (
        re.sub(r"[\x00-\x1f\x7f]", " ", t).strip() for t in (file_name, fingerprint[:100])
    )
    file_name = re.split(r"[/\\]", file_name)[-1][-255:] or "Untitled"
    if length == 0:
        raise UploadError(400, "The file is empty.")
    if length > MAX_BYTES:
        raise UploadError(413, f"The file is larger than the limit of {filesizeformat(MAX_BYTES)}.")
    upload = Upload(user=user, file_name=file_name, length=length, fingerprint=fingerprint)
    under_way = Upload.objects.filter(movie=None, touched__gt=timezone.now() - timedelta(hours=1))
    promised = sum(other.length - other.offset for other in under_way)
    room = max(0, storage.free_bytes() - promised - storage.KEEP_FREE)
    if length > room:
        raise UploadError(
            507,
            f"There is not enough disk space: the file takes {filesizeformat(length)} and there "
            f"is room for {filesizeformat(room)}.",
        )
    upload.save()
    return upload


def append(upload: Upload, offset: int, body: Readable, size: int) -> None:
    """Adds `size` bytes at `offset`. With the last of them the file becomes a film."""
    try:
        with storage.lock(upload.file, timeout=10):
            upload.refresh_from_db()
            if offset != upload.offset:
                raise UploadError(409, f"The upload is at byte {upload.offset}, not {offset}.")
            if offset + size > upload.length:
                raise UploadError(413, "The chunk goes past the end of the file.")
            if not upload.movie:
                _write(upload, body)
    except Timeout as error:
        raise UploadError(423, "This file is being uploaded from another window.") from error
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT):
            raise
        raise UploadError(
            507, "The disk is full. Free some space, then add the file again."
        ) from error
    if upload.movie:
        storage.delete(storage.lock_name(upload.file))


def discard(upload: Upload) -> None:
    # A finished upload's file belongs to its film.
    if Upload.objects.filter(pk=upload.pk, movie=None).delete()[0]:
        storage.delete(upload.file)
    storage.delete(storage.lock_name(upload.file))
    upload.delete()


def discard_abandoned() -> None:
    for upload in Upload.objects.filter(touched__lt=timezone.now() - ABANDONED_AFTER):
        discard(upload)


def _write(upload: Upload, body: Readable) -> None:
    with storage.open_to_append(upload.file) as file:
        while block := body.read(_BLOCK):
            file.write(block)
        if file.tell() == upload.length:
            file.flush()
            os.fsync(file.fileno())  # the user may delete their copy once we say that we have it
    sha256 = _running_hash(upload.file).catch_up()
    with transaction.atomic():
        if upload.offset == upload.length:
            upload.movie = add_film(upload.file, upload.file_name, sha256, upload.user)
        upload.save(update_fields=["movie", "touched"])


class _RunningHash:
    """Keeps pace with a growing file, so that its last chunk need not wait for all of it."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._hash = hashlib.sha256()
        self._position = 0

    def catch_up(self) -> str:
        for block in storage.read(self._name, self._position):
            self._hash.update(block)
            self._position += len(block)
        return self._hash.hexdigest()


_running_hash = lru_cache(maxsize=64)(_RunningHash)  # one that is forgotten starts again from 0
