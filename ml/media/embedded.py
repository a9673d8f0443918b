"""Subtitle tracks inside a film, gathered during the one pass that decodes its audio."""

from dataclasses import dataclass, field
from typing import Any

import av
from av.container import InputContainer

from ml.cues import MAX_CUES, Cue
from ml.media.probe import clock_origin, language_of, tags_of
from ml.translation import gettext


@dataclass
class SubtitleTrack:
    name: str
    language: str
    is_pictures: bool  # as on DVD and Blu-ray: there is no text to read
    cues: list[Cue] = field(default_factory=list)


class EmbeddedSubtitles:
    def __init__(self) -> None:
        self.tracks: dict[int, SubtitleTrack] = {}  # by stream index
        self._origin = 0.0

    def open(self, container: InputContainer) -> list[int]:
        """Lists the tracks, and returns the streams whose packets `add` wants."""
        self._origin = clock_origin(container)
        for number, stream in enumerate(container.streams.subtitles):
            tags = tags_of(stream.metadata)
            name = tags.get("title", "")[:255] or gettext("Subtitle track {number}").format(
                number=number
            )
            is_text = stream.cctx and stream.cctx.codec.text_sub
            language = language_of(tags.get("language", ""))
            self.tracks[stream.index] = SubtitleTrack(name, language, not is_text)
        return [index for index, track in self.tracks.items() if not track.is_pictures]

    def add(self, packet: Any) -> None:
        cues = self.tracks[packet.stream.index].cues
        if packet.pts is None or not packet.duration or len(cues) >= MAX_CUES:
            return
        try:
            events = [part.ass.decode(errors="replace").split(",", 8) for part in packet.decode()]
        except av.FFmpegError:
            return  # one damaged cue is no reason to fail the analysis
        start = float(packet.pts * packet.time_base) - self._origin
        end = start + float(packet.duration * packet.time_base)
        text = "\n".join(fields[-1] for fields in events).replace("\0", "")
        actor = next((fields[3] for fields in events if len(fields) > 8), "").replace("\0", "")
        if (cue := Cue.from_markup(round(start, 3), round(end, 3), text, actor)).text:
            cues.append(cue)
