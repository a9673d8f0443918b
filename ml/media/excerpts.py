"""Short excerpts from all over a film, found by seeking, in which every signal is kept apart."""

import io
import wave
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

import av
import numpy as np
from av.container import InputContainer

from ml.arrays import Floats
from ml.channels import Mix
from ml.clock import SAMPLE_RATE, to_samples
from ml.media.container import MPEG_FORMATS, open_part, packets_of
from ml.media.mixing import Mixer
from ml.media.probe import MediaInfo, clock_origin, probe
from ml.media.streams import INTERLEAVING, WARM_UP, Run, signal_tap
from ml.media.tracks import Source, Track


def read_excerpts(
    path: Path, info: MediaInfo, sources: Sequence[Source], count: int, seconds: float
) -> Floats:
    """(sources, excerpts, samples). A film too short to choose from is cut up whole."""
    size = to_samples(seconds)
    with _seeking(path, info, sources) as (length, read_at):
        if length < 1.2 * count * seconds:
            whole = read_at(0, 1.2 * count * seconds)
            whole = np.pad(whole, ((0, 0), (0, -whole.shape[1] % size)))
            return whole.reshape(len(sources), whole.shape[1] // size, size)
        excerpts = np.zeros((len(sources), count, size), np.float32)
        for number in range(count):
            excerpt = read_at((number + 0.2) / count, seconds)
            excerpts[:, number, : excerpt.shape[1]] = excerpt
        return excerpts


def cut_sound(path: Path, track: Track, fraction: float, seconds: float) -> bytes:
    """A WAV file of the track's mono mix, from about that fraction of the film onwards."""
    with _seeking(path, probe(path), track.signals) as (_, read_at):
        samples = Mixer().mix(read_at(fraction, seconds), track.speakers, Mix.MONO)
    clip = io.BytesIO()
    with wave.open(clip, "wb") as output:
        output.setparams((1, 2, SAMPLE_RATE, 0, "NONE", ""))
        output.writeframes((32767 * np.clip(samples, -1, 1)).astype(np.int16).tobytes())
    return clip.getvalue()


@contextmanager
def _seeking(
    path: Path, info: MediaInfo, sources: Sequence[Source]
) -> Iterator[tuple[float, Callable[[float, float], Floats]]]:
    """The film's rough length, and a way to read some seconds from a fraction of it."""
    part = max(info.parts, key=len)
    length, by_bytes = info.estimated_duration, info.container in MPEG_FORMATS
    if by_bytes or not length:  # then a stated length may be far out
        with open_part(path, info.parts, part) as container:
            opening, bytes_read = _read_on(container, sources, None, 4)
        length = len(part) * opening.shape[1] / SAMPLE_RATE / max(bytes_read, 1)

    def read_at(fraction: float, seconds: float) -> Floats:
        time = None if by_bytes or not fraction else clock_origin(container) + fraction * length
        with suppress(av.FFmpegError):  # a file that cannot seek is read on from where it is
            if time is not None:
                container.seek(round((time - WARM_UP) * av.time_base))
            elif fraction:
                container.seek(round(fraction * len(part)), unsupported_byte_offset=True)
        return _read_on(container, sources, time, seconds)[0]

    with open_part(path, info.parts, part) as container:
        yield length, read_at


def _end_of(packet: av.Packet) -> float:
    return ((packet.pts or 0) + (packet.duration or 0)) * float(packet.time_base)


def _read_on(
    container: InputContainer, sources: Sequence[Source], start: float | None, seconds: float
) -> tuple[Floats, int]:
    """Up to `seconds` of each source, lined up by their timestamps, and the last byte position."""
    rows: dict[int, list[int]] = {}
    for row, source in enumerate(sources):
        rows.setdefault(container.streams.audio[source.stream].index, []).append(row)
    runs: dict[int, tuple[float, Run]] = {}
    position = 0
    for packet in packets_of(container, rows):
        index = packet.stream_index
        is_timed = packet.pts is not None and packet.duration
        if start and is_timed and _end_of(packet) < start - WARM_UP:
            continue
        position = packet.pos or position
        with suppress(av.FFmpegError):
            for frame in packet.decode():
                if index not in runs or not runs[index][1].takes(frame):
                    taps = [signal_tap(sources[row].signal or 0) for row in rows[index]]
                    runs[index] = frame.time or 0, Run(frame, taps)
        lengths = [runs[index][1].seconds if index in runs else 0 for index in rows]
        if min(lengths) >= seconds or max(lengths) > seconds + INTERLEAVING:
            break
    first = min((time for time, _ in runs.values()), default=0)
    signals = np.zeros((len(sources), to_samples(seconds)), np.float32)
    reached = 0
    for index, (time, run) in runs.items():
        for row, samples in zip(rows[index], run.drain(last=True), strict=True):
            room = signals[row, to_samples(time - first) :][: len(samples)]
            room[:] = samples[: len(room)]
            reached = max(reached, to_samples(time - first) + len(room))
    return signals[:, :reached], position
