"""Finds and removes one programme's faint copy in another, which tape and broadcasts leave.

The model hears speech at any level, so it would count that copy in every pause. Subtracting it is
not enough, since a codec's noise keeps its shape. So the tones that it can account for are turned
down, as far as the signal's own background: holes in that would keep the shape of speech too.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np

from ml.arrays import Floats
from ml.clock import FRAME_RATE
from ml.media.spectra import HOP, from_spectra, to_spectra
from ml.media.tracks import Leak, Source, Track

BANDS = 32  # of 250 Hz; a leak's strength and phase change with frequency
STRONGEST = 0.06  # of the power at its origin (-12 dB); more is part of the mix
MOST_OF_SIGNAL = 0.25  # of the power where it arrives; more is the same programme, but quieter
COHERENT = 0.7  # of a band's power in one frame, for it to be a copy
ENOUGH = FRAME_RATE // 2  # frames that agree on a band's leak
MARGIN = 6.0  # times a leak's expected power, which a tone must exceed to be kept
BACKGROUND = 0.2  # the quantile of a tone's power, over some seconds, that is taken for it
NEIGHBOURS = 8  # signals on either side, as many as a tape has
_BINS = HOP // BANDS


def with_leaks(tracks: Sequence[Track], sources: Sequence[Source], excerpts: Floats) -> list[Track]:
    """`excerpts` is (sources, excerpts, samples). Other sources are taken to be clean."""

    @lru_cache(2 * NEIGHBOURS + 2)
    def banded(at: int) -> tuple[Floats, Floats]:
        spectra = to_spectra(excerpts[at])[..., :HOP].reshape(-1, BANDS, _BINS)
        return spectra, np.square(np.abs(spectra)).sum(axis=2)

    def leaks(track: Track) -> tuple[Leak, ...]:
        return tuple(
            Leak(origin, into, shares)
            for at, into in enumerate(sources)
            if into in track.signals
            for other, origin in enumerate(sources)
            if origin not in track.signals and abs(other - at) <= NEIGHBOURS
            if (shares := _shares(*banded(at), *banded(other)))
        )

    return [replace(track, leaks=leaks(track)) for track in tracks]


def _shares(ours: Floats, our_power: Floats, theirs: Floats, power: Floats) -> tuple[float, ...]:
    """For each band, the share of their power that reaches us. Empty if none does.

    Music that both programmes have is as loud in each, and chance likeness keeps no one phase.
    """
    products = np.einsum("fbn,fbn->fb", ours, theirs.conj()).astype(np.complex128)
    is_copy = (our_power < STRONGEST * power) & (
        np.square(np.abs(products)) > COHERENT * our_power.astype(float) * power
    )
    found = {}
    for band in np.flatnonzero(is_copy.sum(axis=0) >= ENOUGH):
        frames = is_copy[:, band]
        gains = products[frames, band] / power[frames, band]
        usual = np.median(gains.real) + 1j * np.median(gains.imag)
        if (np.abs(gains - usual) < 0.5 * abs(usual)).sum() >= ENOUGH:
            found[band] = abs(usual) ** 2
    if not found:
        return ()
    shares = np.interp(range(BANDS), list(found), list(found.values()))
    is_faint = (shares * power).sum() < MOST_OF_SIGNAL * our_power.sum()
    return tuple(shares.tolist()) if is_faint else ()


class LeakFilter:
    """Takes blocks of any length, and holds a little of each back until the next."""

    def __init__(self, leaks: Sequence[Leak], sources: Sequence[Source]) -> None:
        self._shares = np.zeros((len(sources), len(sources), HOP + 1), np.float32)
        middles = (np.arange(BANDS) + 0.5) * _BINS
        for leak in leaks:
            rows = sources.index(leak.into), sources.index(leak.origin)
            self._shares[rows] = np.interp(range(HOP + 1), middles, leak.shares)
        self._held = np.zeros((len(sources), HOP), np.float32)  # from a frame before what is due
        self._earlier = np.zeros((len(sources), 0, HOP + 1), np.float32)  # the last frames' power

    def clean(self, signals: Floats, last: bool) -> Floats:
        """`signals` is (sources, samples)."""
        signals = np.concatenate([self._held, signals], axis=1)
        length = signals.shape[1]
        count = length - HOP if last else max(0, length // HOP - 2) * HOP
        self._held = signals[:, count:]
        spectra = to_spectra(np.pad(signals, ((0, 0), (0, -length % HOP))))
        power = np.square(np.abs(spectra))
        power = power + np.roll(power, 1, axis=2) + np.roll(power, -1, axis=2)
        leaked = np.einsum("iob,ofb->ifb", self._shares, power)
        recent = np.concatenate([self._earlier, power], axis=1)
        background = np.quantile(recent, BACKGROUND, axis=1, keepdims=True)
        self._earlier = recent[:, : self._earlier.shape[1] + count // HOP][:, -2 * FRAME_RATE :]
        power += 1e-30
        kept = np.maximum(1 - MARGIN * leaked / power, np.sqrt(np.minimum(1, background / power)))
        return from_spectra(spectra * kept)[:, HOP : HOP + count]
