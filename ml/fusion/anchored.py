"""The default fusion: the original says when there is speech, and dubs settle its doubts.

Plain ROVER keeps speech that any one channel heard, so each added track adds speaking time.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from ml.arrays import Mask, sigmoid
from ml.channels import Mix
from ml.clock import to_frames
from ml.fusion.rover import vote
from ml.segments import GENDERS, Segment
from ml.speech.frames import Frames
from ml.speech.segmenter import Segmenter

CENTRE_WEIGHT = 0.8
OFF_CENTRE = 2.0  # log-odds at which the mono mix alone proves speech, as of an off-screen voice
DUBS_SWAY = 1.0  # the most that dubs move the original's log-odds of gender
SETTLED = 0.8  # a surer label is not put to the vote: dubs often give boys' parts to women


def pooled(mixes: Mapping[Mix, Frames]) -> Frames:
    """One track's mono mix and centre as one opinion. They share their timing exactly."""
    if Mix.CENTRE not in mixes:
        return mixes[Mix.MONO]
    mono, centre = mixes[Mix.MONO], mixes[Mix.CENTRE]
    log_odds = mono.log_odds + CENTRE_WEIGHT * (centre.log_odds - mono.log_odds)
    log_odds[:, 0] = np.maximum(log_odds[:, 0], mono.speech - OFF_CENTRE)
    # A channel has a say on who speaks as far as it hears the voice.
    centre_say = CENTRE_WEIGHT * sigmoid(centre.speech)
    centre_say /= centre_say + (1 - CENTRE_WEIGHT) * sigmoid(mono.speech) + 1e-9
    log_odds[:, 2] = mono.female + centre_say * (centre.female - mono.female)
    log_odds[:, 3] = mono.child + centre_say * (centre.child - mono.child)
    return Frames(log_odds, mono.skipped)


def in_doubt(original: Frames, segmenter: Segmenter) -> Mask:
    """The frames of those lines whose label is not settled."""
    doubts = np.zeros(len(original), bool)
    for segment in segmenter.segments(original):
        if _is_open(segment):
            doubts[to_frames(segment.start) : to_frames(segment.end)] = True
    return doubts


def _is_open(segment: Segment) -> bool:
    return segment.label in GENDERS and segment.confidence < SETTLED


def with_dubs(original: Frames, dubs: Sequence[Frames], segmenter: Segmenter) -> Frames:
    """Dubs have a say on gender alone: their lines overrun, and would add speaking time."""
    if not dubs:
        return original
    swayed = Frames(original.log_odds.copy())
    genders = np.mean([np.tanh(dub.female / 2) * sigmoid(dub.speech) for dub in dubs], axis=0)
    swayed.female[:] += DUBS_SWAY * genders * in_doubt(original, segmenter)
    return swayed


def anchored(
    original: Frames, dubs: Sequence[Frames], segmenter: Segmenter, alpha: float
) -> list[Segment]:
    """ROVER's vote, with the original's segments as the slots."""

    def put_to_vote(segment: Segment) -> Segment:
        if not _is_open(segment):
            return segment
        start, stop = to_frames(segment.start), to_frames(segment.end)
        speaking = [dub for dub in dubs if (dub.speech[start:stop] > 0).mean() > 0.3]
        opinions = [segmenter.spoken(dub, start, stop) for dub in speaking]
        opinions = [opinion for opinion in opinions if opinion.confidence >= SETTLED]
        if len(opinions) < 2:  # one against one is no majority, and the dub has had its say
            return segment
        winner = vote([segment, *opinions], alpha, silence_confidence=0) or segment
        return replace(segment, label=winner.label, confidence=round(winner.confidence, 4))

    return [put_to_vote(s) for s in segmenter.segments(with_dubs(original, dubs, segmenter))]
