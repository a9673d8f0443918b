"""Constructed films of any length: a reel of some minutes, repeated. They need ffmpeg."""

import subprocess
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks import dubbed_films
from benchmarks.bench import Bench
from ml.clock import SAMPLE_RATE
from ml.training.conversations import adults, over_sound
from tests.support.media_files import TrackToWrite, write_film

REEL_SECONDS = 720
LANGUAGES = ("eng", "fre", "ger", "spa", "ita")


def stereo_film(bench: Bench, seconds: int, start: int = 0, picture: bool = True) -> Path:
    """AAC in MP4, with H.264 at 1.5 Mbit/s."""
    path = bench.folder("long") / f"stereo-{start}-{seconds}{'.mp4' if picture else '.m4a'}"
    sources = [_stereo_reel(bench), *([_picture(bench)] if picture else [])]
    return _repeated(sources, seconds, path, start)


def disc(bench: Bench, seconds: int, tracks: int) -> Path:
    """An MKV with an original and its dubs, each in 5.1 AC-3."""
    reel = bench.folder("long") / f"reel-{tracks}-tracks.mka"
    if not reel.exists():
        rng = np.random.default_rng(1)
        script = dubbed_films.matched_speakers(bench, rng, languages=tracks)
        film = dubbed_films.build(bench, reel.stem, script, True, rng)
        coded = [
            replace(track, codec="ac3", rate=48_000, language=language)
            for track, language in zip(film.tracks, LANGUAGES, strict=False)
        ]
        write_film(reel.with_stem("draft"), coded).rename(reel)
    return _repeated([reel, _picture(bench)], seconds, reel.with_name(f"{tracks}x{seconds}.mkv"))


def _repeated(sources: list[Path], seconds: int, path: Path, start: int = 0) -> Path:
    inputs = [part for source in sources for part in ("-stream_loop", "-1", "-i", str(source))]
    maps = [part for number in range(len(sources)) for part in ("-map", str(number))]
    return _ffmpeg(path, "-ss", str(start), *inputs, *maps, "-t", str(seconds), "-c", "copy")


def _picture(bench: Bench) -> Path:
    moving = "testsrc2=size=1280x720:rate=25:duration=8"
    coding = ("-c:v", "libx264", "-preset", "veryfast", "-b:v", "1500k", "-g", "50")
    return _ffmpeg(bench.folder("long") / "picture.mp4", "-f", "lavfi", "-i", moving, *coding)


def _ffmpeg(path: Path, *arguments: str) -> Path:
    if not path.exists():
        draft = path.with_stem("draft")
        subprocess.run(["ffmpeg", "-nostdin", "-v", "error", "-y", *arguments, draft], check=True)
        draft.rename(path)
    return path


def _stereo_reel(bench: Bench) -> Path:
    path = bench.folder("long") / "reel.m4a"
    if not path.exists():
        speech = bench.corpus.speech("test")
        clips = adults(speech, "female")[:60] + adults(speech, "male")[::3][:90]
        _, _, sound = over_sound(clips, bench.corpus, "test", np.random.default_rng(0))
        left = np.resize(sound, REEL_SECONDS * SAMPLE_RATE)
        stereo = np.stack([left, 0.8 * left + 0.2 * np.roll(left, 40)])
        write_film(path.with_stem("draft"), [TrackToWrite(stereo, "aac", 48_000)]).rename(path)
    return path
