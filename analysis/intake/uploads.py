"""Receiving a file in chunks, in flat memory."""

import errno
import hashlib
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from functools import lru_cache
from typing import Protocol

from django.conf import settings
from django.db import connection, transaction
from django.template.defaultfilters import filesizeformat
from django.utils import timezone
from django.utils.translation import gettext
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
        raise UploadError(400, gettext("The file is empty."))
    if length > MAX_BYTES:
        raise UploadError(
            413,
            gettext("The file is larger than the limit of {max_bytes}.").format(
                max_bytes=filesizeformat(MAX_BYTES)
            ),
        )
    upload = Upload(user=user, file_name=file_name, length=length, fingerprint=fingerprint)
    under_way = Upload.objects.filter(movie=None, touched__gt=timezone.now() - timedelta(hours=1))
    promised = sum(other.length - other.offset for other in under_way)
    room = max(0, storage.free_bytes() - promised - storage.KEEP_FREE)
    if length > room:
        raise UploadError(
            507,
            gettext(
                "There is not enough disk space: the file takes {length} and there is "
                "room for {room}."
            ).format(length=filesizeformat(length), room=filesizeformat(room)),
        )
    upload.save()
    storage.open_to_append(upload.file).close()
    return upload


def append(upload: Upload, offset: int, body: Readable, size: int) -> None:
    """Adds `size` bytes at `offset`. With the last of them the file becomes a film.

    A sender may vanish without a word, so nothing is held while we wait for its next block.
    """
    with _holding(upload):
        upload.refresh_from_db()
        _expect(offset, upload.offset)
        if offset + size > upload.length:
            raise UploadError(413, gettext("The chunk goes past the end of the file."))
        if not upload.movie:
            storage.open_to_append(upload.file).close()
    connection.close()
    for block in () if upload.movie else _blocks(body):
        with _holding(upload):
            _expect(offset, storage.size_here(upload.file))
            with storage.open_to_append(upload.file) as file:
                offset += file.write(block)
            _running_hash(upload.file).catch_up()
    with _holding(upload):
        _take_stock(upload)
    if upload.movie:
        storage.delete_here(storage.lock_name(upload.file))


def discard(upload: Upload) -> None:
    # A finished upload's file belongs to its film.
    if Upload.objects.filter(pk=upload.pk, movie=None).delete()[0]:
        storage.delete_here(upload.file)
    storage.delete_here(storage.lock_name(upload.file))
    upload.delete()


def discard_abandoned() -> None:
    for upload in Upload.objects.filter(touched__lt=timezone.now() - ABANDONED_AFTER):
        # With a bucket, only the site's machine has the unfinished ones.
        if upload.movie_id or not settings.BUCKET or storage.size_here(upload.file) is not None:
            discard(upload)


@contextmanager
def _holding(upload: Upload) -> Iterator[None]:
    try:
        with storage.lock(upload.file, timeout=10):
            yield
    except Timeout as error:
        raise UploadError(
            423, gettext("This file is being uploaded from another window.")
        ) from error
    except Upload.DoesNotExist as error:
        storage.delete_here(storage.lock_name(upload.file))
        raise UploadError(404, gettext("This upload was removed.")) from error
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT):
            raise
        raise UploadError(
            507, gettext("The disk is full. Free some space, then add the file again.")
        ) from error


def _expect(offset: int, actual: int | None) -> None:
    if offset != actual:
        raise UploadError(
            409,
            gettext("The upload is at byte {actual}, not {offset}.").format(
                actual=actual or 0, offset=offset
            ),
        )


def _blocks(body: Readable) -> Iterator[bytes]:
    try:
        yield from iter(lambda: body.read(_BLOCK), b"")
    except OSError as error:
        raise UploadError(
            400, gettext("The connection broke before the last byte came.")
        ) from error


def _take_stock(upload: Upload) -> None:
    upload.refresh_from_db()
    sha256 = ""
    if not upload.movie and upload.offset == upload.length:
        with storage.open_to_append(upload.file) as file:
            os.fsync(file.fileno())  # the user may delete their copy once we say that we have it
        sha256 = _running_hash(upload.file).catch_up()
    with transaction.atomic():
        if sha256:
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
