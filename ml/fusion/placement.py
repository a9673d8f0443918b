"""Gives each track its role, and moves it onto the original's clock."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from ml.channels import Mix
from ml.errors import InputError
from ml.fusion.anchored import pooled
from ml.fusion.likeness import Likeness, narration
from ml.fusion.roles import Role, aligned, find_original, judge, ranked
from ml.fusion.settings import FusionSettings
from ml.speech.detection import TrackFrames
from ml.speech.frames import Frames
from ml.translation import gettext


@dataclass(frozen=True)
class Placed:
    heard: TrackFrames
    role: Role
    late: int  # frames
    frames: dict[Mix, Frames]
    usable: list[Mix]
    opinion: Frames  # of its usable channels together
    is_rival: bool  # the evidence leaves open that it is the film, and not the original


def place(heard: Sequence[TrackFrames], settings: FusionSettings) -> list[Placed]:
    """The original first."""
    length = max(len(track.frames[Mix.MONO]) for track in heard)
    by_index = {track.track.index: track for track in heard}
    usable = {index: _usable_mixes(track) for index, track in by_index.items()}
    opinions = {
        index: pooled({mix: track.frames[mix] for mix in usable[index]}).shifted(0, length)
        for index, track in by_index.items()
    }
    moved = cache(lambda one, other: aligned(opinions[one], opinions[other]))
    candidates = [track.track for track in heard]
    first = settings.original
    if first is not None and first not in by_index:
        raise InputError(gettext("There is no readable audio track {first}.").format(first=first))
    if first is None:
        first = find_original(
            [t for t in candidates if t.index not in settings.exclude] or candidates,
            opinions,
            moved,
        )

    original, likeliest = by_index[first].track, ranked(candidates)[0]
    placed, voters = [], [opinions[first]]
    for track in sorted(ranked(candidates), key=lambda track: track.index != first):
        role, late, opinion = Role.ORIGINAL, 0, opinions[first]
        if track.index != first:
            opinion, late = moved(first, track.index)
            if track.index in settings.exclude:
                role = Role.REJECTED
            elif track.index in settings.include:
                role = Role.CHOSEN
            elif track.overlaps(original):
                role = Role.ALTERNATIVE
            else:
                role = judge(track, opinion, opinions[first], voters)
            if role.votes:
                voters.append(opinion)
        own = by_index[track.index]
        frames = {mix: own.frames[mix].shifted(-late, length) for mix in Mix if mix in own.frames}
        is_rival = role is Role.ALTERNATIVE and track.overlaps(original)
        if role is Role.NARRATED and track == likeliest:
            added = narration(opinion, opinions[first])
            is_rival = not (added and added.is_plain) or "original" in track.flags
        if role is Role.UNRELATED:  # a quiet film with a commentary, or effects before the film
            is_rival = Likeness.of(opinions[first], opinion).dwarfs_original
        is_rival &= settings.original is None
        placed.append(Placed(own, role, late, frames, usable[track.index], opinion, is_rival))
    return placed


def _usable_mixes(heard: TrackFrames) -> list[Mix]:
    """A centre is of no use where the 5.1 is stereo padded out, or the dialogue lies elsewhere."""
    centre = heard.frames.get(Mix.CENTRE)
    if centre is None:
        return [Mix.MONO]
    likeness = Likeness.of(heard.frames[Mix.MONO], centre)
    return list(Mix) if likeness.speech > 0.75 * likeness.original_speech else [Mix.MONO]
