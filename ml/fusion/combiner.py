"""The timelines that a film's placed tracks give, alone and by each method."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from ml.channels import Channel
from ml.fusion.anchored import anchored, with_dubs
from ml.fusion.placement import Placed
from ml.fusion.rover import rover
from ml.fusion.settings import FusionSettings, Method
from ml.segments import GENDERS, Label, Segment
from ml.speech.frames import Frames
from ml.speech.segmenter import Segmenter
from ml.timeline import one_at_a_time, spans_of, without


class Combiner:
    def __init__(self, placed: Sequence[Placed], segmenter: Segmenter) -> None:
        """The original comes first."""
        self._voters = [track for track in placed if track.role.votes]
        self._segmenter = segmenter
        self.frames = {
            Channel(track.heard.track.index, mix): frames
            for track in placed
            for mix, frames in track.frames.items()
        }

    @cached_property
    def timelines(self) -> dict[Channel, list[Segment]]:
        """A caller that has them stored may set them."""
        return {channel: self._segmenter.segments(f) for channel, f in self.frames.items()}

    def channels(self, method: Method) -> list[Channel]:
        voters = self._voters if method.uses_dubs else self._voters[:1]
        return [Channel(t.heard.track.index, mix) for t in voters for mix in method.mixes(t.usable)]

    def can_combine(self, method: Method) -> bool:
        """Plain ROVER needs its channels whole."""
        channels = self.channels(method)
        return method is Method.ANCHORED or all(self.frames[c].heard.all() for c in channels)

    def combine(self, settings: FusionSettings) -> list[Segment]:
        timelines = [self.timelines[channel] for channel in self.channels(settings.method)]
        if len(timelines) == 1:
            return timelines[0]
        if settings.method is Method.ANCHORED:
            original, *dubs = self._opinions()
            return anchored(original, dubs, self._segmenter, settings.alpha)
        spoken = [[s for s in timeline if s.label in GENDERS] for timeline in timelines]
        speech = one_at_a_time(self._rover(spoken, settings))
        sung = [segment for segment in timelines[0] if segment.label is Label.SINGING]
        return sorted(speech + without(sung, spans_of(speech)))

    def combined_frames(self, method: Method) -> Frames | None:
        """Plain ROVER votes on segments, and has no frames."""
        first, *others = self.channels(method)
        if not others:
            return self.frames[first]
        if method is not Method.ANCHORED:
            return None
        original, *dubs = self._opinions()
        return with_dubs(original, dubs, self._segmenter)

    def _rover(self, spoken: list[list[Segment]], settings: FusionSettings) -> list[Segment]:
        if not self._segmenter.equation_2:
            return rover(spoken, settings.alpha, settings.silence_confidence)
        votes = [[replace(s, confidence=2 * s.confidence - 1) for s in own] for own in spoken]
        winners = rover(votes, settings.alpha, settings.silence_confidence)
        return [replace(s, confidence=(s.confidence + 1) / 2) for s in winners]

    def _opinions(self) -> list[Frames]:
        return [track.opinion for track in self._voters]
