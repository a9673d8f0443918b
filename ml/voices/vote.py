"""Labels each line by its own sound and by the rest of its voice.

An excited man can sound like a woman for a line, but not for a film. The vote is soft and has a
limit, since a voice may hold another speaker's lines: one that is sure of itself overrules it.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ml.arrays import Floats, sigmoid
from ml.clock import FRAME_RATE, to_frames
from ml.segments import GENDERS, Label, Segment
from ml.speech.frames import Frames
from ml.speech.segmenter import Segmenter


@dataclass(frozen=True)
class Vote:
    most: float = 6.0  # log-odds that a voice can add
    half_say: float = 2.0  # s of other lines that give a voice half its weight
    # Line and voice share their mistakes, so sway lowers their sum, by this part for each unit.
    overlap: float = 0.08
    # A woman called a child leaves the share, so it takes a whole voice: this long, and this sure.
    child_seconds: float = 4.0
    child_log_odds: float = 1.0

    def label(
        self, lines: Sequence[Segment], frames: Frames, segmenter: Segmenter
    ) -> list[Segment]:
        """A line with no voice keeps its own label."""
        voiced = [line for line in lines if line.voice]
        own = np.array([_evidence(line, frames) for line in voiced]).reshape(-1, 3)
        _, voices = np.unique([line.voice or 0 for line in voiced], return_inverse=True)
        whole = np.zeros_like(own)
        np.add.at(whole, voices, own)
        whole = whole[voices]
        rest = whole - own
        leans = rest[:, 1:] / (rest[:, :1] + self.half_say)
        sway = np.clip(segmenter.voice_weight * leans, -self.most, self.most)
        seconds, _, child = whole.T
        of_child = (seconds >= self.child_seconds) & (child > self.child_log_odds * seconds)
        child = np.where(of_child, own[:, 2] / own[:, 0] + sway[:, 1], -np.inf)
        labelled = [
            self._labelled(line, frames, segmenter, *odds)
            for line, *odds in zip(voiced, sway[:, 0].tolist(), child.tolist(), strict=True)
        ]
        return _joined(sorted([*labelled, *(line for line in lines if not line.voice)]))

    def _labelled(
        self, line: Segment, frames: Frames, segmenter: Segmenter, sway: float, child: float
    ) -> Segment:
        """The system's own rule and calibration, on frames that the voice has swayed."""
        own = _frames_of(line, frames)
        if child > 0:
            own.female[:] = child  # being a child is then what the confidence is about
        else:
            own.female[:] = (own.female + sway) / (1 + self.overlap * abs(sway))
        found = segmenter.spoken(own, 0, len(own))
        return replace(
            line, label=Label.CHILD if child > 0 else found.label, confidence=found.confidence
        )


def as_labelled(frames: Frames, segments: Sequence[Segment]) -> Frames:
    """Where the dubs have outvoted the frames, their word stands for the line's own."""
    turned = Frames(frames.log_odds.copy())
    for segment in (own for own in segments if own.label in GENDERS):
        span = slice(to_frames(segment.start), to_frames(segment.end))
        if (frames.gender_evidence[span].sum() > 0) != (segment.label is Label.FEMALE):
            turned.female[span] *= -1
    return turned


def _frames_of(line: Segment, frames: Frames) -> Frames:
    return Frames(frames.log_odds[to_frames(line.start) : to_frames(line.end)].copy())


def _evidence(line: Segment, frames: Frames) -> Floats:
    """Seconds of speech, and those times the log-odds of a woman and of a child."""
    own = _frames_of(line, frames)
    seconds = sigmoid(own.speech) / FRAME_RATE
    return np.array([seconds.sum() + 1e-6, seconds @ own.female, seconds @ own.child])


def _joined(lines: Sequence[Segment]) -> list[Segment]:
    """A line that was cut where its gender seemed to change is one line again."""
    joined: list[Segment] = []
    for line in lines:
        last = joined[-1] if joined else None
        if (
            last
            and line.voice
            and (last.end, last.voice, last.label) == (line.start, line.voice, line.label)
        ):
            weights = [last.duration, line.duration]
            confidence = np.average([last.confidence, line.confidence], weights=weights)
            joined[-1] = replace(last, end=line.end, confidence=round(float(confidence), 4))
        else:
            joined.append(line)
    return joined
