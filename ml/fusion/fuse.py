"""Fuses the heard tracks of one film into its result. Needs no audio."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ml.channels import Channel, Mix
from ml.clock import FRAME_RATE
from ml.fusion.combiner import Combiner
from ml.fusion.losses import describe_losses, is_cut_short
from ml.fusion.placement import Placed, place
from ml.fusion.roles import ranked, says_dub, tagged_role
from ml.fusion.settings import FusionSettings
from ml.segments import GENDERS, Segment
from ml.speech.detection import TrackFrames
from ml.speech.segmenter import Segmenter
from ml.timeline import CODES, label_codes, pieces, spans_of
from ml.totals import Totals


@dataclass(frozen=True)
class ChannelReport:
    channel: Channel
    used: bool
    reason: str
    offset: float  # s by which it ran late; `segments` are corrected for it
    segments: list[Segment]
    totals: Totals
    agreement: float | None  # with the fused timeline, over the time in which either has speech
    warnings: list[str]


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


def fuse(
    heard: Sequence[TrackFrames],
    declared_duration: float | None,
    segmenter: Segmenter,
    settings: FusionSettings = FusionSettings(),
) -> Fusion:
    duration = round(max(track.coverage.end for track in heard), 3)
    placed = place(heard, settings)
    original = placed[0]
    combiner = Combiner(placed, segmenter)
    timelines, used = combiner.timelines, combiner.channels(settings.method)
    segments = combiner.combine(settings)

    def totals(timeline: list[Segment]) -> Totals:
        return Totals.of(timeline, duration, settings.excluded_spans)

    reports = [
        ChannelReport(
            channel=(channel := Channel(track.heard.track.index, mix)),
            used=channel in used,
            reason=_reason(track, mix, channel in used),
            offset=track.late / FRAME_RATE,
            segments=timelines[channel],
            totals=totals(timelines[channel]),
            agreement=_agreement(segments, timelines[channel]),
            warnings=describe_losses(track.heard, declared_duration) if mix is Mix.MONO else [],
        )
        for track in placed
        for mix in track.frames
    ]
    return Fusion(
        duration=duration,
        original=original.heard.track.index,
        original_is_dub=says_dub(original.heard.track),
        segments=segments,
        totals=totals(segments),
        original_totals=reports[0].totals,
        channels=sorted(reports, key=lambda report: report.channel.track),
        warnings=_warnings(placed, reports, settings),
        cut_short=is_cut_short(original.heard, declared_duration),
    )


def _reason(track: Placed, mix: Mix, used: bool) -> str:
    if mix not in track.usable:
        silent = track.frames[mix].is_silent().all()
        return "This centre is silent." if silent else "This centre does not carry the dialogue."
    if track.role.votes and not used:
        return "The chosen combination leaves this channel out."
    return f"This track is {track.role}."


def _agreement(fused: list[Segment], own: list[Segment]) -> float | None:
    middles, lengths = pieces(spans_of([*fused, *own]))
    ours, theirs = label_codes(fused, middles), label_codes(own, middles)
    either = np.isin([ours, theirs], [CODES[gender] for gender in GENDERS]).any(axis=0)
    return (
        float(np.average((ours == theirs)[either], weights=lengths[either]))
        if either.any()
        else None
    )


def _warnings(
    placed: list[Placed], reports: list[ChannelReport], settings: FusionSettings
) -> list[str]:
    """The original's losses as they are, and those of other voting tracks under their number."""
    original = placed[0].heard.track
    voting = {report.channel.track for report in reports if report.used}
    warnings = [
        warning
        if report.channel.track == original.index
        else f"Track {report.channel.track}: {warning}"
        for report in reports
        if report.channel.track in voting
        for warning in report.warnings
    ]
    flagged = ranked([track.heard.track for track in placed])[0].index
    if settings.original is None and flagged not in (original.index, *settings.exclude):
        warnings.append(
            f"Track {original.index} is taken as the original, because track {flagged} does not "
            "seem to hold the film's dialogue."
        )
    if role := tagged_role(original):
        warnings.append(f"The figures come from track {original.index}, which is {role}.")
    return warnings
