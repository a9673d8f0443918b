"""The one chain from a file to its result, for the command line, notebooks and workers alike.

`find_tracks` and `detect` read the file, and `conclude` needs only what they return. So the site
stores a `Detection`, and can conclude again with other settings.
"""

from collections.abc import Callable
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from ml.arrays import Floats
from ml.channels import Channel, Mix
from ml.errors import InputError
from ml.fusion.combiner import Combiner
from ml.fusion.fuse import Fusion, fuse
from ml.fusion.needs import first_needs, further_needs
from ml.fusion.placement import place
from ml.fusion.settings import FusionSettings
from ml.hashes import digest, source_digest
from ml.media.embedded import EmbeddedSubtitles
from ml.media.layouts import Layout
from ml.media.parts import ONLY_A_PART, is_a_part
from ml.media.reading import Reading
from ml.media.tracks import Track
from ml.speech.detection import TrackFrames, detect_speech, find_tracks
from ml.speech.segmenter import Segmenter
from ml.speech.system import DEFAULT, System
from ml.systems import usual_method

# The code between frames and a result's figures.
_RULE_SOURCES = ("speech/segmenter.py", "fusion/*.py", "voices/*.py", "*.py")
_FIRST_PASS = 0.8  # of the work that is left, where more passes over the file follow


@dataclass(frozen=True)
class Detection:
    """All that a system found in a file."""

    tracks: list[TrackFrames]
    segmenter: Segmenter
    frames_identity: str
    declared_duration: float | None
    is_part: bool  # of a film that is in several files
    layout: Layout = Layout.AUTOMATIC
    reading: str = ""  # how streams became tracks, in sentences

    def serves(self, settings: FusionSettings) -> bool:
        """Otherwise the file must be read again for these settings."""
        tracks = [own.track for own in self.tracks]
        return settings.layout is self.layout and not further_needs(
            tracks, self.tracks, self.segmenter, settings
        )

    def combiner(self, settings: FusionSettings) -> Combiner:
        """Gives each channel's timeline, and that of every other way to fuse them."""
        return Combiner(place(self.tracks, settings), self.segmenter)


@dataclass(frozen=True)
class Outcome(Fusion):
    settings: FusionSettings
    reading: str
    frames_identity: str
    # Films with the same version were measured in the same way, but for their own settings.
    system_version: str

    @property
    def identity(self) -> str:
        return digest(self.frames_identity, self.system_version, asdict(self.settings))


def analyse(
    path: str | Path,
    system: System = DEFAULT,
    track: int | Track | None = None,
    settings: FusionSettings | None = None,
    progress: Callable[[float], None] = lambda fraction: None,
) -> Outcome:
    """Analyses and fuses every audio track, or only `track`, counted from 0."""
    path, settings = Path(path), settings or FusionSettings(usual_method(system.name))
    reading = find_tracks(path, layout=settings.layout).only(track)
    return conclude(detect(path, system, settings, reading, progress=progress), settings)


def detect(
    path: Path,
    system: System,
    settings: FusionSettings = FusionSettings(),
    reading: Reading | None = None,
    *,
    name: str = "",
    progress: Callable[[float], None] = lambda fraction: None,
    subtitles: EmbeddedSubtitles | None = None,
    preview: Callable[[Track, Floats], None] = lambda track, samples: None,
) -> Detection:
    """Hears as much of the reading's tracks as a fusion with `settings` needs.

    `name` is the user's own for a file that is stored under another. `preview` is given the mono
    mix of the likeliest original as it is decoded.
    """
    reading = reading or find_tracks(path, layout=settings.layout)
    info, tracks = reading.info, reading.tracks
    wanted = first_needs(tracks, info.estimated_duration, settings)
    likeliest = next(iter(wanted))
    done, step = 0.0, 1 if len(wanted) == len(tracks) else _FIRST_PASS

    def report(fraction: float) -> None:
        progress(done + step * fraction)

    def decoded(channel: Channel, samples: Floats) -> None:
        if channel == Channel(likeliest.index, Mix.MONO):
            preview(likeliest, samples)

    heard = {
        own.track: own
        for own in detect_speech(path, info, wanted, system, report, subtitles, decoded)
    }
    while wanted := further_needs(tracks, list(heard.values()), system.segmenter, settings):
        done += step
        step = _FIRST_PASS * (1 - done)
        for own in detect_speech(path, info, wanted, system, report):
            heard[own.track] = heard[own.track].filled_from(own) if own.track in heard else own
    if not any(len(own.frames[Mix.MONO]) for own in heard.values()):
        raise InputError(
            "No audio could be decoded: the file is damaged or cut short at its start."
        )
    return Detection(
        tracks=[heard[track] for track in tracks],
        segmenter=system.segmenter,
        frames_identity=system.frames_identity,
        declared_duration=info.declared_duration,
        is_part=is_a_part(name or path.name, path.stat().st_size),
        layout=settings.layout,
        reading=reading.description,
    )


def conclude(detection: Detection, settings: FusionSettings) -> Outcome:
    fusion = fuse(detection.tracks, detection.declared_duration, detection.segmenter, settings)
    if detection.is_part:
        fusion = replace(fusion, cut_short=True, warnings=[*fusion.warnings, ONLY_A_PART])
    rules = source_digest(*_RULE_SOURCES), asdict(detection.segmenter)
    return Outcome(
        **vars(fusion),
        settings=settings,
        reading=_reading(detection, fusion.original),
        frames_identity=detection.frames_identity,
        system_version=digest(detection.frames_identity, *rules)[:8],
    )


def _reading(detection: Detection, original: int) -> str:
    sentences = [detection.reading]
    own = next(own for own in detection.tracks if own.track.index == original)
    if own.track.is_alternative:
        sentences = [f"The file was read in the way that was chosen, as track {original}."]
    elif sum(not own.track.is_alternative for own in detection.tracks) > 1 or original:
        sentences.append(f"Track {original} is the one measured.")
    if joins := own.coverage.joins:
        places = "one place" if joins == 1 else f"{joins} places"
        sentences.append(
            f"The recording starts anew in {places}, and its pieces were joined. "
            "Anything that was not recorded between them is missing."
        )
    return " ".join(filter(None, sentences))
