"""Fuses the heard tracks of one film into its result. Needs no audio."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from ml.arrays import Mask, moving_sum
from ml.channels import Channel, Mix
from ml.clock import FRAME_RATE, to_frames
from ml.fusion.anchored import in_doubt
from ml.fusion.combiner import Combiner
from ml.fusion.losses import describe_losses, is_cut_short
from ml.fusion.needs import CONTEXT
from ml.fusion.placement import Placed, place
from ml.fusion.roles import Role, ranked, says_dub, tagged_role
from ml.fusion.settings import FusionSettings
from ml.segments import GENDERS, Segment
from ml.speech.detection import TrackFrames
from ml.speech.frames import Frames
from ml.speech.segmenter import Segmenter
from ml.timeline import CODES, label_codes, pieces, spans_of
from ml.totals import Totals
from ml.translation import gettext

# A later stage's say on the fused segments, given the original's number and the fused frames.
Refinement = Callable[[list[Segment], int, Frames | None], list[Segment]]

NOTABLE = 0.02  # between the shares that two readings of a file give


@dataclass(frozen=True)
class ChannelReport:
    channel: Channel
    used: bool
    reason: str
    offset: float  # s by which it ran late; `segments` are corrected for it
    segments: list[Segment]
    totals: Totals | None  # None where only parts of the channel were heard
    agreement: float | None  # with the fused timeline, over the time in which either has speech
    warnings: list[str]
    is_alternative: bool  # another way to read the file, which was not taken

    @property
    def speech_seconds(self) -> float | None:
        return self.totals.female_seconds + self.totals.male_seconds if self.totals else None


@dataclass(frozen=True)
class Fusion:
    duration: float
    original: int
    original_is_dub: bool  # by its own tags: the file has no true original
    segments: list[Segment]
    totals: Totals
    original_totals: Totals  # from the original's mono mix alone
    channels: list[ChannelReport]
    warnings: list[str]
    cut_short: bool
    rivals: list[int]  # tracks that may be the film instead, and have another share


def fuse(
    heard: Sequence[TrackFrames],
    declared_duration: float | None,
    segmenter: Segmenter,
    settings: FusionSettings = FusionSettings(),
    refine: Refinement = lambda segments, track, frames: segments,
) -> Fusion:
    duration = round(max(track.coverage.end for track in heard), 3)
    placed = place(heard, settings)
    original = placed[0]
    combiner = Combiner(placed, segmenter)
    timelines, used = combiner.timelines, combiner.channels(settings.method)
    frames = combiner.combined_frames(settings.method)
    mono = Channel(original.heard.track.index, Mix.MONO)
    combined = combiner.combine(settings)
    segments = refine(combined, mono.track, frames)
    alone = (
        segments if used == [mono] else refine(timelines[mono], mono.track, combiner.frames[mono])
    )

    def totals(timeline: list[Segment]) -> Totals:
        return Totals.of(timeline, duration, settings.excluded_spans)

    # A sampled track was also heard wherever the original is in doubt, which is no fair sample.
    is_sampled = any(track.is_sampled for track in heard)
    doubts = in_doubt(original.opinion, segmenter) if is_sampled else np.zeros(0, bool)
    settled = moving_sum(doubts, to_frames(2 * CONTEXT)) == 0
    reports = [
        ChannelReport(
            channel=(channel := Channel(track.heard.track.index, mix)),
            used=channel in used,
            reason=_reason(track, mix, channel in used),
            offset=track.late / FRAME_RATE,
            segments=timelines[channel],
            totals=None if track.heard.is_sampled else totals(timelines[channel]),
            agreement=_agreement(
                combined,
                timelines[channel],
                track.opinion.heard & settled if track.heard.is_sampled else None,
            ),
            warnings=describe_losses(track.heard, declared_duration) if mix is Mix.MONO else [],
            is_alternative=track.heard.track.is_alternative and not track.role.votes,
        )
        for track in placed
        for mix in track.frames
    ]
    unrefined = totals(combined).female_share  # like the rivals' shares
    shares = {
        index: totals(timelines[Channel(index, Mix.MONO)]).female_share
        for index in (track.heard.track.index for track in placed if track.is_rival)
    }
    rivals = {
        index: share
        for index, share in shares.items()
        if share is not None and abs(share - (unrefined or 0)) > NOTABLE
    }
    return Fusion(
        duration=duration,
        original=original.heard.track.index,
        original_is_dub=says_dub(original.heard.track),
        segments=segments,
        totals=totals(segments),
        original_totals=totals(alone),
        channels=sorted(reports, key=lambda report: report.channel.track),
        warnings=_warnings(placed, reports, settings) + _doubts(rivals),
        rivals=list(rivals),
        cut_short=is_cut_short(original.heard, declared_duration),
    )


def _reason(track: Placed, mix: Mix, used: bool) -> str:
    if mix not in track.usable:
        silent = track.frames[mix].is_silent().all()
        return (
            gettext("This centre is silent.")
            if silent
            else gettext("This centre does not carry the dialogue.")
        )
    if track.role.votes and not used:
        return gettext("The chosen combination leaves this channel out.")
    return track.role.value


def _agreement(fused: list[Segment], own: list[Segment], within: Mask | None) -> float | None:
    middles, lengths = pieces(spans_of([*fused, *own]))
    ours, theirs = label_codes(fused, middles), label_codes(own, middles)
    either = np.isin([ours, theirs], [CODES[gender] for gender in GENDERS]).any(axis=0)
    if within is not None:
        either &= within[(middles * FRAME_RATE).astype(int)]
    return (
        float(np.average((ours == theirs)[either], weights=lengths[either]))
        if either.any()
        else None
    )


def _doubts(rivals: dict[int, float]) -> list[str]:
    if not rivals:
        return []
    shares = " ".join(
        gettext("Track {index} gives {share:.1%}.").format(index=index, share=share)
        for index, share in rivals.items()
    )
    return [
        gettext(
            "The file can be read in more than one way. {shares} Listen to the tracks, and "
            "choose the one that is the film."
        ).format(shares=shares)
    ]


def _warnings(
    placed: list[Placed], reports: list[ChannelReport], settings: FusionSettings
) -> list[str]:
    """The original's losses as they are, and those of other voting tracks under their number."""
    original = placed[0].heard.track
    voting = {report.channel.track for report in reports if report.used}
    warnings = [
        warning
        if report.channel.track == original.index
        else gettext("Track {track}: {warning}").format(track=report.channel.track, warning=warning)
        for report in reports
        if report.channel.track in voting
        for warning in report.warnings
    ]
    flagged = ranked([track.heard.track for track in placed])[0].index
    if settings.original is None and flagged not in (original.index, *settings.exclude):
        is_narrated = any(
            t.role is Role.NARRATED and t.heard.track.index == flagged for t in placed
        )
        warnings.append(
            gettext(
                "Track {original} is taken as the original, because track {flagged} has a "
                "narrator added."
            ).format(original=original.index, flagged=flagged)
            if is_narrated
            else gettext(
                "Track {original} is taken as the original, because track {flagged} does not "
                "seem to hold the film's dialogue."
            ).format(original=original.index, flagged=flagged)
        )
    if (role := tagged_role(original)) and not original.is_alternative:
        warnings.append(
            gettext("The figures come from track {index}. {role}").format(
                index=original.index, role=role
            )
        )
    return warnings
