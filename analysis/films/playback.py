"""A film's sound and picture, behind the login and with the Range requests that seeking needs."""

import re

from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.shortcuts import get_object_or_404, render

from analysis import storage
from analysis.models import Movie
from analysis.pages.access import VIEWER, allow
from ml.media.clips import cut_picture, cut_still
from ml.media.limits import MAX_SECONDS

# A paused player keeps its request open, and with it one of the server's threads. So an
# open-ended range gets a part, and the player asks for more when it needs it.
LONGEST_PART = 4 << 20
LONGEST_CLIP = 40  # s


@allow(get=VIEWER)
def player(request: HttpRequest, pk: int) -> HttpResponse:
    """The audio player, which a page polls for until the preview is made."""
    return render(request, "films/_player.html#audio", {"film": get_object_or_404(Movie, pk=pk)})


@allow(get=VIEWER)
def media(request: HttpRequest, pk: int) -> HttpResponseBase:
    movie = get_object_or_404(Movie, pk=pk)
    return _ranged(request, movie, movie.file, movie.playable_type or "application/octet-stream")


@allow(get=VIEWER)
def preview(request: HttpRequest, pk: int) -> HttpResponseBase:
    movie = get_object_or_404(Movie, pk=pk)
    sound, _ = movie.preview_files
    return _ranged(request, movie, sound, "audio/mp4")


@allow(get=VIEWER)
def peaks(request: HttpRequest, pk: int) -> HttpResponseBase:
    movie = get_object_or_404(Movie, pk=pk)
    _, waveform = movie.preview_files
    return _ranged(request, movie, waveform, "application/octet-stream")


@allow(get=VIEWER)
def picture(request: HttpRequest, pk: int, start: int, end: int) -> HttpResponse:
    """Times are in milliseconds."""
    movie = get_object_or_404(Movie.objects.exclude(video_codec=""), pk=pk)
    if not storage.exists(movie.sound_file) or start > 1000 * MAX_SECONDS:
        raise Http404
    clip = cut_picture(movie.path, start / 1000, min(end / 1000, start / 1000 + LONGEST_CLIP))
    return HttpResponse(clip, "video/webm")


@allow(get=VIEWER)
def still(request: HttpRequest, pk: int, time: int) -> HttpResponse:
    """The time is in milliseconds."""
    movie = get_object_or_404(Movie.objects.exclude(video_codec=""), pk=pk)
    if not storage.exists(movie.file) or time > 1000 * MAX_SECONDS:
        raise Http404
    headers = {"Cache-Control": "private, max-age=3600"}
    return HttpResponse(cut_still(movie.path, time / 1000), "image/jpeg", headers=headers)


def _ranged(request: HttpRequest, movie: Movie, name: str, content_type: str) -> HttpResponseBase:
    if (size := storage.size_of(name)) is None:
        raise Http404
    preview = "" if name == movie.file else f"-{movie.preview_track}"
    tag = f'"{movie.sha256}-{size}{preview}"'
    headers = {"Accept-Ranges": "bytes", "Cache-Control": "private, no-cache", "ETag": tag}
    start, stop = 0, size
    # A header that is not one range is ignored, as RFC 9110 allows.
    asked = re.fullmatch(
        r"bytes=(?:(\d{1,18})-(\d{0,18})|-(\d{1,18}))", request.headers.get("Range", "")
    )
    if (
        request.headers.get("If-Range", tag) != tag
    ):  # the part that the player has is another file's
        asked = None
    if asked:
        first, last, tail = asked.groups()
        start = max(0, size - int(tail)) if tail else int(first)
        stop = size if tail else min(size, int(last) + 1 if last else start + LONGEST_PART)
        if start >= stop:
            return HttpResponse(status=416, headers={"Content-Range": f"bytes */{size}"})
        headers["Content-Range"] = f"bytes {start}-{stop - 1}/{size}"
    headers["Content-Length"] = str(stop - start)
    body = () if request.method == "HEAD" else storage.read(name, start, stop)
    return StreamingHttpResponse(body, content_type, 206 if asked else 200, headers=headers)
