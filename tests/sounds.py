"""The sample's synthetic voices, cut up for tests."""

import csv
from functools import cache

import numpy as np

from ml.clock import to_samples
from ml.media.decode import read_mono
from ml.segments import Label, Segment
from ml.totals import Totals
from tests.support.scene import SAMPLE

with SAMPLE.with_name("labels.csv").open() as file:
    TRUTH = [
        Segment(float(r["start"]), float(r["end"]), Label(r["label"])) for r in csv.DictReader(file)
    ]
TRUE_SHARE = Totals.of(TRUTH, 60).female_share


@cache
def scene():
    return read_mono(SAMPLE)


def voice(label):
    """All of one voice's lines, end to end."""
    lines = [s for s in TRUTH if s.label == label]
    return np.concatenate([scene()[to_samples(s.start) : to_samples(s.end)] for s in lines])


def described():
    """The scene, with a woman who narrates in its pauses."""
    sound = scene().copy()
    for start, end in ((0, 2.3), (18.8, 22.4), (37.2, 39.9)):
        sound[to_samples(start) : to_samples(end)] += voice(Label.FEMALE)[
            : to_samples(end) - to_samples(start)
        ]
    return sound


def silence(seconds):
    return np.zeros(to_samples(seconds), np.float32)


def noise(length, level, seed=0):
    return np.random.default_rng(seed).normal(0, level, length).astype(np.float32)


def surround(centre=0, left=0, right=0, back=0):
    return np.stack(np.broadcast_arrays(left, right, centre, 0, back, back)).astype(np.float32)


def true_label(time):
    return next((s.label.value for s in TRUTH if s.start <= time < s.end), "none")
