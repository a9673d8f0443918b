"""Writes constructed films in any container and codec, for benchmarks and tests."""

import heapq
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import Any

import av
import numpy as np
import soxr
from av.stream import Disposition

from ml.arrays import Floats
from ml.clock import SAMPLE_RATE

LAYOUTS = {1: "mono", 2: "stereo", 4: "quad", 5: "5.0", 6: "5.1", 8: "7.1"}
BITS_PER_SPEAKER = 64_000


@dataclass(frozen=True)
class TrackToWrite:
    signals: Floats  # (speakers, samples) or (samples,), at 16 kHz
    codec: str = "flac"
    rate: int = SAMPLE_RATE
    language: str = ""
    title: str = ""
    flags: tuple[str, ...] = ()
    start: float = 0
    gap: tuple[float, float] = (0, 0)  # packets of this time are left out
    bit_rate: int | None = None
    layout: str = ""  # such as "FL", to label a mono stream


def write_film(
    path: Path,
    tracks: Sequence[TrackToWrite],
    video_codec: str = "",
    container: str | None = None,
    title: str = "",
    **options: str,
) -> Path:
    """`options` are those of FFmpeg's muxer."""
    with av.open(path, "w", format=container, container_options=options) as output:
        output.metadata.update({"title": title} if title else {})
        sources = []
        if video_codec:
            seconds = max(t.start + t.signals.shape[-1] / SAMPLE_RATE for t in tracks)
            picture = output.add_stream(video_codec, 25, width=64, height=48, pix_fmt="yuv420p")
            sources.append(_picture_packets(picture, seconds))
        for track in tracks:
            signals = np.atleast_2d(track.signals)
            layout = track.layout or LAYOUTS[len(signals)]
            stream: Any = output.add_stream(
                track.codec, track.rate, {"strict": "experimental"}, layout=layout
            )
            stream.cctx.bit_rate = track.bit_rate or BITS_PER_SPEAKER * len(signals)
            tags = {"language": track.language, "title": track.title}
            stream.metadata.update({key: value for key, value in tags.items() if value})
            stream.disposition = sum(Disposition[flag].value for flag in track.flags)
            sources.append(_sound_packets(stream, track, signals))
        for packet in heapq.merge(*sources, key=lambda packet: packet.dts * packet.time_base):
            output.mux(packet)
    return path


def _sound_packets(stream: Any, track: TrackToWrite, signals: Floats) -> Iterator[Any]:
    resampler = soxr.ResampleStream(SAMPLE_RATE, track.rate, len(signals))
    written = round(track.start * track.rate)
    for at in range(0, signals.shape[1], SAMPLE_RATE // 25):
        part = signals[:, at : at + SAMPLE_RATE // 25].T.astype(np.float32)
        block = resampler.resample_chunk(part, last=at + len(part) == signals.shape[1])
        if len(block):
            interleaved = np.clip(block, -1, 1).reshape(1, -1)
            frame = av.AudioFrame.from_ndarray(interleaved, "flt", stream.cctx.layout)
            frame.sample_rate, frame.time_base, frame.pts = (
                track.rate,
                Fraction(1, track.rate),
                written,
            )
            written += len(block)
            for packet in stream.encode(frame):
                if not track.gap[0] <= packet.pts * packet.time_base < track.gap[1]:
                    yield packet
    yield from stream.encode(None)


def _picture_packets(stream: Any, seconds: float) -> Iterator[Any]:
    frame = av.VideoFrame.from_ndarray(np.full((72, 64), 128, np.uint8), "yuv420p")
    frame.time_base = Fraction(1, 25)
    for frame.pts in range(int(seconds * 25)):
        yield from stream.encode(frame)
    yield from stream.encode(None)
