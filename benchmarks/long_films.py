"""Feature-length constructed films: twelve minutes of stereo AAC, repeated."""

from fractions import Fraction
from pathlib import Path

import av
import numpy as np

from benchmarks.bench import Bench
from benchmarks.media_files import TrackToWrite, write_film
from ml.clock import SAMPLE_RATE
from ml.training.conversations import adults, over_sound

REEL_SECONDS = 720


def long_film(bench: Bench, hours: int, tracks: int = 1) -> Path:
    path = bench.folder("long") / f"{hours}-hours-{tracks}.mkv"
    if not path.exists():
        draft = path.with_stem("draft")
        with av.open(_reel(bench)) as reel, av.open(draft, "w") as film:
            source = reel.streams.audio[0]
            streams = [film.add_stream_from_template(source) for _ in range(tracks)]
            payloads = [bytes(packet) for packet in reel.demux() if packet.size]
            for number in range(hours * 3600 * source.rate // 1024):
                for stream in streams:
                    packet = av.Packet(payloads[number % len(payloads)])
                    packet.stream, packet.time_base = stream, Fraction(1, source.rate)
                    packet.pts = packet.dts = number * 1024
                    film.mux(packet)
        draft.rename(path)
    return path


def _reel(bench: Bench) -> Path:
    path = bench.folder("long") / "reel.m4a"
    if not path.exists():
        speech = bench.corpus.speech("test")
        clips = adults(speech, "female")[:60] + adults(speech, "male")[::3][:90]
        _, _, sound = over_sound(clips, bench.corpus, "test", np.random.default_rng(0))
        left = np.resize(sound, REEL_SECONDS * SAMPLE_RATE)
        stereo = np.stack([left, 0.8 * left + 0.2 * np.roll(left, 40)])
        write_film(path.with_stem("draft"), [TrackToWrite(stereo, "aac", 48_000)]).rename(path)
    return path
