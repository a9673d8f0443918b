"""A few seconds of a film's picture, small and mute, for browsers that cannot play the film."""

import io
from contextlib import suppress
from fractions import Fraction
from pathlib import Path

import av

from ml.media.container import open_media
from ml.media.probe import clock_origin

HEIGHT = 270
FRAME_RATE = 12
_TIME_BASE = Fraction(1, FRAME_RATE)


def cut_picture(film: Path, start: float, end: float) -> bytes:
    """A WebM file whose 0:00 is `start`; empty where the film has no picture."""
    clip = io.BytesIO()
    with open_media(film) as source, av.open(clip, "w", format="webm") as output:
        picture = source.streams.video[0]
        picture.cctx.thread_type = "AUTO"
        stored_shape = (picture.cctx.width or 4) / (picture.cctx.height or 3)
        shape = float(picture.display_aspect_ratio or stored_shape)
        width = 2 * round(HEIGHT * min(max(shape, 1 / 3), 3) / 2)
        options = {"deadline": "realtime", "cpu-used": "8", "b": "500k", "g": "12"}
        stream = output.add_stream("libvpx", FRAME_RATE, options, width=width, height=HEIGHT)
        begin = clock_origin(source) + start
        # Transport streams have no index, and land after the key frame that is needed.
        run_up = 2 if source.format.name in ("mpegts", "mpeg") else 0
        written = -1
        with suppress(av.FFmpegError):  # damage ends the clip early
            source.seek(max(0, round((begin - run_up) * av.time_base)))
            for frame in source.decode(picture):
                if frame.time is None or frame.time - begin > end - start:
                    break
                if (number := round((frame.time - begin) * FRAME_RATE)) > written:
                    small = frame.reformat(width, HEIGHT, "yuv420p")
                    small.pts = written = number
                    small.time_base = _TIME_BASE
                    output.mux(stream.encode(small))
        if written >= 0:
            output.mux(stream.encode(None))
    return clip.getvalue()
