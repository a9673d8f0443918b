"""Runs a system over a file's channels: one thread decodes while the others run the model."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ml.channels import Mix
from ml.errors import InputError
from ml.media.decode import Coverage, Decoder
from ml.media.embedded import EmbeddedSubtitles
from ml.media.probe import MediaInfo, Track
from ml.speech.frames import Frames
from ml.speech.system import System

MAX_THREADS = 8  # one decoding thread feeds no more than this


@dataclass(frozen=True)
class TrackFrames:
    track: Track
    coverage: Coverage
    frames: dict[Mix, Frames]


def detect_speech(
    path: Path,
    info: MediaInfo,
    tracks: Sequence[Track],
    system: System,
    progress: Callable[[float], None] = lambda fraction: None,
    subtitles: EmbeddedSubtitles | None = None,
) -> list[TrackFrames]:
    """`progress` is called often. It may raise, which stops the work."""
    # Once it has freed a block this large, glibc keeps smaller ones for reuse. Otherwise each
    # block of surround sound is mapped afresh, which takes a twelfth of the time.
    np.empty(30_000_000, np.uint8)
    channels = [channel for track in tracks for channel in track.channels]
    decoder = Decoder(path, info, channels, subtitles)
    threads = min(os.process_cpu_count() or 1, MAX_THREADS)
    with ThreadPoolExecutor(threads) as pool:
        backlog = 1 + 4 * threads // len(channels)
        runners = {channel: system.runner(pool, backlog) for channel in channels}
        reached = 0.0
        for channel, samples in decoder:
            runners[channel].feed(samples)
            reached = max(reached, decoder.coverage[channel.track].end)
            progress(min(1, reached / max(info.estimated_duration, 1)))
        frames = {channel: runner.finish() for channel, runner in runners.items()}
    if not any(len(heard) for heard in frames.values()):
        raise InputError(
            "No audio could be decoded: the file is damaged or cut short at its start."
        )
    return [
        TrackFrames(
            track, decoder.coverage[track.index], {c.mix: frames[c] for c in track.channels}
        )
        for track in tracks
        if track.channels
    ]
