"""From frames to labelled segments."""

import itertools
from dataclasses import dataclass

import numpy as np

from ml.arrays import Floats, Mask, close_gaps, drop_runs, moving_sum, runs, sigmoid
from ml.clock import FRAME_RATE, to_frames
from ml.segments import LONGEST_PAUSE, Label, Segment
from ml.speech.frames import Frames


@dataclass(frozen=True)
class Segmenter:
    """The settings belong to a trained model, and are stored with each of its runs."""

    speech_threshold: float = -0.25  # log-odds
    shortest_speech: float = 0.16  # s
    # A stretch whose mean log-odds of speech stay under this is dropped whole.
    weakest_speech: float = 1.0
    # A song lasts, so singing nearby is evidence against speech: log-odds, and how far it reaches.
    song_penalty: float = 6.0
    song_reach: float = 8.0  # s
    # Log-odds that pass from speech to singing where a voice goes on unbroken over a loud loop.
    rap_penalty: float = 0.0
    # Evidence, in log-odds times seconds, that it takes to change gender inside a stretch.
    change_cost: float = 1.5
    # Of a voice's mean log-odds, beside its line's. Systems from before voices were scored without.
    voice_weight: float = 0.0
    # Confidence is a logistic function of `evidence`, with these weights. Stored weights keep
    # their meaning, since new evidence goes last and counts for nothing where it has no weight.
    calibration: tuple[float, ...] = (0.0, 1.0, 0.0, 0.0)
    # As in Kumar et al.: confidence rests on the gender model alone, and ROVER votes with twice
    # its distance from 0.5.
    equation_2: bool = False

    def segments(self, frames: Frames) -> list[Segment]:
        speech = self.speech(frames)
        found = [
            self.spoken(frames, start + turn_start, start + turn_stop)
            for start, stop in runs(speech)
            for turn_start, turn_stop in self._turns(frames, start, stop)
        ]
        return sorted(found + self._sung(frames, speech))

    def speech(self, frames: Frames) -> Mask:
        rap = self._rap(frames)
        spoken, sung = sigmoid(frames.speech - rap), sigmoid(frames.singing + rap)
        reach = to_frames(self.song_reach)
        sung_nearby, spoken_nearby = moving_sum(sung, reach), moving_sum(spoken, reach)
        # The added second keeps a lone doubtful syllable from counting as a song.
        sung_share = sung_nearby / (sung_nearby + spoken_nearby + FRAME_RATE)
        log_odds = moving_sum(frames.speech - rap, 1) / 3 - self.song_penalty * np.clip(
            2.5 * sung_share - 0.75, 0, 1
        )
        speech = close_gaps(log_odds > self.speech_threshold, LONGEST_PAUSE * FRAME_RATE)
        speech = drop_runs(speech, self.shortest_speech * FRAME_RATE)
        for start, stop in runs(speech):
            if log_odds[start:stop].mean() < self.weakest_speech:
                speech[start:stop] = False
        return speech

    def _rap(self, frames: Frames) -> Floats:
        """Dialogue over a beat has pauses, and unbroken talk seldom has a loud beat."""
        reach = to_frames(self.song_reach)
        voiced = moving_sum(sigmoid(frames.speech) + sigmoid(frames.singing), reach) / (2 * reach)
        unbroken = np.clip((voiced - 0.7) / 0.2, 0, 1)
        return self.rap_penalty * unbroken * sigmoid(frames.column("repetition"))

    def _turns(self, frames: Frames, start: int, stop: int) -> list[tuple[int, int]]:
        """Splits a stretch where the voice changes gender: Viterbi search over two states."""
        evidence = frames.gender_evidence[start:stop]
        if evidence.min() >= 0 or evidence.max() <= 0:
            return [(0, stop - start)]
        cost = self.change_cost * FRAME_RATE
        lead, leads = 0.0, []  # of the best path that ends in a woman's voice over the man's
        for value in evidence.tolist():
            lead = min(max(lead, -cost), cost) + value
            leads.append(lead)
        is_female, edges = leads[-1] > 0, [len(leads)]
        for frame in range(len(leads) - 2, -1, -1):
            if leads[frame] < -cost if is_female else leads[frame] > cost:
                is_female = not is_female
                edges.append(frame + 1)
        edges = [0, *reversed(edges)]
        return list(itertools.pairwise(edges))

    def spoken(self, frames: Frames, start: int, stop: int) -> Segment:
        """The frames from start to stop as one segment of speech."""
        label = Label.FEMALE if frames.gender_evidence[start:stop].sum() > 0 else Label.MALE
        if self.equation_2:
            confidence = sigmoid(np.abs(frames.female[start:stop].mean()))
        else:
            terms = zip(self.calibration, evidence(frames, start, stop), strict=False)
            confidence = sigmoid(np.sum([weight * value for weight, value in terms]))
        return Segment(start / FRAME_RATE, stop / FRAME_RATE, label, round(float(confidence), 4))

    def _sung(self, frames: Frames, speech: Mask) -> list[Segment]:
        sung = sigmoid(frames.singing + self._rap(frames))
        singing = close_gaps(moving_sum(sung, 5) / 11 > 0.5, FRAME_RATE) & ~speech
        return [
            Segment(
                start / FRAME_RATE,
                stop / FRAME_RATE,
                Label.SINGING,
                round(float(sung[start:stop].mean()), 4),
            )
            for start, stop in runs(drop_runs(singing, FRAME_RATE))
        ]


def evidence(frames: Frames, start: int, stop: int) -> Floats:
    """What a spoken segment's confidence rests on: its gender, its being speech, its length."""
    length = stop - start
    gender = abs(frames.gender_evidence[start:stop].sum()) / length
    return np.array(
        [1, gender, frames.speech[start:stop].sum() / length, np.log(length / FRAME_RATE)]
    )
