"""What a file says about itself, without decoding it."""

import re
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import av
import langcodes
from av.audio.stream import AudioStream
from av.container import InputContainer
from av.stream import Disposition

from ml.errors import InputError
from ml.media.container import MPEG_FORMATS, find_parts, open_part, packets_of
from ml.media.limits import MAX_SECONDS, MAX_TRACKS, refuse_too_long
from ml.media.mixing import speakers_of
from ml.media.tracks import Source, Track
from ml.translation import gettext

# These state no length; the decoder guesses one from the bit rate, and may be far out.
_GUESSED_LENGTH = {"aac", "ac3", "eac3", "dts", "truehd", "amr", "mp3"}
# These hold one sound, and state its exact length unless its codec is lossy.
_COUNTED_LENGTH = {"wav", "aiff", "flac", "wv", "ape"}
_BLU_RAY_IDS = range(0x1100, 0x1120)
# Broadcasters mark these tracks by their language code, and FFmpeg's own flags mean the same.
_FLAGS_OF_CODES = {"qad": "visual_impaired", "nar": "visual_impaired", "qaa": "original"}
_MUXER_NAMES = re.compile(r"handler|core media|mainconcept|^iso media|^l-smash", re.IGNORECASE)


@dataclass(frozen=True)
class MediaInfo:
    container: str
    declared_duration: float | None
    estimated_duration: float  # good enough for a progress bar; 0 when unknown
    streams: tuple[Track, ...]  # each as if it were a track; a `Reading` has the real tracks
    parts: list[range]  # of bytes; `streams` are those of the longest
    video_codec: str  # empty for sound alone, cover art included
    title: str
    year: int | None

    @property
    def size(self) -> int:
        return self.parts[-1].stop


def probe(path: Path) -> MediaInfo:
    parts = find_parts(path)
    with open_part(path, parts, max(parts, key=len)) as container:
        if container.format.name in MPEG_FORMATS:
            _meet_late_streams(container, len(max(parts, key=len)))
        streams = _in_order(container)
        if not streams:
            raise InputError(gettext("The file has no audio track."))
        if len(streams) > MAX_TRACKS:
            raise InputError(
                gettext("The file has {count} audio tracks; the limit is {limit}.").format(
                    count=len(streams), limit=MAX_TRACKS
                )
            )
        estimated = max(0, container.duration or 0) / av.time_base
        if container.format.name == "matroska,webm":  # it states its end, not its length
            estimated = max(0, estimated - clock_origin(container))
        if container.format.name in MPEG_FORMATS and estimated > MAX_SECONDS:
            estimated = 0  # its clock jumps
        refuse_too_long(estimated)
        declared = _declared_duration(container, estimated, path) if len(parts) == 1 else None
        tracks = tuple(
            _track(index, position, container, declared) for index, position in enumerate(streams)
        )
        if not any(track.codec for track in tracks):
            raise InputError(gettext("The audio is in a format that MediaGender cannot decode."))
        tags = tags_of(container.metadata)
        year = re.search(r"\b(18|19|20)\d\d", tags.get("date_released") or tags.get("date", ""))
        pictures = [
            stream.cctx.codec.canonical_name
            for stream in container.streams.video
            if stream.cctx and not stream.disposition & Disposition.attached_pic
        ]
        return MediaInfo(
            container=container.format.name.split(",")[0],
            declared_duration=declared,
            estimated_duration=estimated,
            streams=tracks,
            parts=parts,
            video_codec=pictures[0] if pictures else "",
            title=tags.get("title", ""),
            year=int(year[0]) if year else None,
        )


def clock_origin(container: InputContainer) -> float:
    """The timestamp that a player shows as 0:00."""
    return (container.start_time or 0) / av.time_base


def _meet_late_streams(container: InputContainer, size: int) -> None:
    """A stream that starts late shows its loudspeakers only once some of it is decoded."""
    audio = container.streams.audio
    unknown = {s.index for s in audio if s.cctx and not s.cctx.layout.nb_channels}
    if not unknown:
        return
    with suppress(av.FFmpegError):
        container.seek(size // 2, unsupported_byte_offset=True)
    for packet in islice(packets_of(container, [s.index for s in audio]), 200 * len(audio)):
        if packet.stream_index in unknown and packet.size:
            with suppress(av.FFmpegError):
                packet.decode()


def _in_order(container: InputContainer) -> list[int]:
    """Positions among the audio streams. FFmpeg lists a disc's as it meets their first packets."""
    ids = [stream.id for stream in container.streams.audio]
    positions = list(range(len(ids)))
    if container.format.name == "mpeg":
        # A DVD's id is a base for its codec plus the number that the player shows.
        positions.sort(key=lambda at: (ids[at] & (0x1F if ids[at] >= 0x1C0 else 7), ids[at]))
    elif container.format.name == "mpegts" and all(id_ in _BLU_RAY_IDS for id_ in ids):
        positions.sort(key=ids.__getitem__)
    return positions


def _declared_duration(container: InputContainer, estimated: float, path: Path) -> float | None:
    name = container.format.name
    # An MP3 starts after 0 only when it has the encoder's header, which counts its frames.
    counted_mp3 = name == "mp3" and bool(container.start_time)
    if not estimated or (name in _GUESSED_LENGTH and not counted_mp3):
        return None
    if name in ("wav", "avi"):
        # FFmpeg shrinks the length of a cut RIFF file to what is left. The header still knows.
        with path.open("rb") as file:
            stated_bytes = int.from_bytes(file.read(8)[4:], "little")
        if stated_bytes < 0x7FFF_0000:  # larger values are placeholders of streamed files
            return estimated * max(1, stated_bytes / path.stat().st_size)
    return estimated


def _track(index: int, position: int, container: InputContainer, duration: float | None) -> Track:
    stream = container.streams.audio[position]
    tags = tags_of(stream.metadata)
    flags = [str(flag.name) for flag in Disposition if stream.disposition & flag]
    code = tags.get("language", "").split(",")[0].lower()
    if code in _FLAGS_OF_CODES:
        flags.append(_FLAGS_OF_CODES[code])
    handler = tags.get("handler_name", "")
    decoder = stream.cctx
    return Track(
        index=index,
        codec=decoder.codec.canonical_name if decoder else "",
        sample_rate=decoder.sample_rate if decoder else 0,
        speakers=speakers_of(decoder.layout) if decoder else (),
        language="" if code in _FLAGS_OF_CODES else language_of(code),
        # MP4 has no title field, so tools put it in one of the other two.
        title=tags.get("title")
        or tags.get("name")
        or ("" if _MUXER_NAMES.search(handler) else handler),
        flags=tuple(dict.fromkeys(flags)),
        declared_end=duration and _declared_end(stream, tags, clock_origin(container), duration),
        sources=(Source(position),),
    )


def _declared_end(
    stream: AudioStream, tags: dict[str, str], origin: float, file_duration: float
) -> float | None:
    if (
        stream.container.format.name in _COUNTED_LENGTH
        and stream.cctx
        and stream.cctx.codec.lossless
    ):
        return file_duration
    if tagged := re.fullmatch(r"(\d+):(\d+):(\d+\.?\d*)", tags.get("duration", "")):
        return int(tagged[1]) * 3600 + int(tagged[2]) * 60 + float(tagged[3]) - origin
    if stream.container.format.name.startswith("mov") and stream.duration and stream.time_base:
        return float(((stream.start_time or 0) + stream.duration) * stream.time_base) - origin
    return None


def language_of(tag: str) -> str:
    if not langcodes.tag_is_valid(tag):
        return ""
    standard = langcodes.standardize_tag(tag)
    return "" if standard == "und" else standard


def tags_of(metadata: dict[str, str]) -> dict[str, str]:
    return {key.lower(): _as_text(value).strip() for key, value in metadata.items()}


def _as_text(tag: str) -> str:
    """PyAV keeps bytes that are not UTF-8 as lone surrogates, which no database takes."""
    if not re.search("[\udc80-\udcff]", tag):
        return tag
    import chardet  # slow to load, and seldom needed

    data = tag.encode(errors="surrogateescape")
    era = chardet.EncodingEra.MODERN_WEB
    encoding = chardet.detect(data, encoding_era=era, prefer_superset=True)["encoding"]
    return data.decode(encoding, "replace").replace("\0", "") if encoding else ""  # or is binary
