"""A few seconds of a film's picture, small and mute, for browsers that cannot play the film."""

import io
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from pathlib import Path

import av
from av.container import InputContainer

from ml.media.container import open_media
from ml.media.probe import clock_origin

HEIGHT = 270
STILL_HEIGHT = 96
FRAME_RATE = 12
_TIME_BASE = Fraction(1, FRAME_RATE)


def cut_picture(film: Path, start: float, end: float) -> bytes:
    """A WebM file whose 0:00 is `start`; empty where the film has no picture."""
    clip = io.BytesIO()
    with open_media(film) as source, av.open(clip, "w", format="webm") as output:
        width = _width(source, HEIGHT)
        options = {"deadline": "realtime", "cpu-used": "8", "b": "500k", "g": "12"}
        stream = output.add_stream("libvpx", FRAME_RATE, options, width=width, height=HEIGHT)
        written = -1
        for time, frame in _frames_from(source, start):
            if time > end - start:
                break
            if (number := round(time * FRAME_RATE)) > written:
                small = frame.reformat(width, HEIGHT, "yuv420p")
                small.pts = written = number
                small.time_base = _TIME_BASE
                output.mux(stream.encode(small))
        if written >= 0:
            output.mux(stream.encode(None))
    return clip.getvalue()


def cut_still(film: Path, time: float) -> bytes:
    """A small JPEG; empty where the film has no picture."""
    with open_media(film) as source:
        frame = next((frame for late, frame in _frames_from(source, time) if late >= 0), None)
        if frame is None:
            return b""
        encoder = av.CodecContext.create("mjpeg", "w")
        encoder.width, encoder.height = _width(source, STILL_HEIGHT), STILL_HEIGHT
        encoder.pix_fmt, encoder.time_base = "yuvj420p", _TIME_BASE
        small = frame.reformat(encoder.width, STILL_HEIGHT, "yuvj420p")
        return b"".join(map(bytes, [*encoder.encode(small), *encoder.encode(None)]))


def _width(source: InputContainer, height: int) -> int:
    picture = source.streams.video[0]
    stored_shape = (picture.cctx.width or 4) / (picture.cctx.height or 3)
    shape = float(picture.display_aspect_ratio or stored_shape)
    return 2 * round(height * min(max(shape, 1 / 3), 3) / 2)


def _frames_from(source: InputContainer, start: float) -> Iterator[tuple[float, av.VideoFrame]]:
    """Each with its time after `start`. They begin at the key frame before it."""
    picture = source.streams.video[0]
    picture.cctx.thread_type = "AUTO"
    begin = clock_origin(source) + start
    # Transport streams have no index, and land after the key frame that is needed.
    run_up = 2 if source.format.name in ("mpegts", "mpeg") else 0
    with suppress(av.FFmpegError):  # damage ends them early
        source.seek(max(0, round((begin - run_up) * av.time_base)))
        for frame in source.decode(picture):
            if frame.time is None:
                return
            yield frame.time - begin, frame
