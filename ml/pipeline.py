"""One call from a file to its result, for the command line and for notebooks."""

from collections.abc import Callable
from pathlib import Path

from ml.errors import InputError
from ml.fusion.fuse import Fusion, fuse
from ml.fusion.settings import FusionSettings
from ml.media.probe import MediaInfo, Track, probe
from ml.speech.detection import detect_speech
from ml.speech.system import DEFAULT, System
from ml.systems import usual_method


def analyse(
    path: str | Path,
    system: System = DEFAULT,
    track: int | None = None,
    settings: FusionSettings | None = None,
    progress: Callable[[float], None] = lambda fraction: None,
) -> Fusion:
    """Hears and fuses every audio track, or only `track`, counted from 0."""
    info = probe(Path(path))
    heard = detect_speech(Path(path), info, readable_tracks(info, track), system, progress)
    settings = settings or FusionSettings(usual_method(system.name))
    return fuse(heard, info.declared_duration, system.segmenter, settings)


def readable_tracks(info: MediaInfo, only: int | None) -> list[Track]:
    tracks = [t for t in info.tracks if t.channels and only in (None, t.index)]
    if not tracks:
        readable = ", ".join(str(t.index) for t in info.tracks if t.channels)
        raise InputError(f"There is no readable audio track {only}. The file has: {readable}.")
    return tracks
