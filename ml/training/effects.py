"""What rooms, microphones and mixing desks do to sound, drawn at random."""

import numpy as np
import scipy.signal
import soxr
from numpy.random import Generator
from scipy.ndimage import uniform_filter1d

from ml.arrays import Floats
from ml.clock import SAMPLE_RATE, to_samples


def gain(decibels: float) -> float:
    return float(10 ** (decibels / 20))


def rms(samples: Floats) -> float:
    return float(np.sqrt(np.mean(np.square(samples, dtype=np.float32)))) + 1e-7


def at_speed(samples: Floats, speed: float) -> Floats:
    """As a tape would play it: pitch and tempo change together."""
    return np.asarray(
        soxr.resample(samples.astype(np.float32), speed, 1, "LQ" if speed < 0.8 else "MQ")
    )


def equalise(samples: Floats, rng: Generator, most_decibels: float = 9) -> Floats:
    sections = []
    for _ in range(3):  # peaking filters
        angle = 2 * np.pi * np.exp(rng.uniform(np.log(100), np.log(7000))) / SAMPLE_RATE
        boost = gain(rng.uniform(-most_decibels, most_decibels) / 2)
        width = np.sin(angle) / (2 * rng.uniform(0.4, 1.5))
        middle = -2 * np.cos(angle)
        section = [
            1 + width * boost,
            middle,
            1 - width * boost,
            1 + width / boost,
            middle,
            1 - width / boost,
        ]
        sections.append(np.array(section) / section[3])
    return np.asarray(scipy.signal.sosfilt(np.array(sections, np.float32), samples))


def band_limit(samples: Floats, rng: Generator) -> Floats:
    """A telephone, a radio or an optical soundtrack."""
    band = (rng.uniform(60, 400), rng.uniform(3000, 7500))
    sections = scipy.signal.butter(
        rng.integers(2, 5), band, "bandpass", fs=SAMPLE_RATE, output="sos"
    )
    return np.asarray(scipy.signal.sosfilt(sections, samples), np.float32)


def reverberate(samples: Floats, rng: Generator, longest: float = 1.2) -> Floats:
    decay_seconds = np.exp(rng.uniform(np.log(0.15), np.log(longest)))
    length = to_samples(decay_seconds)
    noise = scipy.signal.lfilter([1], [1, -rng.uniform(0, 0.7)], rng.standard_normal(length))
    response = noise * np.exp(-6.9 * np.arange(length) / length)
    response[: rng.integers(30, 500)] = 0
    response *= gain(rng.uniform(-18, 6)) / np.sqrt(np.sum(response**2))
    response[0] = 1
    if rng.random() < 0.15:  # a slap echo
        response[rng.integers(length // 3, length)] += rng.uniform(0.1, 0.4)
    return np.asarray(
        scipy.signal.fftconvolve(samples, response.astype(np.float32))[: len(samples)]
    )


def overdrive(samples: Floats, rng: Generator) -> Floats:
    ceiling = np.abs(samples).max() * rng.uniform(0.08, 0.6) + 1e-7
    return np.asarray(np.tanh(samples / ceiling) * ceiling, np.float32)


def compress(samples: Floats, rng: Generator) -> Floats:
    """Quiet syllables and breaths come up, as they do in nearly every mix."""
    power = uniform_filter1d(np.square(samples), int(rng.integers(400, 2400)))
    floor = power.max() * 10 ** -rng.uniform(1.5, 3) + 1e-12
    evened = samples * np.maximum(power, floor) ** -rng.uniform(0.12, 0.35)
    return np.asarray(evened * (rms(samples) / rms(evened)), np.float32)


def hiss(length: int, rng: Generator) -> Floats:
    """Noise between white and brown, at unit level."""
    pole = np.array([1, -rng.choice([0, 0.7, 0.95, 0.995])], np.float32)
    noise = scipy.signal.lfilter(
        np.ones(1, np.float32), pole, rng.standard_normal(length, np.float32)
    )
    return np.asarray(noise / rms(noise))


def swell(length: int, rng: Generator, decibels: float) -> Floats:
    """A level that wanders, as under a mixer's hand."""
    knots = 10 ** (rng.uniform(-decibels, 0, rng.integers(2, 7)) / 20)
    return np.interp(np.arange(length), np.linspace(0, length, len(knots)), knots).astype(
        np.float32
    )
