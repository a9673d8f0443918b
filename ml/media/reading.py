"""Works out which tracks a file holds, from its metadata and its sound.

A master may keep each loudspeaker in a stream of its own, and a broadcast may keep two languages
in one stream. Everything after this step sees only tracks.
"""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ml.errors import InputError
from ml.media.comparison import Signal, SpeechFinder
from ml.media.crosstalk import with_leaks
from ml.media.excerpts import read_excerpts
from ml.media.grouping import FILM_ORDER, Group, Grouper
from ml.media.layouts import Layout
from ml.media.probe import MediaInfo
from ml.media.tracks import Track, layout_name
from ml.translation import gettext, ngettext

EXCERPTS = 24
EXCERPT_SECONDS = 4
MAX_SIGNALS = 64  # that are compared; their excerpts take 400 MB

_SPEAKER_WORDS = re.compile(
    r"\b([lr][st]?|[fsb][lrc]|c|lfe|left|right|cent(re|er)|front|rear|back|side|surround|sub)\b"
    r"|[\W\d]"
)


@dataclass(frozen=True)
class Reading:
    info: MediaInfo
    tracks: tuple[Track, ...]  # those that can be decoded; any alternatives come last
    description: str  # in sentences for the user

    def only(self, track: int | Track | None) -> Reading:
        """A track from another reading of the same file will do, and None keeps all."""
        if isinstance(track, Track):
            return Reading(self.info, (track,), "")
        if tracks := tuple(own for own in self.tracks if track in (None, own.index)):
            return replace(self, tracks=tracks)
        readable = ", ".join(str(own.index) for own in self.tracks)
        raise InputError(
            gettext("There is no readable audio track {track}. The file has: {readable}.").format(
                track=track, readable=readable
            )
        )


def read_tracks(
    path: Path, info: MediaInfo, find_speech: SpeechFinder, layout: Layout = Layout.AUTOMATIC
) -> Reading:
    if layout is Layout.STORED:
        tracks = list(info.streams)
    elif layout is Layout.AUTOMATIC:
        tracks = _by_sound(path, info, find_speech)
    else:
        streams = [stream for stream in info.streams if stream.codec]
        count = sum(len(stream.speakers) for stream in streams)
        tracks = [_track(streams, Group.of(own.start, len(own))) for own in layout.tracks(count)]
    tracks = _with_crosstalk(path, info, tracks)
    tracks.sort(key=lambda track: track.is_alternative)
    tracks = [replace(track, index=index) for index, track in enumerate(tracks)]
    return Reading(info, tuple(t for t in tracks if t.channels), _describe(info.streams, tracks))


def _by_sound(path: Path, info: MediaInfo, find_speech: SpeechFinder) -> list[Track]:
    rows = _rows(info)
    sources = [source for row in rows if _is_open(row) for s in row for source in s.signals]
    if not 0 < len(sources) <= MAX_SIGNALS:
        return list(info.streams)
    excerpts = iter(read_excerpts(path, info, sources, EXCERPTS, EXCERPT_SECONDS))
    tracks = []
    for row in rows:
        if not _is_open(row):
            tracks += row
            continue
        signals: list[Signal] = []
        stored = []
        for stream in row:
            stored.append(Group(len(signals), stream.speakers))
            signals += [Signal(next(excerpts), find_speech) for _ in stream.speakers]
        tracks += [_track(row, group) for group in Grouper(signals, stored).groups()]
    return tracks


def _with_crosstalk(path: Path, info: MediaInfo, tracks: list[Track]) -> list[Track]:
    """Only where programmes may have lain side by side, which coded mixes have not."""
    exposed = [
        track
        for track in tracks
        if track.codec and not (track.is_whole_stream and _is_coded(track) and track.speakers[1:])
    ]
    sources = sorted({source for track in exposed for source in track.signals})
    if len(exposed) < 2 or not 0 < len(sources) <= MAX_SIGNALS:
        return tracks
    excerpts = read_excerpts(path, info, sources, EXCERPTS, EXCERPT_SECONDS)
    return with_leaks(tracks, sources, excerpts) if excerpts.size else tracks


def _is_coded(stream: Track) -> bool:
    return not stream.codec.startswith(("pcm", "flac", "alac", "s302m"))


def _rows(info: MediaInfo) -> list[list[Track]]:
    """Runs of streams that may be parts of one programme. Any other stream is a row by itself."""
    is_editors_file = info.container in ("mov", "mxf") or len(info.streams) >= 5

    def may_be_part(stream: Track) -> bool:
        is_plain = stream.codec.startswith("pcm") or stream.codec == "s302m"
        size = len(stream.speakers)
        return (size == 1 and (is_plain or is_editors_file)) or (size == 2 and is_plain)

    def kind(stream: Track) -> object:
        flags = set(stream.flags) - {"default"}
        return stream.codec, stream.sample_rate, flags, len(stream.speakers)

    def name(stream: Track) -> str:
        return _SPEAKER_WORDS.sub("", stream.title.casefold().replace("_", " "))

    rows: list[list[Track]] = []
    for stream in info.streams:
        first = rows[-1][0] if rows else None
        if (
            first
            and may_be_part(stream)
            and kind(stream) == kind(first)
            and stream.language in ("", first.language)
            and name(stream) in ("", name(first))
        ):
            rows[-1].append(stream)
        else:
            rows.append([stream])
    return rows


def _is_open(row: Sequence[Track]) -> bool:
    """Whether the sound has a say. Nobody packs other programmes into coded surround sound."""
    first = row[0]
    is_coded_surround = _is_coded(first) and "LFE" in first.speakers
    return len(row) > 1 or (len(first.speakers) > 1 and not is_coded_surround)


def _track(streams: Sequence[Track], group: Group) -> Track:
    signals = [(stream, source) for stream in streams for source in stream.signals]
    first, _ = signals[group.start]
    sources = tuple(signals[at][1] for at in group.members)
    if sources == first.signals and group.speakers not in (FILM_ORDER, FILM_ORDER[:5]):
        return replace(first, is_alternative=group.is_alternative)
    titles = {signals[at][0].title for at in group.members}
    is_later_part = group.start and signals[group.start - 1][0] is first
    return replace(
        first,
        speakers=group.speakers,
        sources=sources,
        title=first.title if len(titles) == 1 else "",
        language="" if is_later_part else first.language,  # a stream's tag is for its first
        is_alternative=group.is_alternative,
    )


def _describe(streams: Sequence[Track], tracks: Sequence[Track]) -> str:
    tracks = [track for track in tracks if not track.is_alternative]
    used = {source.stream for track in tracks for source in track.sources}
    kinds = Counter(layout_name(track.speakers) or gettext("unreadable") for track in tracks)
    made = ", ".join(
        ngettext("one track ({kind})", "{count} tracks ({kind})", count).format(
            count=count, kind=kind
        )
        for kind, count in kinds.items()
    )
    text = ngettext(
        "The file's sound was read as {made}.",
        "The file's {count} streams were read as {made}.",
        len(used),
    ).format(made=made, count=len(used))
    if spare := len(streams) - len(used):
        text += " " + ngettext(
            "{count} silent stream was left out.", "{count} silent streams were left out.", spare
        ).format(count=spare)
    return text
