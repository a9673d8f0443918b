"""A channel is what the model hears from a track: its mono mix or its centre."""

from dataclasses import dataclass
from enum import StrEnum


class Mix(StrEnum):
    MONO = "mono"
    CENTRE = "centre"


@dataclass(frozen=True, order=True)
class Channel:
    track: int
    mix: Mix

    def __str__(self) -> str:
        return f"track {self.track} {self.mix}"
