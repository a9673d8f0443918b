"""Lines up subtitles or labels made for another edition with the speech that was found."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ml.arrays import Floats, correlations
from ml.timeline import Span, covered

STEP = 0.05  # s
LARGEST_OFFSET = 600  # s
_FILM = 24000 / 1001
# The commonest first: a later one is chosen only if it fits clearly better.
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
    fit: float = 0.0  # correlation with the speech, once corrected

    @property
    def is_reliable(self) -> bool:
        return self.fit >= 0.35

    @property
    def is_needed(self) -> bool:
        return self.is_reliable and (abs(self.offset) > 0.3 or bool(self.conversion))

    def moved(self, time: float) -> float:
        return round(time * RATES[self.conversion] + self.offset, 3)


def estimate_sync(spans: Sequence[Span], speech: Sequence[Span]) -> Sync:
    if len(spans) < 3 or not speech:
        return Sync()
    end = max(end for _, end in [*spans, *speech]) * max(RATES.values())
    steps = int(end / STEP) + 2
    reach = min(round(LARGEST_OFFSET / STEP), steps // 2)
    times = (np.arange(steps) + 0.5) * STEP
    heard = _signal(speech, times)
    best = Sync()
    for conversion, rate in RATES.items():
        fits = correlations(heard, _signal(spans, times / rate), reach)
        if fits.max() > 1.03 * best.fit:
            best = Sync(
                float(fits.argmax() - reach) * STEP, conversion, round(float(fits.max()), 3)
            )
    # Cues outlast their speech but start with it, so the starts settle the last half second.
    onsets = np.sort([start for start, _ in speech])
    starts = np.array([best.moved(start) for start, _ in spans])
    after = np.clip(np.searchsorted(onsets, starts), 0, len(onsets) - 1)
    gaps = np.concatenate([onsets[after] - starts, onsets[np.maximum(after - 1, 0)] - starts])
    near = gaps[np.abs(gaps) < 1]
    return replace(
        best, offset=round(best.offset + (float(np.median(near)) if len(near) else 0), 2)
    )


def _signal(spans: Sequence[Span], times: Floats) -> Floats:
    """Whether each time lies in a span, less the mean."""
    inside = covered(spans, times).astype(np.float32)
    return np.asarray(inside - inside.mean())
