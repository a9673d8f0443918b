"""Lines up subtitles or labels made for another edition with the speech that was found."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from ml.arrays import Floats, correlations, lagged_products, moving_sum
from ml.scoring.confusion import ratio
from ml.timeline import Span, covered, pieces

STEP = 0.1  # s
LARGEST_OFFSET = 600  # s
SLACK = 0.6  # s by which cues may lead or trail their speech and still be in time
FALSE_FITS = 0.002  # the share of unrelated files that chance may give a fit
_SCENE = 8  # s; slower changes tell little, since any two films both talk and pause
_ONSET = 0.5  # s
# Standard deviations that a change must gain over none, and a new rate over a plain shift.
_CHANGE_MARGIN, _RATE_MARGIN = 1.5, 0.5
_FILM = 24000 / 1001
RATES = {
    "": 1.0,
    "25 to 23.976": 25 / _FILM,
    "23.976 to 25": _FILM / 25,
    "24 to 23.976": 24 / _FILM,
    "23.976 to 24": _FILM / 24,
    "25 to 24": 25 / 24,
    "24 to 25": 24 / 25,
}


@dataclass(frozen=True)
class Sync:
    """The film's time is the file's time times `rate`, plus `offset`."""

    offset: float = 0.0
    conversion: str = ""  # of frame rates: a key of RATES
    fit: float = 0.0  # correlation with the speech, once corrected; 0 if chance explains it

    @property
    def is_reliable(self) -> bool:
        return self.fit > 0

    @property
    def is_needed(self) -> bool:
        return bool(self.offset or self.conversion)

    def moved(self, time: float) -> float:
        return round(time * RATES[self.conversion] + self.offset, 3)


class _Match(NamedTuple):
    score: float  # standard deviations above what unrelated times give
    sync: Sync


def estimate_sync(spans: Sequence[Span], speech: Sequence[Span]) -> Sync:
    """No change, unless one fits both better than chance would and clearly better than none."""
    if len(spans) < 3 or not speech:
        return Sync()
    steps = int(max(end for _, end in [*spans, *speech]) * max(RATES.values()) / STEP) + 2
    times = (np.arange(steps) + 0.5) * STEP
    reach = min(round(LARGEST_OFFSET / STEP), steps)
    offsets = np.arange(-reach, reach + 1) * STEP
    heard, marked = _signal(speech, times), _signal(spans, times)
    memory = _memory(heard, marked)

    signals = np.array(
        [np.interp(times / rate, times, marked, right=0) for rate in RATES.values()], np.float32
    )
    matches = {}
    for conversion, fits, scores in zip(
        RATES, *_scores(heard, signals, reach, memory), strict=True
    ):
        best = scores.argmax()
        matches[conversion] = _Match(scores[best], Sync(offsets[best], conversion, fits[best]))
        if not conversion:
            near = np.where(np.abs(offsets) <= SLACK + STEP / 2, scores, -np.inf).argmax()
            unchanged = _Match(scores[near], Sync(fit=round(float(fits[near]), 3)))

    shifted, converted = matches[""], max(matches.values(), key=lambda match: match.score)
    change = converted if converted.score > shifted.score + _RATE_MARGIN else shifted
    tries = len(RATES) * len(offsets) / memory
    if change.score > max(_by_chance(tries), unchanged.score + _CHANGE_MARGIN):
        sync = _on_onsets(change.sync, spans, speech)
        return sync if sync.conversion or abs(sync.offset) > SLACK else Sync(fit=sync.fit)
    return unchanged.sync if unchanged.score > _by_chance(2 * SLACK / STEP) else Sync()


def share_on_speech(spans: Sequence[Span], speech: Sequence[Span]) -> float | None:
    """How much of the spans' time has speech in it."""
    middles, lengths = pieces([*spans, *speech])
    marked = covered(spans, middles)
    return ratio(float(lengths @ (marked & covered(speech, middles))), float(lengths @ marked))


def _signal(spans: Sequence[Span], times: Floats) -> Floats:
    """High inside the spans, less the mean around. Starts weigh more, since ends are loose."""
    after = covered(((start - STEP, start + _ONSET) for start, _ in spans), times)
    before = covered(((start - _ONSET - 2 * STEP, start - STEP) for start, _ in spans), times)
    level = covered(spans, times) + 0.5 * after - 0.5 * before
    reach = round(_SCENE / STEP / 2)
    return np.asarray(level - moving_sum(level, reach) / (2 * reach + 1), np.float32)


def _memory(one: Floats, other: Floats) -> float:
    """How many steps count as one observation, since neighbours are alike (Bartlett's formula)."""
    reach = round(_SCENE / STEP)
    return max(1, float(correlations(one, one, reach) @ correlations(other, other, reach)))


def _scores(heard: Floats, marked: Floats, reach: int, memory: float) -> tuple[Floats, Floats]:
    """For each of `marked`, the correlation at each offset, and that over its spread by chance."""
    products = lagged_products(heard, marked, reach)
    energies = lagged_products(heard**2, marked**2, reach)
    scale = np.linalg.norm(heard) * np.linalg.norm(marked, axis=1, keepdims=True) + 1e-9
    return products / scale, products / np.sqrt(memory * np.maximum(energies, 1))


def _by_chance(tries: float) -> float:
    """The score that the best of so many independent tries seldom reaches."""
    return -NormalDist().inv_cdf(FALSE_FITS / max(tries, 1))


def _on_onsets(sync: Sync, spans: Sequence[Span], speech: Sequence[Span]) -> Sync:
    """Cues outlast their speech but start with it, so the starts settle the last half second."""
    onsets = np.sort([start for start, _ in speech])
    starts = np.array([sync.moved(start) for start, _ in spans])
    after = np.clip(np.searchsorted(onsets, starts), 0, len(onsets) - 1)
    gaps = np.concatenate([onsets[after] - starts, onsets[np.maximum(after - 1, 0)] - starts])
    near = gaps[np.abs(gaps) < 1]
    offset = sync.offset + (np.median(near) if len(near) else 0)
    return replace(sync, offset=round(float(offset), 2), fit=round(float(sync.fit), 3))
