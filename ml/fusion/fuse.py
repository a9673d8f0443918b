"""Fuses the heard tracks of one film into its result. Needs no audio."""

from collections.abc import Sequence
from dataclasses import dataclass

from ml.channels import Channel, Mix
from ml.clock import FRAME_RATE
from ml.fusion.anchored import anchored, pooled
from ml.fusion.likeness import Likeness
from ml.fusion.losses import describe_losses, lost_ending
from ml.fusion.roles import Role, aligned, find_original, judge, ranked, tagged_role
from ml.fusion.rover import rover
from ml.fusion.settings import FusionSettings, Method
from ml.scoring.confusion import Confusion, ratio
from ml.segments import GENDERS, Label, Segment
from ml.timeline import one_at_a_time, without
from ml.totals import Totals
from ml.voice.frames import Frames
from ml.voice.hearing import HeardTrack
from ml.voice.segmenter import Segmenter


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
    segments: list[Segment]
    totals: Totals
    original_totals: Totals  # from the original's mono mix alone
    channels: list[ChannelReport]
    warnings: list[str]
    cut_short: bool


@dataclass(frozen=True)
class _Placed:
    """A track with its role, moved onto the original's clock."""

    heard: HeardTrack
    role: Role
    late: int  # frames
    frames: dict[Mix, Frames]
    usable: list[Mix]


def fuse(
    heard: Sequence[HeardTrack],
    declared_duration: float | None,
    segmenter: Segmenter,
    settings: FusionSettings = FusionSettings(),
) -> Fusion:
    duration = round(max(track.coverage.end for track in heard), 3)
    placed = _place(heard, settings)
    original = placed[0]
    timelines = {
        Channel(track.heard.track.index, mix): segmenter.segments(frames)
        for track in placed
        for mix, frames in track.frames.items()
    }
    voters = [t for t in placed if t is original or (t.role.votes and settings.method.uses_dubs)]
    used = [
        Channel(t.heard.track.index, mix) for t in voters for mix in settings.method.mixes(t.usable)
    ]
    if len(used) == 1:
        segments = timelines[used[0]]
    elif settings.method is Method.ANCHORED:
        first, *dubs = (
            pooled({mix: track.frames[mix] for mix in track.usable}) for track in voters
        )
        segments = anchored(first, dubs, segmenter, settings.alpha)
    else:
        spoken = [[s for s in timelines[channel] if s.label in GENDERS] for channel in used]
        speech = one_at_a_time(rover(spoken, settings.alpha, settings.silence_confidence))
        sung = [s for s in timelines[used[0]] if s.label is Label.SINGING]
        segments = sorted(speech + without(sung, ((s.start, s.end) for s in speech)))

    def totals(timeline: list[Segment]) -> Totals:
        return Totals.of(without(timeline, settings.excluded_spans), duration)

    reports = [
        ChannelReport(
            channel=(channel := Channel(track.heard.track.index, mix)),
            used=channel in used,
            reason=_reason(track, mix, channel in used),
            offset=track.late / FRAME_RATE,
            segments=timelines[channel],
            totals=totals(timelines[channel]),
            agreement=_agreement(segments, timelines[channel], duration),
            warnings=describe_losses(track.heard, declared_duration) if mix is Mix.MONO else [],
        )
        for track in placed
        for mix in track.frames
    ]
    return Fusion(
        duration=duration,
        original=original.heard.track.index,
        segments=segments,
        totals=totals(segments),
        original_totals=reports[0].totals,
        channels=sorted(reports, key=lambda report: report.channel.track),
        warnings=_warnings(placed, reports, settings),
        cut_short=bool(lost_ending(original.heard, declared_duration)),
    )


def _place(heard: Sequence[HeardTrack], settings: FusionSettings) -> list[_Placed]:
    """The original first."""
    length = max(len(track.frames[Mix.MONO]) for track in heard)
    by_index = {track.track.index: track for track in heard}
    usable = {index: _usable_mixes(track) for index, track in by_index.items()}
    opinions = {
        index: pooled({mix: track.frames[mix] for mix in usable[index]}).shifted(0, length)
        for index, track in by_index.items()
    }
    candidates = [track.track for track in heard]
    first = settings.original
    if first is None:
        first = find_original(
            [t for t in candidates if t.index not in settings.exclude] or candidates, opinions
        )

    placed, voters = [], [opinions[first]]
    for track in sorted(ranked(candidates), key=lambda track: track.index != first):
        role, late = Role.ORIGINAL, 0
        if track.index != first:
            opinion, late = aligned(opinions[first], opinions[track.index])
            if track.index in settings.exclude:
                role = Role.REJECTED
            elif track.index in settings.include:
                role = Role.CHOSEN
            else:
                role = judge(track, opinion, opinions[first], voters)
            if role.votes:
                voters.append(opinion)
        own = by_index[track.index]
        frames = {mix: own.frames[mix].shifted(-late, length) for mix in Mix if mix in own.frames}
        placed.append(_Placed(own, role, late, frames, usable[track.index]))
    return placed


def _usable_mixes(heard: HeardTrack) -> list[Mix]:
    """A centre is of no use where the 5.1 is stereo padded out, or the dialogue lies elsewhere."""
    centre = heard.frames.get(Mix.CENTRE)
    if centre is None:
        return [Mix.MONO]
    likeness = Likeness.of(heard.frames[Mix.MONO], centre)
    return list(Mix) if likeness.speech > 0.75 * likeness.original_speech else [Mix.MONO]


def _reason(track: _Placed, mix: Mix, used: bool) -> str:
    if mix not in track.usable:
        silent = track.frames[mix].is_silent().all()
        return "This centre is silent." if silent else "This centre does not carry the dialogue."
    if track.role.votes and not used:
        return "The chosen combination leaves this channel out."
    return f"This track is {track.role}."


def _agreement(fused: list[Segment], own: list[Segment], duration: float) -> float | None:
    confusion = Confusion.of(fused, own, (0, duration))
    either = confusion.seconds(GENDERS) + confusion.seconds([Label.NONE, Label.SINGING], GENDERS)
    return ratio(sum(confusion.seconds([gender], [gender]) for gender in GENDERS), either)


def _warnings(
    placed: list[_Placed], reports: list[ChannelReport], settings: FusionSettings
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
