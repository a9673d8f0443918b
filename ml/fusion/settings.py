"""What a user can choose about fusion."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any

from ml.channels import Mix
from ml.fusion.rover import DEFAULT_ALPHA
from ml.media.layouts import Layout
from ml.records import from_mapping
from ml.timeline import Span
from ml.translation import gettext


class Method(StrEnum):
    """The default, and the combinations that Kumar et al. put through plain ROVER."""

    ANCHORED = "anchored"
    ORIGINAL_MONO = "original-mono"
    ORIGINAL_CENTRE = "original-centre"
    ORIGINAL_BOTH = "original-both"
    ALL_MONO = "all-mono"
    ALL_CENTRES = "all-centres"
    EVERYTHING = "everything"

    @property
    def description(self) -> str:
        return {
            Method.ANCHORED: gettext(
                "Recommended: the original's timing, checked against the rest"
            ),
            Method.ORIGINAL_MONO: gettext("The original's mono mix"),
            Method.ORIGINAL_CENTRE: gettext("The original's centre"),
            Method.ORIGINAL_BOTH: gettext("Plain ROVER: the original's mono mix and centre"),
            Method.ALL_MONO: gettext("Plain ROVER: every language's mono mix"),
            Method.ALL_CENTRES: gettext("Plain ROVER: every language's centre"),
            Method.EVERYTHING: gettext("Plain ROVER: everything"),
        }[self]

    @property
    def uses_dubs(self) -> bool:
        return not self.startswith("original")

    def mixes(self, available: Sequence[Mix]) -> list[Mix]:
        """A track with no centre gives its mono mix instead."""
        if self in (Method.ORIGINAL_MONO, Method.ALL_MONO):
            return [Mix.MONO]
        if self in (Method.ORIGINAL_CENTRE, Method.ALL_CENTRES):
            return [Mix.CENTRE if Mix.CENTRE in available else Mix.MONO]
        return list(available)


@dataclass(frozen=True)
class FusionSettings:
    method: Method = Method.ANCHORED
    alpha: float = DEFAULT_ALPHA
    silence_confidence: float = 0.0
    original: int | None = None  # None: worked out from the file
    include: Sequence[int] = ()  # tracks that vote whatever they seem to be
    exclude: Sequence[int] = ()
    excluded_spans: Sequence[Span] = ()
    layout: Layout = Layout.AUTOMATIC
    every_channel: bool = False  # hear all tracks whole, for their own figures and scores

    @property
    def needs_every_channel(self) -> bool:
        return self.every_channel or (self.method.uses_dubs and self.method is not Method.ANCHORED)

    @classmethod
    def from_dict(cls, stored: Mapping[str, Any]) -> FusionSettings:
        settings = from_mapping(cls, stored)
        spans = tuple((start, end) for start, end in settings.excluded_spans)
        return replace(
            settings,
            method=Method(settings.method),
            layout=Layout(settings.layout),
            excluded_spans=spans,
        )
