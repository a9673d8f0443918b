"""One call from a file to its result, for the command line and for notebooks."""

from collections.abc import Callable
from pathlib import Path

from ml.errors import InputError
from ml.fusion.fuse import Fusion, fuse
from ml.fusion.settings import FusionSettings
from ml.media.probe import probe
from ml.voice.hearing import hear
from ml.voice.system import DEFAULT, System


def analyse(
    path: str | Path,
    system: System = DEFAULT,
    track: int | None = None,
    settings: FusionSettings = FusionSettings(),
    progress: Callable[[float], None] = lambda fraction: None,
) -> Fusion:
    """Hears and fuses every audio track, or only `track`, counted from 0."""
    info = probe(Path(path))
    tracks = [t for t in info.tracks if t.channels and track in (None, t.index)]
    if not tracks:
        readable = ", ".join(str(t.index) for t in info.tracks if t.channels)
        raise InputError(f"There is no readable audio track {track}. The file has: {readable}.")
    heard = hear(Path(path), info, tracks, system, progress)
    return fuse(heard, info.declared_duration, system.segmenter, settings)
