"""A channel is what the model hears from a track: its mono mix or its centre."""

from dataclasses import dataclass
from enum import StrEnum

from ml.translation import gettext


class Mix(StrEnum):
    MONO = "mono"
    CENTRE = "centre"

    @property
    def description(self) -> str:
        return gettext("mono mix") if self is Mix.MONO else gettext("centre")


@dataclass(frozen=True, order=True)
class Channel:
    track: int
    mix: Mix

    def __str__(self) -> str:
        return f"track {self.track} {self.mix}"
