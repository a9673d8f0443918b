"""Synthetic backing tracks: a bar or two of drums and bass over a sampled loop, repeated."""

import numpy as np
from numpy.random import Generator

from ml.arrays import Floats
from ml.clock import SAMPLE_RATE, to_samples
from ml.training.effects import at_speed, gain, rms
from ml.training.ingredients import Pool

# How likely an instrument is to sound on each sixteenth of half a bar.
_RHYTHMS = {
    "kick": (1, 0.05, 0.25, 0.3, 0.1, 0.05, 0.35, 0.2),
    "snare": (0, 0, 0.03, 0.05, 1, 0.03, 0.05, 0.1),
    "cymbal": (0.9, 0.3, 0.9, 0.3, 0.9, 0.3, 0.9, 0.3),
    "bass": (0.8, 0.05, 0.15, 0.25, 0.15, 0.05, 0.3, 0.1),
    "other": (0.3, 0.15, 0.3, 0.15, 0.3, 0.15, 0.3, 0.15),
}
_NAMES = {
    "kick": ("bd_", "kick", "drum_bass"),
    "snare": ("sn_", "snare"),
    "cymbal": ("cymbal",),
    "bass": ("bass_",),
    "other": ("",),
}


def beat(length: int, sixteenth: float, drums: Pool, music: Floats, rng: Generator) -> Floats:
    """At unit level, starting on the beat. `sixteenth` is in seconds."""
    step, steps = to_samples(sixteenth), int(rng.choice([16, 32]))
    loop = np.zeros(step * steps + SAMPLE_RATE, np.float32)
    for part, rhythm in _RHYTHMS.items():
        fitting = [r for r in drums.clips if any(name in r.name for name in _NAMES[part])]
        if not fitting or rng.random() < 0.15:
            continue
        sound = fitting[rng.integers(len(fitting))].samples[: SAMPLE_RATE // 2]
        sound = at_speed(sound, rng.uniform(0.75, 1.3))
        sound *= np.linspace(1, 0, len(sound)) ** rng.uniform(0.3, 4) / (np.abs(sound).max() + 1e-6)
        sound *= gain(rng.uniform(-4, 0) if part in ("kick", "snare") else rng.uniform(-18, -4))
        for at in np.flatnonzero(rng.random(steps) < np.resize(rhythm, steps)) * step:
            loop[at : at + len(sound)] += sound
    track = np.resize(loop[: step * steps], length)
    sampled = np.resize(music[: step * int(rng.choice([8, 16, 32]))], length)
    track = track / rms(track) + sampled * (gain(rng.uniform(-16, 3)) / rms(sampled))
    return np.asarray(track / rms(track))
