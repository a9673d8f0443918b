"""Runs a system over a file's channels: one thread decodes while the others run the model."""

import os
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from ml.arrays import Floats, Mask, runs
from ml.channels import Channel, Mix
from ml.clock import FRAME_RATE, SAMPLES_PER_FRAME
from ml.media.decode import Decoder
from ml.media.embedded import EmbeddedSubtitles
from ml.media.layouts import Layout
from ml.media.probe import MediaInfo, probe
from ml.media.reading import Reading, read_tracks
from ml.media.streams import Coverage
from ml.media.tracks import Track
from ml.speech.frames import Frames
from ml.speech.system import DEFAULT, System

MAX_THREADS = 8  # one decoding thread feeds no more than this

# For each track, which of its frames the system is to hear. None stands for all.
Wanted = Mapping[Track, Mask | None]


@dataclass(frozen=True)
class TrackFrames:
    track: Track
    coverage: Coverage
    frames: dict[Mix, Frames]

    @property
    def is_sampled(self) -> bool:
        return not self.frames[Mix.MONO].heard.all()

    def filled_from(self, other: TrackFrames) -> TrackFrames:
        frames = {mix: own.filled_from(other.frames[mix]) for mix, own in self.frames.items()}
        return replace(other, frames=frames)


def find_tracks(path: Path, layout: Layout = Layout.AUTOMATIC) -> Reading:
    """Always by the default system, so that every system is given the same tracks."""
    return read_tracks(path, probe(path), _find_speech, layout)


def _find_speech(samples: Floats) -> Mask:
    with ThreadPoolExecutor(thread_count()) as pool:
        runner = DEFAULT.runner(pool, 4 * thread_count())
        runner.feed(samples)
        return DEFAULT.segmenter.speech(runner.finish())


def detect_speech(
    path: Path,
    info: MediaInfo,
    wanted: Wanted,
    system: System,
    progress: Callable[[float], None] = lambda fraction: None,
    subtitles: EmbeddedSubtitles | None = None,
    decoded: Callable[[Channel, Floats], None] = lambda channel, samples: None,
) -> list[TrackFrames]:
    """One pass over the file. `progress` is called often. It may raise, which stops the work."""
    # Once it has freed a block this large, glibc keeps smaller ones for reuse. Otherwise each
    # block of surround sound is mapped afresh, which takes a twelfth of the time.
    np.empty(30_000_000, np.uint8)
    masks = {channel: mask for track, mask in wanted.items() for channel in track.channels}
    spans = {
        track.index: [(start / FRAME_RATE, stop / FRAME_RATE) for start, stop in runs(mask)]
        for track, mask in wanted.items()
        if mask is not None
    }
    decoder = Decoder(path, info, wanted, subtitles=subtitles, spans=spans)
    with ThreadPoolExecutor(thread_count()) as pool:
        backlog = 1 + 4 * thread_count() // len(masks)
        runners = {channel: system.runner(pool, backlog) for channel in masks}
        counts = dict.fromkeys(masks, 0)  # of samples so far
        for channel, samples in decoder:
            decoded(channel, samples)
            runners[channel].feed(_chosen(samples, counts[channel], masks[channel]))
            counts[channel] += len(samples)
            progress(decoder.progress)
        frames = {channel: runner.finish() for channel, runner in runners.items()}
    for channel, mask in masks.items():
        if mask is not None:
            frames[channel] = frames[channel].spread(mask, counts[channel] // SAMPLES_PER_FRAME)
    return [
        TrackFrames(track, decoder.coverage(track), {c.mix: frames[c] for c in track.channels})
        for track in wanted
    ]


def _chosen(samples: Floats, start: int, mask: Mask | None) -> Floats:
    """The chosen frames' samples. The model hears them end to end, like the shots of a film."""
    if mask is None:
        return samples
    first, within = divmod(start, SAMPLES_PER_FRAME)
    own = mask[first : first + 2 + len(samples) // SAMPLES_PER_FRAME]
    if not own.any():
        return samples[:0]
    keep = np.repeat(own, SAMPLES_PER_FRAME)[within:][: len(samples)]
    return samples[: len(keep)][keep]


def thread_count() -> int:
    return min(os.process_cpu_count() or 1, MAX_THREADS)
