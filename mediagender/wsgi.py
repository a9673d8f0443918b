"""The site as a WSGI application, arranged so that a slow client holds up nobody else."""

import gc
import io
import os
import threading
from collections.abc import Iterable
from contextlib import nullcontext, suppress
from typing import Any
from wsgiref.types import InputStream, StartResponse, WSGIEnvironment

from django import db
from django.conf import settings
from django.core.management import BaseCommand
from django.core.wsgi import get_wsgi_application
from django.http import FileResponse

SMALL_BODY = 1 << 20
LONGEST_DRAIN = 64 << 20
# Each view that runs has a database connection, and PostgreSQL allows a hundred in all.
_turns = threading.Semaphore(24)

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "mediagender.settings")
_django = get_wsgi_application()
BaseCommand().check()  # it imports the views too, so the first visitor need not wait for them
gc.freeze()  # or every other view of a long film would wait for a scan of all modules


def application(environ: WSGIEnvironment, start: StartResponse) -> Iterable[bytes]:
    if "HTTP_TRANSFER_ENCODING" in environ:  # we could not tell if such a body was cut short
        return _refuse(start, "411 Length Required", "Send the body with a Content-Length.")
    if settings.HTTPS:  # behind an HTTPS proxy every request is secure; no header is trusted
        environ["wsgi.url_scheme"] = "https"
    body = environ["wsgi.input"] = _Body(environ["wsgi.input"], environ.get("CONTENT_LENGTH"))
    is_upload = body.remaining > SMALL_BODY
    if not is_upload:
        try:
            environ["wsgi.input"] = io.BytesIO(body.readall())
        except OSError as error:
            return _refuse(start, "400 Bad Request", str(error))
    with nullcontext() if is_upload else _turns:
        response = _django(environ, start)
        db.connections.close_all()  # a download may take hours
    if body.remaining <= LONGEST_DRAIN:  # a browser that is still sending would miss a refusal
        with suppress(OSError):
            while body.read(SMALL_BODY):
                pass
    if isinstance(response, FileResponse):
        response.block_size = 1 << 18
    return response


class _Body(io.RawIOBase):
    """The server reports a broken connection as the body's end. Half a form must not be saved."""

    def __init__(self, stream: InputStream, length: str | None) -> None:
        self._stream, self.remaining = stream, int(length or 0)

    def readinto(self, buffer: Any) -> int:
        if not (wanted := min(len(buffer), self.remaining)):
            return 0
        if not (block := self._stream.read(wanted)):
            raise ConnectionResetError("The request ended before its last byte.")
        buffer[: len(block)] = block
        self.remaining -= len(block)
        return len(block)


def _refuse(start: StartResponse, status: str, message: str) -> list[bytes]:
    start(status, [("Content-Type", "text/plain")])
    return [message.encode()]
