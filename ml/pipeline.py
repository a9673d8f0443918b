"""The one chain from a file to its result, for the command line, notebooks and workers alike.

`detect` reads the file, and `conclude` needs only what that returns. So the site stores a
`Detection`, and can conclude again with other settings.
"""

from collections.abc import Callable
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from ml.errors import InputError
from ml.fusion.combiner import Combiner
from ml.fusion.fuse import Fusion, fuse
from ml.fusion.placement import place
from ml.fusion.settings import FusionSettings
from ml.hashes import digest, source_digest
from ml.media.embedded import EmbeddedSubtitles
from ml.media.parts import ONLY_A_PART, is_a_part
from ml.media.probe import MediaInfo, Track, probe
from ml.speech.detection import TrackFrames, detect_speech
from ml.speech.segmenter import Segmenter
from ml.speech.system import DEFAULT, System
from ml.systems import usual_method

# The code between frames and a result's figures.
_RULE_SOURCES = ("speech/segmenter.py", "fusion/*.py", "voices/*.py", "*.py")


@dataclass(frozen=True)
class Detection:
    """All that a system found in a file."""

    tracks: list[TrackFrames]
    segmenter: Segmenter
    frames_identity: str
    declared_duration: float | None
    is_part: bool  # of a film that is in several files

    def combiner(self, settings: FusionSettings) -> Combiner:
        """Gives each channel's timeline, and that of every other way to fuse them."""
        return Combiner(place(self.tracks, settings), self.segmenter)


@dataclass(frozen=True)
class Outcome(Fusion):
    settings: FusionSettings
    frames_identity: str
    # Films with the same version were measured in the same way, but for their own settings.
    system_version: str

    @property
    def identity(self) -> str:
        return digest(self.frames_identity, self.system_version, asdict(self.settings))


def analyse(
    path: str | Path,
    system: System = DEFAULT,
    track: int | None = None,
    settings: FusionSettings | None = None,
    progress: Callable[[float], None] = lambda fraction: None,
) -> Outcome:
    """Analyses and fuses every audio track, or only `track`, counted from 0."""
    detection = detect(Path(path), system, track=track, progress=progress)
    return conclude(detection, settings or FusionSettings(usual_method(system.name)))


def detect(
    path: Path,
    system: System,
    *,
    name: str = "",
    track: int | None = None,
    progress: Callable[[float], None] = lambda fraction: None,
    probed: Callable[[MediaInfo], None] = lambda info: None,
    subtitles: EmbeddedSubtitles | None = None,
) -> Detection:
    """`name` is the user's own for a file that is stored under another."""
    info = probe(path)
    probed(info)
    return Detection(
        tracks=detect_speech(path, info, readable_tracks(info, track), system, progress, subtitles),
        segmenter=system.segmenter,
        frames_identity=system.frames_identity,
        declared_duration=info.declared_duration,
        is_part=is_a_part(name or path.name, path.stat().st_size),
    )


def conclude(detection: Detection, settings: FusionSettings) -> Outcome:
    fusion = fuse(detection.tracks, detection.declared_duration, detection.segmenter, settings)
    if detection.is_part:
        fusion = replace(fusion, cut_short=True, warnings=[*fusion.warnings, ONLY_A_PART])
    rules = source_digest(*_RULE_SOURCES), asdict(detection.segmenter)
    return Outcome(
        **vars(fusion),
        settings=settings,
        frames_identity=detection.frames_identity,
        system_version=digest(detection.frames_identity, *rules)[:8],
    )


def readable_tracks(info: MediaInfo, only: int | None) -> list[Track]:
    tracks = [t for t in info.tracks if t.channels and only in (None, t.index)]
    if not tracks:
        readable = ", ".join(str(t.index) for t in info.tracks if t.channels)
        raise InputError(f"There is no readable audio track {only}. The file has: {readable}.")
    return tracks
