"""The one chain from a file to its result, for the command line, notebooks and workers alike.

`find_tracks` and `detect` read the file, and `conclude` needs only what they return. So the site
stores a `Detection`, and can conclude again with other settings.
"""

from collections.abc import Callable
from contextlib import closing
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from ml.arrays import Floats
from ml.channels import Channel, Mix
from ml.errors import InputError
from ml.fusion.combiner import Combiner
from ml.fusion.fuse import Fusion, fuse
from ml.fusion.needs import first_needs, further_needs, likeliest_first
from ml.fusion.placement import place
from ml.fusion.settings import FusionSettings
from ml.hashes import digest, source_digest
from ml.media.embedded import EmbeddedSubtitles
from ml.media.kept import KeptSound
from ml.media.layouts import Layout
from ml.media.parts import ONLY_A_PART, is_a_part
from ml.media.reading import Reading
from ml.media.tracks import Track
from ml.segments import Segment
from ml.speech.detection import TrackFrames, detect_speech, find_tracks
from ml.speech.frames import Frames
from ml.speech.graphs import cache_folder
from ml.speech.segmenter import Segmenter
from ml.speech.system import DEFAULT, System
from ml.systems import usual_method
from ml.translation import gettext, ngettext
from ml.voices.embeddings import Embeddings, embed, embeddings_identity
from ml.voices.grouping import Grouper
from ml.voices.lines import cut_into_lines
from ml.voices.vote import Vote, as_labelled
from ml.voices.weights import UnavailableError

# The code between frames and a result's figures.
_RULE_SOURCES = ("speech/segmenter.py", "fusion/*.py", "voices/*.py", "*.py")
_FIRST_PASS = 0.8  # of the work that is left, where more passes over the file follow
_BEFORE_VOICES = 0.7  # of all the work

NOT_ASKED = gettext("It was analysed without them.")
OTHER_TRACK = gettext("They were taken from another track than the one that is now measured.")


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
    embeddings: Embeddings | None = None  # of the original's speech
    why_no_embeddings: str = NOT_ASKED

    def serves(self, settings: FusionSettings) -> bool:
        """Otherwise the file must be read again for these settings."""
        tracks = [own.track for own in self.tracks]
        return settings.layout is self.layout and not further_needs(
            tracks, self.tracks, self.segmenter, settings
        )

    def loses_voices(self, settings: FusionSettings) -> bool:
        """With settings that it serves: they make another track the original."""
        original = place(self.tracks, settings)[0].heard.track
        return self.embeddings is not None and self.embeddings.track != original.index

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
    why_no_voices: str  # empty if they were looked for

    @property
    def identity(self) -> str:
        return digest(self.frames_identity, self.system_version, asdict(self.settings))


def analyse(
    path: str | Path,
    system: System = DEFAULT,
    track: int | Track | None = None,
    settings: FusionSettings | None = None,
    progress: Callable[[float], None] = lambda fraction: None,
    voices: bool = True,
) -> Outcome:
    """Analyses and fuses every audio track, or only `track`, counted from 0."""
    path, settings = Path(path), settings or FusionSettings(usual_method(system.name))
    reading = find_tracks(path, layout=settings.layout).only(track)
    detection = detect(path, system, settings, reading, progress=progress, voices=voices)
    return conclude(detection, settings)


def detect(
    path: Path,
    system: System,
    settings: FusionSettings = FusionSettings(),
    reading: Reading | None = None,
    *,
    is_part: bool | None = None,
    progress: Callable[[float], None] = lambda fraction: None,
    subtitles: EmbeddedSubtitles | None = None,
    preview: Callable[[Track, Floats], None] = lambda track, samples: None,
    voices: bool = True,
) -> Detection:
    """Hears as much of the reading's tracks as a fusion with `settings` needs.

    Without `is_part`, the file's name says whether it is only a part. `preview` is given the mono
    mix of the likeliest original as it is decoded.
    """
    reading = reading or find_tracks(path, layout=settings.layout)
    voices &= system.groups_voices
    part = _BEFORE_VOICES if voices else 1
    likeliest = likeliest_first(reading.tracks, settings)[0]
    # Voices are taken from the centre, where there is one.
    kept = KeptSound(path, likeliest.channels[-1] if voices else None, cache_folder())

    def decoded(channel: Channel, samples: Floats) -> None:
        kept.add(channel, samples)
        if channel == Channel(likeliest.index, Mix.MONO):
            preview(likeliest, samples)

    with closing(kept):
        heard = _hear(
            path, reading, system, settings, lambda own: progress(part * own), subtitles, decoded
        )
        detection = Detection(
            tracks=heard,
            segmenter=system.segmenter,
            frames_identity=system.frames_identity,
            declared_duration=reading.info.declared_duration,
            is_part=is_a_part(path.name, path.stat().st_size) if is_part is None else is_part,
            layout=settings.layout,
            reading=reading.description,
        )
        if not voices:
            return detection
        return with_embeddings(
            kept, detection, settings, lambda own: progress(part + (1 - part) * own)
        )


def _hear(
    path: Path,
    reading: Reading,
    system: System,
    settings: FusionSettings,
    progress: Callable[[float], None],
    subtitles: EmbeddedSubtitles | None,
    decoded: Callable[[Channel, Floats], None],
) -> list[TrackFrames]:
    """In as many passes as the fusion needs. `decoded` is given the sound of the first."""
    info, tracks = reading.info, reading.tracks
    wanted = first_needs(tracks, info.estimated_duration, settings)
    done, step = 0.0, 1 if len(wanted) == len(tracks) else _FIRST_PASS

    def report(fraction: float) -> None:
        progress(done + step * fraction)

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
            gettext("No audio could be decoded: the file is damaged or cut short at its start.")
        )
    return [heard[track] for track in tracks]


def with_embeddings(
    film: Path | KeptSound,
    detection: Detection,
    settings: FusionSettings,
    progress: Callable[[float], None] = lambda fraction: None,
) -> Detection:
    original = place(detection.tracks, settings)[0]
    try:
        embeddings = embed(film, original, detection.segmenter, progress)
    except UnavailableError as error:  # the film still gets its share
        return replace(detection, why_no_embeddings=str(error))
    return replace(detection, embeddings=embeddings, why_no_embeddings="")


def conclude(detection: Detection, settings: FusionSettings) -> Outcome:
    embeddings, segmenter = detection.embeddings, detection.segmenter
    voices = Grouper().group(embeddings) if embeddings else None

    def with_voices(segments: list[Segment], track: int, frames: Frames | None) -> list[Segment]:
        if not embeddings or voices is None or embeddings.track != track:
            return segments
        lines = cut_into_lines(segments, embeddings.pieces, voices)
        if frames is None:  # plain ROVER, whose labels are its own vote's
            return lines
        return Vote().label(lines, as_labelled(frames, segments), segmenter)

    fusion = fuse(detection.tracks, detection.declared_duration, segmenter, settings, with_voices)
    used = embeddings.identity if embeddings and embeddings.track == fusion.original else ""
    if detection.is_part:
        fusion = replace(fusion, cut_short=True, warnings=[*fusion.warnings, ONLY_A_PART])
    return Outcome(
        **vars(fusion),
        settings=settings,
        reading=_reading(detection, fusion.original),
        frames_identity=detection.frames_identity,
        system_version=_version(detection.frames_identity, segmenter, used),
        why_no_voices="" if used else detection.why_no_embeddings or OTHER_TRACK,
    )


def current_version(system: System) -> str:
    """The `system_version` that a film would get if it were analysed now."""
    embeddings = embeddings_identity() if system.groups_voices else ""
    return _version(system.frames_identity, system.segmenter, embeddings)


def _version(frames: str, segmenter: Segmenter, embeddings: str) -> str:
    return digest(frames, embeddings, source_digest(*_RULE_SOURCES), asdict(segmenter))[:8]


def _reading(detection: Detection, original: int) -> str:
    sentences = [detection.reading]
    own = next(own for own in detection.tracks if own.track.index == original)
    if own.track.is_alternative:
        sentences = [
            gettext("The file was read in the way that was chosen, as track {original}.").format(
                original=original
            )
        ]
    elif sum(not own.track.is_alternative for own in detection.tracks) > 1 or original:
        sentences.append(gettext("Track {original} is the one measured.").format(original=original))
    if joins := own.coverage.joins:
        sentences += [
            ngettext(
                "The recording starts anew in one place, and its pieces were joined.",
                "The recording starts anew in {count} places, and its pieces were joined.",
                joins,
            ).format(count=joins),
            gettext("Anything that was not recorded between them is missing."),
        ]
    return " ".join(filter(None, sentences))
