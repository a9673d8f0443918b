"""The ways in which a person can tell us to read a file."""

from collections.abc import Iterator
from enum import StrEnum
from itertools import chain, repeat

from ml.translation import gettext


class Layout(StrEnum):
    """All but the first two fill tracks from the channels in order."""

    AUTOMATIC = "automatic"
    STORED = "stored"
    MONO = "mono"
    STEREO = "stereo"
    SURROUND = "5.1"
    STEREO_SURROUND = "stereo+5.1"
    SURROUND_STEREO = "5.1+stereo"

    @property
    def description(self) -> str:
        return {
            Layout.AUTOMATIC: gettext("Work it out from the file"),
            Layout.STORED: gettext("Each stream is one track"),
            Layout.MONO: gettext("Each channel is a track of its own"),
            Layout.STEREO: gettext("Each pair of channels is a stereo track"),
            Layout.SURROUND: gettext("Each six channels are a 5.1 track"),
            Layout.STEREO_SURROUND: gettext("A stereo track, and then 5.1 tracks"),
            Layout.SURROUND_STEREO: gettext("A 5.1 track, and then stereo tracks"),
        }[self]

    def tracks(self, count: int) -> Iterator[range]:
        """Which of `count` channels each track gets."""
        first, then = {
            Layout.MONO: (1, 1),
            Layout.STEREO: (2, 2),
            Layout.SURROUND: (6, 6),
            Layout.STEREO_SURROUND: (2, 6),
            Layout.SURROUND_STEREO: (6, 2),
        }[self]
        at, sizes = 0, chain([first], repeat(then))
        while at < count:
            wanted = next(sizes)
            size = next(size for size in (wanted, 5, 2, 1) if size <= min(wanted, count - at))
            yield range(at, at + size)
            at += size
