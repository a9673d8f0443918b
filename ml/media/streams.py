"""Decodes one audio stream to 16 kHz, on the film's own clock."""

from bisect import bisect
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass

import av
import numpy as np
import soxr

from ml.arrays import Floats
from ml.clock import SAMPLE_RATE, to_samples
from ml.media.limits import refuse_too_long
from ml.media.mixing import speakers_of
from ml.timeline import Span

BLOCK_SECONDS = 4
JITTER = 0.05  # s; containers round timestamps
LONGEST_OVERLAP = 1.0  # s; a longer step back is a restarted clock
LONGEST_MPEG_OVERLAP = 0.2
LONGEST_UNDECLARED_GAP = 600  # s; bounds a gap where no declared length does
LONGEST_DROPOUT = 10  # s of lost reception, which leaves no bytes; FFmpeg draws the same line
WARM_UP = 0.3  # s; a decoder's first frames after a seek or a skip are wrong
INTERLEAVING = 2.0  # s by which a file may store one stream ahead of another

_SILENCE = np.broadcast_to(np.float32(0), BLOCK_SECONDS * SAMPLE_RATE)  # takes no memory

# From a stream's signals (speakers, samples) and its speakers' names to one signal.
Tap = Callable[[Floats, tuple[str, ...]], Floats]


@dataclass
class Coverage:
    """How much of one track could be decoded, in seconds."""

    start: float = 0.0
    end: float = 0.0
    missing: float = 0.0  # between start and end, filled with silence
    damaged_packets: int = 0
    joins: int = 0  # places where the clock jumped or the stream changed, and the sound ran on
    breaks_off: bool = False  # the file lacks the ending that its format calls for


@dataclass
class FileClock:
    """What the decoders of one file's streams share."""

    origin: float  # the timestamp of 0:00
    declared_duration: float | None
    may_jump: bool
    reached: float = 0.0  # s, by the stream that is furthest on
    position: int = 0  # bytes
    # Whether these bytes prove that a step of so many seconds lost nothing.
    shows_jump: Callable[[range, float], bool] = lambda between, seconds: False


class StreamDecoder:
    """Turns packets into blocks that hold a signal for each tap. Gaps come as silence.

    So does most of what lies outside `spans`, which are in order and apart.
    """

    def __init__(
        self, taps: Sequence[Tap], clock: FileClock, spans: Sequence[Span] | None = None
    ) -> None:
        self._edges = None if spans is None else [edge for span in spans for edge in span]
        self.coverage = Coverage()
        self.blocks: deque[list[Floats]] = deque()  # for the caller to take
        self._taps = taps
        self._clock = clock
        self._origin = clock.origin
        self._position = 0  # in the file, when the last frame was taken
        self._run: Run | None = None
        self._suspect: av.AudioFrame | None = None
        self._written = 0  # samples given out for each tap

    def add(self, packet: av.Packet) -> None:
        if self._edges is not None and (end := self._end_if_unwanted(packet, self._edges)):
            if self._run:
                self._end_run()
            self._advance(end)
            if end - self._written / SAMPLE_RATE > BLOCK_SECONDS:
                self._fill_with_silence()
            return
        try:
            frames = packet.decode()
        except av.FFmpegError:
            self.coverage.damaged_packets += 1
            return
        for frame in frames:
            # A jump in time counts only if the next frame confirms it: one bad timestamp must
            # not shift the rest of the film.
            if suspect := self._suspect:
                self._suspect = None
                self._settle(suspect, frame)
            if -JITTER <= self._lead(frame) <= JITTER:
                self._append(frame)
            else:
                self._suspect = frame

    def finish(self) -> None:
        if self._suspect:
            self._append(self._suspect)
        self._catch_up()

    def _end_if_unwanted(self, packet: av.Packet, edges: list[float]) -> float | None:
        """A packet that is out of step is always decoded, so that jumps are dealt with once."""
        if self._suspect or packet.pts is None or not packet.duration:
            return None
        tick = float(packet.time_base)
        start = packet.pts * tick - self._origin
        end = start + packet.duration * tick
        following = bisect(edges, start - JITTER)
        if following % 2 or abs(start - self.coverage.end) > JITTER:
            return None
        ahead = edges[following] - end if following < len(edges) else np.inf
        if ahead < JITTER:
            return None
        if ahead < JITTER + WARM_UP:
            with suppress(av.FFmpegError):
                packet.decode()
        return end

    def _lead(self, frame: av.AudioFrame) -> float:
        """How much later the frame says that it starts than the audio so far ends."""
        time = frame.time
        return 0.0 if time is None else time - self._origin - self.coverage.end

    def _settle(self, suspect: av.AudioFrame, following: av.AudioFrame) -> None:
        lead = self._lead(suspect)
        if abs(self._lead(following) - suspect.samples / suspect.rate - lead) <= JITTER:
            overlap = LONGEST_MPEG_OVERLAP if self._clock.may_jump else LONGEST_OVERLAP
            if -overlap <= lead < 0:
                return
            gap = lead
            if not self._is_gap(lead):
                self.coverage.joins += self._clock.may_jump
                behind = self._clock.reached - self.coverage.end
                gap = behind if self._clock.may_jump and behind > INTERLEAVING else 0
                self._origin += lead - gap
            if gap:
                self._skip(gap)
        self._append(suspect)

    def _is_gap(self, lead: float) -> bool:
        """Any other step is a jump of the clock, in which no time passes."""
        between = range(self._position, self._clock.position)
        return 0 < lead <= self._longest_gap() and not (
            self._position and self._clock.shows_jump(between, lead)
        )

    def _longest_gap(self) -> float:
        clock, end = self._clock, self.coverage.end
        if not clock.may_jump:
            duration = clock.declared_duration
            return duration - end if duration else LONGEST_UNDECLARED_GAP
        if not (end and self._position):
            is_overtaken = clock.reached > INTERLEAVING
            return clock.reached + INTERLEAVING if is_overtaken else LONGEST_UNDECLARED_GAP
        # While sound is missing the file goes on, with its picture or with damage.
        seconds_by_bytes = (clock.position - self._position) * end / self._position
        return max(LONGEST_DROPOUT, 3 * seconds_by_bytes, clock.reached - end + 0.5)

    def _skip(self, seconds: float) -> None:
        self._end_run()
        if self.coverage.end == 0:
            self.coverage.start = seconds
        else:
            self.coverage.missing += seconds
        self.coverage.end += seconds
        self._fill_with_silence()

    def _fill_with_silence(self) -> None:
        while (wanted := to_samples(self.coverage.end) - self._written) > 0:
            self._give([_SILENCE[:wanted]] * len(self._taps))

    def _append(self, frame: av.AudioFrame) -> None:
        if not (self._run and self._run.takes(frame)):
            self._catch_up()
            self._run = Run(frame, self._taps)
        self._advance(self.coverage.end + frame.samples / frame.rate)
        if self._run.seconds >= BLOCK_SECONDS:
            self._give(self._run.drain(last=False))

    def _advance(self, end: float) -> None:
        self.coverage.end = end
        clock = self._clock
        self._position = clock.position
        if end > clock.reached:
            clock.reached = end

    def _catch_up(self) -> None:
        if self._run:
            self._end_run()
        else:
            self._fill_with_silence()

    def _end_run(self) -> None:
        if self._run:
            self._give(self._run.drain(last=True))
        self._run = None

    def _give(self, block: list[Floats]) -> None:
        refuse_too_long(self.coverage.end)
        self._written += len(block[0])
        self.blocks.append(block)


class Run:
    """Unbroken audio of one rate and layout. Frames are tiny, so they are mixed in blocks."""

    def __init__(self, first: av.AudioFrame, taps: Sequence[Tap]) -> None:
        self._rate = first.rate
        self._buffer = av.AudioFifo()
        self._speakers = speakers_of(first.layout)
        self._outlets = [(tap, soxr.ResampleStream(first.rate, SAMPLE_RATE, 1)) for tap in taps]
        self.takes(first)

    @property
    def seconds(self) -> float:
        return self._buffer.samples / self._rate

    def takes(self, frame: av.AudioFrame) -> bool:
        """Adds the frame, unless its rate, layout or sample format begins another run."""
        time, frame.pts = frame.pts, None  # the clock is not the buffer's to keep
        try:
            self._buffer.write(frame)
        except ValueError:
            frame.pts = time
            return False
        return True

    def drain(self, last: bool) -> list[Floats]:
        block = self._buffer.read()
        signals = _as_floats(block) if block else np.zeros((len(self._speakers), 0), np.float32)
        return [
            resampler.resample_chunk(tap(signals, self._speakers), last)
            for tap, resampler in self._outlets
        ]


def signal_tap(number: int) -> Tap:
    """Where a broadcast falls back to fewer signals, the last one stands in."""
    return lambda signals, speakers: signals[min(number, len(signals) - 1)]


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
