"""Fits a segment's confidence to how often such segments are right, on unseen speakers."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import scipy.optimize

from ml.arrays import Floats
from ml.clock import to_frames
from ml.segments import GENDERS, Segment
from ml.speech.frames import Frames
from ml.speech.segmenter import Segmenter, evidence
from ml.timeline import seconds_by_bin


def are_right(segments: Sequence[Segment], reference: Sequence[Segment]) -> Floats:
    """1 for each segment whose label holds for most of its length, else 0. They are in order."""
    edges = np.array([time for segment in segments for time in (segment.start, segment.end)])
    labels = {segment.label for segment in segments}
    held = {label: seconds_by_bin(reference, label, edges)[::2] for label in labels}
    return np.array([held[s.label][i] > s.duration / 2 for i, s in enumerate(segments)], float)


def calibrate(segmenter: Segmenter, frames: Frames, reference: Sequence[Segment]) -> Segmenter:
    spoken = [segment for segment in segmenter.segments(frames) if segment.label in GENDERS]
    inputs = np.array([evidence(frames, to_frames(s.start), to_frames(s.end)) for s in spoken])
    signs = 2 * are_right(spoken, reference) - 1

    def cost(weights: Floats) -> float:
        return np.logaddexp(0, -signs * (inputs @ weights)).sum() + np.square(weights[1:]).sum()

    fitted = scipy.optimize.minimize(cost, np.zeros(inputs.shape[1])).x
    return replace(segmenter, calibration=tuple(fitted.round(4).tolist()))
