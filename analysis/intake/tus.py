"""The tus 1.0 resumable upload protocol (tus.io), with its creation and termination extensions."""

import base64
import io
import re
from collections.abc import Callable
from functools import wraps
from typing import Any
from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext

from analysis.intake import uploads as store
from analysis.intake.uploads import UploadError
from analysis.models import Upload
from analysis.pages.access import MANAGER, allow
from analysis.pages.actions import streams_its_body
from analysis.pages.shortcuts import signed_in

VERSION = "1.0.0"
ABILITIES = {"Tus-Extension": "creation,termination", "Tus-Max-Size": store.MAX_BYTES}

View = Callable[..., HttpResponse]


def _tus(view: View) -> View:
    @wraps(view)
    def speaking_tus(request: HttpRequest, **kwargs: Any) -> HttpResponse:
        try:
            if request.method == "OPTIONS":
                response = HttpResponse(status=204, headers=ABILITIES)
            elif request.headers.get("Tus-Resumable") != VERSION:
                raise UploadError(
                    412, gettext("This server speaks tus {version}.").format(version=VERSION)
                )
            else:
                response = view(request, **kwargs)
        except UploadError as error:
            response = HttpResponse(str(error), "text/plain; charset=utf-8", error.status)
        response["Tus-Resumable"] = response["Tus-Version"] = VERSION
        response["Cache-Control"] = "no-store"
        return response

    return speaking_tus


@streams_its_body
@allow(options=MANAGER, post=MANAGER)
@_tus
def uploads(request: HttpRequest) -> HttpResponse:
    metadata = _metadata(request)
    length = _number(request, "Upload-Length")
    begun = store.begin(
        signed_in(request), metadata.get("filename", ""), length, metadata.get("fingerprint", "")
    )
    return HttpResponse(status=201, headers={"Location": begun.get_absolute_url()})


@streams_its_body
@allow(options=MANAGER, head=MANAGER, patch=MANAGER, delete=MANAGER, post=MANAGER)
@_tus
def upload(request: HttpRequest, pk: UUID) -> HttpResponse:
    row = get_object_or_404(Upload, pk=pk, user=signed_in(request))
    method = request.method
    if method == "POST":  # for clients behind a proxy that lets no other method through
        method = request.headers.get("X-HTTP-Method-Override", "").upper()
    if method not in ("HEAD", "PATCH", "DELETE"):
        raise UploadError(
            405, gettext("Send HEAD, PATCH or DELETE, or name it in X-HTTP-Method-Override.")
        )
    if method == "DELETE":
        store.discard(row)
        return HttpResponse(status=204)
    if method == "PATCH":
        if request.content_type != "application/offset+octet-stream":
            raise UploadError(
                415, gettext("A chunk's Content-Type is application/offset+octet-stream.")
            )
        # The request is read as a stream: request.body would hold the whole chunk in memory.
        store.append(
            row, _number(request, "Upload-Offset"), request, _number(request, "Content-Length")
        )
    elif not row.movie and row.offset == row.length:
        store.append(
            row, row.length, io.BytesIO(), 0
        )  # the server stopped just after the last byte
    headers: dict[str, object] = {"Upload-Offset": row.offset, "Upload-Length": row.length}
    if method == "HEAD":
        metadata = {"filename": row.file_name, "fingerprint": row.fingerprint}
        headers["Upload-Metadata"] = ",".join(
            f"{key} {base64.b64encode(text.encode()).decode()}"
            for key, text in metadata.items()
            if text
        )
    if row.movie:
        headers["Film-Location"] = row.movie.get_absolute_url()
        headers["Film-Was-Duplicate"] = str(row.was_duplicate).lower()
    return HttpResponse(status=204 if method == "PATCH" else 200, headers=headers)


def _number(request: HttpRequest, header: str) -> int:
    value = request.headers.get(header, "")
    if not re.fullmatch(r"[0-9]{1,18}", value):
        raise UploadError(
            400, gettext("{header} must be a whole number of bytes.").format(header=header)
        )
    return int(value)


def _metadata(request: HttpRequest) -> dict[str, str]:
    pairs = (
        pair.strip().partition(" ")
        for pair in request.headers.get("Upload-Metadata", "").split(",")
    )
    try:
        return {key: base64.b64decode(value, validate=True).decode() for key, _, value in pairs}
    except ValueError as error:
        raise UploadError(
            400, gettext("Upload-Metadata values must be UTF-8 text in Base64.")
        ) from error
