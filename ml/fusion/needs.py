"""What a fusion needs to have heard.

The default takes its timing from the original, and asks the dubs only where that is in doubt. So
of a long film's other tracks it needs those places, and samples that show what each track is.
"""

from collections.abc import Sequence

import numpy as np

from ml.arrays import Mask, fitted, moving_sum
from ml.channels import Mix
from ml.clock import to_frames
from ml.fusion.anchored import in_doubt
from ml.fusion.placement import place
from ml.fusion.roles import ranked, tagged_role
from ml.fusion.settings import FusionSettings
from ml.media.tracks import Track
from ml.speech.detection import TrackFrames, Wanted
from ml.speech.segmenter import Segmenter

SHORT_FILM = 600  # s; every channel of a shorter one is heard whole
SAMPLES = 30
SAMPLE_SECONDS = 9
CONTEXT = 0.6  # s on either side of a doubtful line


def likeliest_first(tracks: Sequence[Track], settings: FusionSettings) -> list[Track]:
    """To be the original, before any is heard."""
    return sorted(ranked(tracks), key=lambda track: track.index != settings.original)


def first_needs(tracks: Sequence[Track], duration: float, settings: FusionSettings) -> Wanted:
    likeliest = likeliest_first(tracks, settings)
    if duration < SHORT_FILM or settings.needs_every_channel:
        return dict.fromkeys(likeliest)
    return dict.fromkeys(likeliest[:1])


def further_needs(
    tracks: Sequence[Track],
    heard: Sequence[TrackFrames],
    segmenter: Segmenter,
    settings: FusionSettings,
) -> Wanted:
    """Empty when what was heard is enough."""
    known = {own.track: own for own in heard}
    unheard = [track for track in tracks if track not in known]
    sampled = [own.track for own in heard if own.is_sampled]
    is_short = max(own.coverage.end for own in heard) < SHORT_FILM
    if is_short or settings.needs_every_channel or not (unheard or sampled):
        return dict.fromkeys([*unheard, *sampled])
    original, *others = place(heard, settings)
    rivals = [other.heard.track for other in others if other.is_rival]
    if wholes := [track for track in (original.heard.track, *rivals) if track in sampled]:
        return dict.fromkeys(wholes)

    doubts = in_doubt(original.opinion, segmenter)
    with_context = moving_sum(doubts, to_frames(CONTEXT)) > 0
    samples = _samples(len(doubts))
    wanted: dict[Track, Mask | None] = {
        track: samples if tagged_role(track) else samples | with_context for track in unheard
    }
    for other in others:
        own = other.heard.frames[Mix.MONO]
        if other.role.votes and (fitted(doubts, len(own), other.late) & ~own.heard).any():
            wanted[other.heard.track] = fitted(with_context, len(own), other.late)
    return wanted


def _samples(length: int) -> Mask:
    step = length // SAMPLES
    return (np.arange(length) - step // 2) % step < to_frames(SAMPLE_SECONDS)
