"""Streams tracks' channels out of a file in one pass, in flat memory."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path

import numpy as np
from av.container import InputContainer

from ml.arrays import Floats
from ml.channels import Channel, Mix
from ml.clock import to_samples
from ml.errors import InputError
from ml.media.container import MPEG_FORMATS, open_part, packets_of
from ml.media.crosstalk import LeakFilter
from ml.media.embedded import EmbeddedSubtitles
from ml.media.endings import breaks_off
from ml.media.jumps import shows_jump
from ml.media.mixing import Mixer
from ml.media.probe import MediaInfo, clock_origin, probe
from ml.media.streams import Coverage, FileClock, StreamDecoder, Tap, signal_tap
from ml.media.tracks import Source, Track
from ml.timeline import Span, union
from ml.translation import gettext

LONGEST_WAIT = 60  # s by which one of a track's streams may lag before it counts as silent

Block = tuple[Channel, Floats]


class Decoder:
    """Iterating gives each channel's samples in order from 0:00, then `coverage` is complete."""

    def __init__(
        self,
        path: Path,
        info: MediaInfo,
        tracks: Iterable[Track],
        only: Mix | None = None,
        subtitles: EmbeddedSubtitles | None = None,
        spans: Mapping[int, Sequence[Span]] | None = None,
    ) -> None:
        """A track that has `spans` may be silent outside them."""
        self._spans = spans or {}
        self._path = path
        self._info = info
        self._subtitles = subtitles
        self._tracks = {track.index: track for track in tracks}
        self._clock = FileClock(0, info.declared_duration, info.container in MPEG_FORMATS)
        if self._clock.may_jump:
            self._clock.shows_jump = partial(shows_jump, path, info.container)
        # By stream: what each of its taps gives, a finished channel or a signal to assemble.
        self._taps: dict[int, dict[Channel | Source, Tap]] = defaultdict(dict)
        self._assemblers: list[_Assembler] = []
        self._streams: dict[int, StreamDecoder] = {}
        for track in self._tracks.values():
            channels = [Channel(track.index, only)] if only else track.channels
            if track.is_whole_stream and not track.leaks:  # then only the mix is resampled
                for channel in channels:
                    mix = partial(Mixer().mix, mix=channel.mix)
                    self._taps[track.sources[0].stream][channel] = mix
            else:
                self._assemblers.append(_Assembler(track, channels))
                for source in track.inputs:
                    self._taps[source.stream][source] = signal_tap(source.signal or 0)

    @property
    def progress(self) -> float:
        if self._clock.may_jump:
            return self._clock.position / self._info.size
        return min(1, self._clock.reached / max(self._info.estimated_duration, 1))

    def coverage(self, track: Track) -> Coverage:
        """That of the stream with the dialogue: the centre's, or else the first."""
        speaker = track.speakers.index("FC") if "FC" in track.speakers else 0
        source = track.sources[0 if track.is_whole_stream else speaker]
        return self._streams[source.stream].coverage

    def __iter__(self) -> Iterator[Block]:
        parts = self._info.parts
        with open_part(self._path, parts, max(parts, key=len)) as main:
            if max(self._taps) >= len(main.streams.audio):
                raise InputError(gettext("The file no longer has this track. Analyse it again."))
            if len(parts) == 1:
                yield from self._read(main, parts[0], main)
            else:
                for part in parts:
                    yield from self._read_part(part, main)
        is_broken = breaks_off(self._path, self._info.container)
        for stream, decoder in self._streams.items():
            decoder.finish()
            yield from self._deliver(stream)
            decoder.coverage.breaks_off = is_broken
            decoder.coverage.joins = max(decoder.coverage.joins, len(parts) - 1)
        for assembler in self._assemblers:
            yield from assembler.take(last=True)

    def _read_part(self, part: range, main: InputContainer) -> Iterator[Block]:
        with ExitStack() as stack:
            try:
                container = stack.enter_context(open_part(self._path, self._info.parts, part))
            except InputError:
                return  # a scrap between two changes
            yield from self._read(container, part, main)

    def _read(
        self, container: InputContainer, part: range, main: InputContainer
    ) -> Iterator[Block]:
        if not self._streams:
            self._clock.origin = clock_origin(container)
            self._streams = {
                stream: StreamDecoder(list(taps.values()), self._clock, self._spans_of(stream))
                for stream, taps in self._taps.items()
            }
        audio = {
            index: stream
            for stream, index in _counterparts(main, container).items()
            if stream in self._streams
        }
        subtitles = self._subtitles if container is main else None
        text = subtitles.open(container) if subtitles else []
        for packet in packets_of(container, [*audio, *text]) if audio else ():
            if (stream := audio.get(packet.stream_index)) is not None:
                if self._clock.may_jump and packet.pos is not None:
                    self._clock.position = part.start + packet.pos
                decoder = self._streams[stream]
                decoder.add(packet)
                if decoder.blocks:
                    yield from self._deliver(stream)
            elif subtitles:
                subtitles.add(packet)

    def _spans_of(self, stream: int) -> list[Span] | None:
        users = [
            index
            for index, track in self._tracks.items()
            if any(source.stream == stream for source in (*track.sources, *track.inputs))
        ]
        if not all(index in self._spans for index in users):
            return None
        return union(span for index in users for span in self._spans[index])

    def _deliver(self, stream: int) -> Iterator[Block]:
        blocks = self._streams[stream].blocks
        while blocks:
            for outlet, samples in zip(self._taps[stream], blocks.popleft(), strict=True):
                if isinstance(outlet, Channel):
                    yield outlet, samples
                    continue
                for assembler in self._assemblers:
                    assembler.add(outlet, samples)
                    yield from assembler.take(last=False)


def read_channel(path: Path, track: Track, mix: Mix = Mix.MONO) -> Iterator[Floats]:
    """One channel's samples in blocks, from 0:00."""
    return (samples for _, samples in Decoder(path, probe(path), [track], mix))


def read_mono(path: Path) -> Floats:
    """The whole of a short, plain file's first stream."""
    info = probe(path)
    blocks = [samples for _, samples in Decoder(path, info, info.streams[:1], Mix.MONO)]
    return np.concatenate([np.zeros(0, np.float32), *blocks])


def _counterparts(main: InputContainer, part: InputContainer) -> dict[int, int]:
    """For each position among the main part's audio streams, that stream's index in `part`."""
    if part is main:
        return {at: stream.index for at, stream in enumerate(main.streams.audio)}
    free = [stream for stream in part.streams.audio if stream.cctx]
    found: dict[int, int] = {}
    # By language and kind first, since broadcasters reuse ids. What is left goes in order.
    for keys in (
        ("language", "disposition", "id"),
        ("language", "disposition"),
        ("disposition",),
        (),
    ):
        for at, wanted in enumerate(main.streams.audio):
            alike = (s for s in free if all(getattr(s, k) == getattr(wanted, k) for k in keys))
            if at not in found and (match := next(alike, None)):
                found[at] = match.index
                free.remove(match)
    return found


class _Assembler:
    """Mixes a track whose signals arrive separately, as far as all of them have come."""

    def __init__(self, track: Track, channels: Sequence[Channel]) -> None:
        self._speakers = track.speakers
        self._mixers = {channel: Mixer() for channel in channels}
        self._waiting = {source: np.zeros(0, np.float32) for source in track.inputs}
        self._received = dict.fromkeys(track.inputs, 0)
        self._filter = LeakFilter(track.leaks, track.inputs) if track.leaks else None
        self._given = 0

    def add(self, source: Source, samples: Floats) -> None:
        if source in self._waiting:
            too_late = max(0, self._given - self._received[source])
            self._waiting[source] = np.concatenate([self._waiting[source], samples[too_late:]])
            self._received[source] += len(samples)

    def take(self, last: bool) -> Iterator[Block]:
        lengths = [len(samples) for samples in self._waiting.values()]
        is_overdue = max(lengths) > to_samples(LONGEST_WAIT)
        count = max(lengths) if last else max(lengths) // 2 if is_overdue else min(lengths)
        if not (count or (last and self._filter)):
            return
        signals = np.zeros((len(lengths), count), np.float32)
        for row, (source, samples) in zip(signals, self._waiting.items(), strict=True):
            row[: len(samples)] = samples[:count]
            self._waiting[source] = samples[count:]
        self._given += count
        if self._filter:
            signals = self._filter.clean(signals, last)[: len(self._speakers)]
        for channel, mixer in self._mixers.items():
            yield channel, mixer.mix(signals, self._speakers, channel.mix)
