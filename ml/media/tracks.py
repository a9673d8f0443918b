"""A track is one programme's sound, however the file spreads it over streams."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from ml.channels import Channel, Mix
from ml.media.mixing import has_centre
from ml.records import from_mapping
from ml.translation import gettext


class Source(NamedTuple):
    stream: int  # its position among the audio streams, as FFmpeg lists them
    signal: int | None = None  # None: all of them, even if their number changes midway


class Leak(NamedTuple):
    """Crosstalk from another track's signal."""

    origin: Source
    into: Source
    shares: tuple[float, ...]  # of the origin's power, in bands of equal width


@dataclass(frozen=True)
class Track:
    index: int  # from 0
    codec: str = ""  # empty when there is no decoder for it
    sample_rate: int = 0
    speakers: tuple[str, ...] = ()
    language: str = ""  # BCP 47
    title: str = ""
    flags: tuple[str, ...] = ()  # FFmpeg's dispositions: default, original, comment...
    declared_end: float | None = None
    sources: tuple[Source, ...] = (Source(0),)  # one whole stream, or a signal for each speaker
    is_alternative: bool = False  # another way to read sound that other tracks hold too
    leaks: tuple[Leak, ...] = field(default=(), compare=False)  # measured anew by each reading

    @classmethod
    def from_dict(cls, stored: Mapping[str, Any]) -> Track:
        track = from_mapping(cls, stored)
        sources = tuple(Source(*source) for source in track.sources)
        return replace(
            track, speakers=tuple(track.speakers), flags=tuple(track.flags), sources=sources
        )

    def to_dict(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "leaks"}

    @property
    def channels(self) -> list[Channel]:
        if not self.codec:
            return []
        mixes = list(Mix) if has_centre(self.speakers) else [Mix.MONO]
        return [Channel(self.index, mix) for mix in mixes]

    @property
    def is_whole_stream(self) -> bool:
        return self.sources[0].signal is None

    @property
    def layout(self) -> str:
        """With its place, if it is only a part of its stream: "stereo, channels 3 to 4"."""
        name = layout_name(self.speakers)
        first, last = self.sources[0], self.sources[-1]
        if first.signal is None or last.signal is None or first.stream != last.stream:
            return name
        if first == last:
            return gettext("{name}, channel {number}").format(name=name, number=first.signal + 1)
        return gettext("{name}, channels {first} to {last}").format(
            name=name, first=first.signal + 1, last=last.signal + 1
        )

    @property
    def signals(self) -> tuple[Source, ...]:
        """The source of each speaker."""
        if not self.is_whole_stream:
            return self.sources
        return tuple(Source(self.sources[0].stream, n) for n in range(len(self.speakers)))

    @property
    def inputs(self) -> tuple[Source, ...]:
        """All that must be decoded to hear it: its own signals, and then those that leak in."""
        return tuple(dict.fromkeys([*self.signals, *(leak.origin for leak in self.leaks)]))

    def overlaps(self, other: Track) -> bool:
        return not set(self.signals).isdisjoint(other.signals)


FIRST_STREAM = Track(0)  # of a plain file


def layout_name(speakers: tuple[str, ...] | list[str]) -> str:
    count = len(speakers)
    if "LFE" in speakers:
        return f"{count - 1}.1"
    names = {0: "", 1: gettext("mono"), 2: gettext("stereo"), 5: "5.0"}
    return names.get(count, gettext("{count}-channel").format(count=count))
