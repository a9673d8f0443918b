"""Streams channels out of a file in one pass, in flat memory, on the film's own clock."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import av
import numpy as np
import soxr
from av.container import InputContainer
from av.stream import Discard

from ml.arrays import Floats
from ml.channels import Channel, Mix
from ml.clock import SAMPLE_RATE, to_samples
from ml.media.container import open_media
from ml.media.embedded import EmbeddedSubtitles
from ml.media.limits import refuse_too_long
from ml.media.mixing import Mixer, speakers_of
from ml.media.probe import MediaInfo, Track, clock_origin, probe

BLOCK_SECONDS = 4
JITTER = 0.05  # s; containers round timestamps
LONGEST_OVERLAP = 1.0  # s; a longer step back is a restarted clock, as between DVD cells
LONGEST_UNDECLARED_GAP = 600  # s; bounds a gap where no declared length does

Block = tuple[Channel, Floats]


@dataclass
class Coverage:
    """How much of one track could be decoded, in seconds."""

    start: float = 0.0
    end: float = 0.0
    missing: float = 0.0  # between start and end, filled with silence
    damaged_packets: int = 0


class Decoder:
    """Iterating gives each channel's samples in order from 0:00, then `coverage` is complete."""

    def __init__(
        self,
        path: Path,
        info: MediaInfo,
        channels: Iterable[Channel],
        subtitles: EmbeddedSubtitles | None = None,
    ) -> None:
        self._subtitles = subtitles
        self._path = path
        self._info = info
        self._channels = list(channels)
        self.coverage = {channel.track: Coverage() for channel in self._channels}

    def __iter__(self) -> Iterator[Block]:
        with open_media(self._path) as container:
            tracks = {
                container.streams.audio[index].index: _TrackDecoder(
                    [channel for channel in self._channels if channel.track == index],
                    coverage,
                    clock_origin(container),
                    self._info.declared_duration,
                )
                for index, coverage in self.coverage.items()
            }
            text_streams = self._subtitles.open(container) if self._subtitles else []
            for packet in _packets(container, [*tracks, *text_streams]):
                if (track := tracks.get(packet.stream_index)) is None:
                    if self._subtitles:
                        self._subtitles.add(packet)
                    continue
                try:
                    frames = packet.decode()
                except av.FFmpegError:
                    track.coverage.damaged_packets += 1
                    continue
                for frame in frames:
                    yield from track.add(frame)
            for track in tracks.values():
                yield from track.finish()


def read_channel(path: Path, track: Track, mix: Mix = Mix.MONO) -> Iterator[Floats]:
    """One channel's samples in blocks, from 0:00."""
    return (samples for _, samples in Decoder(path, probe(path), [Channel(track.index, mix)]))


def read_mono(path: Path) -> Floats:
    """The whole of a short file's first track."""
    blocks = [samples for _, samples in Decoder(path, probe(path), [Channel(0, Mix.MONO)])]
    return np.concatenate([np.zeros(0, np.float32), *blocks])


def _packets(container: InputContainer, stream_indexes: list[int]) -> Iterator[av.Packet]:
    for stream in container.streams:
        if stream.index not in stream_indexes:
            stream.discard = Discard.all  # lets the demuxer skip the picture unread
    try:
        yield from container.demux([container.streams[index] for index in stream_indexes])
    except av.FFmpegError, IndexError:
        # The rest is unreadable (PyAV raises IndexError for a stream that damage invented).
        # What was lost shows as a track that ends early.
        return


class _TrackDecoder:
    def __init__(
        self, channels: list[Channel], coverage: Coverage, origin: float, duration: float | None
    ) -> None:
        self.coverage = coverage
        self._origin = origin
        self._duration = duration
        self._mixer = Mixer()
        self._channels = channels
        self._run: _Run | None = None
        self._suspect: av.AudioFrame | None = None
        self._written = 0  # samples given out for each channel

    def add(self, frame: av.AudioFrame) -> Iterator[Block]:
        # A jump in time counts only if the next frame confirms it: one bad timestamp must
        # not shift the rest of the film.
        if suspect := self._suspect:
            self._suspect = None
            yield from self._settle(suspect, frame)
        if abs(self._lead(frame)) > JITTER:
            self._suspect = frame
        else:
            yield from self._append(frame)

    def finish(self) -> Iterator[Block]:
        if self._suspect:
            yield from self._append(self._suspect)
        yield from self._end_run()

    def _lead(self, frame: av.AudioFrame) -> float:
        """How much later the frame says that it starts than the audio so far ends."""
        time = frame.time
        return 0.0 if time is None else time - self._origin - self.coverage.end

    def _settle(self, suspect: av.AudioFrame, following: av.AudioFrame) -> Iterator[Block]:
        lead = self._lead(suspect)
        confirmed = abs(self._lead(following) - suspect.samples / suspect.rate - lead) <= JITTER
        room = self._duration - self.coverage.end if self._duration else LONGEST_UNDECLARED_GAP
        if confirmed:
            if 0 < lead <= room:
                yield from self._skip(lead)
            elif -LONGEST_OVERLAP <= lead < 0:
                return
            else:
                self._origin += lead
        yield from self._append(suspect)

    def _skip(self, seconds: float) -> Iterator[Block]:
        yield from self._end_run()
        if self.coverage.end == 0:
            self.coverage.start = seconds
        else:
            self.coverage.missing += seconds
        self.coverage.end += seconds
        while (wanted := to_samples(self.coverage.end) - self._written) > 0:
            silence = np.zeros(min(wanted, BLOCK_SECONDS * SAMPLE_RATE), np.float32)
            yield from self._give([silence] * len(self._channels))

    def _append(self, frame: av.AudioFrame) -> Iterator[Block]:
        rate = frame.rate
        shape = (rate, frame.layout.nb_channels, frame.format.name)
        if self._run is None or self._run.shape != shape:
            yield from self._end_run()
            self._run = _Run(frame, shape, self._channels, self._mixer)
        self.coverage.end += frame.samples / rate
        frame.pts = None  # the clock is kept here, not by the buffer
        self._run.buffer.write(frame)
        if self._run.buffer.samples >= BLOCK_SECONDS * rate:
            yield from self._give(self._run.drain(last=False))

    def _end_run(self) -> Iterator[Block]:
        if self._run:
            yield from self._give(self._run.drain(last=True))
        self._run = None

    def _give(self, blocks: list[Floats]) -> Iterator[Block]:
        refuse_too_long(self.coverage.end)
        self._written += len(blocks[0])
        yield from zip(self._channels, blocks, strict=True)


class _Run:
    """Unbroken audio of one rate and layout. Frames are tiny, so they are mixed in blocks."""

    def __init__(
        self, first: av.AudioFrame, shape: object, channels: list[Channel], mixer: Mixer
    ) -> None:
        self.shape = shape
        self.buffer = av.AudioFifo()
        self._speakers = speakers_of(first.layout)
        self._mixer = mixer
        self._resamplers = {
            channel.mix: soxr.ResampleStream(first.rate, SAMPLE_RATE, 1) for channel in channels
        }

    def drain(self, last: bool) -> list[Floats]:
        block = self.buffer.read()
        signals = _as_floats(block) if block else np.zeros((len(self._speakers), 0), np.float32)
        return [
            resampler.resample_chunk(self._mixer.mix(signals, self._speakers, mix), last)
            for mix, resampler in self._resamplers.items()
        ]


def _as_floats(frame: av.AudioFrame) -> Floats:
    """(speakers, samples), with full scale at 1."""
    stored = frame.to_ndarray()
    if not frame.format.is_planar:
        stored = stored.reshape(frame.samples, -1).T
    if stored.dtype.kind == "f":
        signals = stored.astype(np.float32, copy=False)
        return signals if np.isfinite(signals).all() else np.nan_to_num(signals, posinf=0, neginf=0)
    half_range = np.float32(2 ** (8 * stored.itemsize - 1))
    signals = stored.astype(np.float32, order="C") / half_range
    return signals - 1 if stored.dtype.kind == "u" else signals
