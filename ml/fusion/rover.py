"""ROVER (Fiscus 1997) as Kumar et al. 2016 use it: align in time, then vote.

It follows NIST's `rover -m avgconf -T`, whose `-a` is 1 - alpha.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import accumulate
from statistics import fmean
from typing import NamedTuple

from ml.segments import Label, Segment

DEFAULT_ALPHA = 0.4
_NUDGE = 0.001  # NIST's cost of pairing unlike labels, and of passing a slot with a silent voter

Slot = list[Segment | None]  # one entry for each system so far; None where it heard nothing


def rover(
    systems: Sequence[Sequence[Segment]],
    alpha: float = DEFAULT_ALPHA,
    silence_confidence: float = 0,
) -> list[Segment]:
    slots: list[Slot] = []
    for count, segments in enumerate(systems):
        slots = _merge(slots, count, sorted(segments))
    winners = (vote(slot, alpha, silence_confidence) for slot in slots)
    return sorted(winner for winner in winners if winner)


def vote(slot: Slot, alpha: float, silence_confidence: float) -> Segment | None:
    """`alpha` weighs confidence against the number of votes.

    Ties go to the first system that heard something, and then by the systems' order.
    """
    ballots: dict[Label | None, list[float]] = {}
    opener = next(index for index, segment in enumerate(slot) if segment)
    for segment in (slot[opener], *slot[:opener], *slot[opener + 1 :]):
        label, confidence = (
            (segment.label, segment.confidence) if segment else (None, silence_confidence)
        )
        ballots.setdefault(label, []).append(confidence)
    total = sum(map(sum, ballots.values())) or 1

    def score(label: Label | None) -> float:
        votes, confidence = len(ballots[label]) / len(slot), sum(ballots[label]) / total
        return round((1 - alpha) * votes + alpha * confidence, 9)

    winner = max(ballots, key=score)
    if winner is None:
        return None
    voters = [segment for segment in slot if segment and segment.label == winner]
    start, end = fmean([v.start for v in voters]), fmean([v.end for v in voters])
    return Segment(start, end, winner, fmean(ballots[winner]))


class _Chain(NamedTuple):
    """Pairings in order, linked from the last."""

    saving: float
    slot: int
    segment: int
    earlier: _Chain | None


def _merge(slots: list[Slot], system_count: int, segments: list[Segment]) -> list[Slot]:
    """Adds one system, pairing its segments with slots at the least total cost."""
    partners = _pair(slots, segments)
    merged = [
        [*slot, segments[partners[i]] if i in partners else None] for i, slot in enumerate(slots)
    ]
    unpaired = set(range(len(segments))) - set(partners.values())
    silent: Slot = [None] * system_count
    merged += [[*silent, segments[index]] for index in sorted(unpaired)]
    return sorted(merged, key=lambda slot: fmean([s.start + s.end for s in slot if s]))


def _pair(slots: list[Slot], segments: list[Segment]) -> dict[int, int]:
    """Slot index -> segment index.

    Only segments that overlap are cheaper paired than apart, so only those are tried. That
    keeps the time linear, where the full table of an edit distance would be quadratic.
    """
    starts = [segment.start for segment in segments]
    latest_ends = list(accumulate((segment.end for segment in segments), max))
    best = [_Chain(0, -1, -1, None)]  # the best chain up to each segment, both ever rising
    for index, slot in enumerate(slots):
        heard = [segment for segment in slot if segment]
        first = bisect_right(latest_ends, min(segment.start for segment in heard))
        last = bisect_left(starts, max(segment.end for segment in heard))
        passing = _NUDGE if None in slot else min(segment.duration for segment in heard)
        chains = []
        for candidate in range(first, last):
            new = segments[candidate]
            saving = passing + new.duration - min(_distance(old, new) for old in heard)
            if saving > 0:
                earlier = best[bisect_left(best, candidate, key=_last_segment) - 1]
                chains.append(_Chain(earlier.saving + saving, index, candidate, earlier))
        for chain in chains:
            start = stop = bisect_left(best, chain.segment, key=_last_segment)
            while stop < len(best) and best[stop].saving <= chain.saving:
                stop += 1
            if chain.saving > best[bisect_right(best, chain.segment, key=_last_segment) - 1].saving:
                best[start:stop] = [chain]
    partners, link = {}, best[-1]
    while link.earlier:
        partners[link.slot] = link.segment
        link = link.earlier
    return partners


def _last_segment(chain: _Chain) -> int:
    return chain.segment


def _distance(one: Segment, other: Segment) -> float:
    unlike = _NUDGE if one.label != other.label else 0
    return abs(one.start - other.start) + abs(one.end - other.end) + unlike
