"""How well voices match a recording's true speakers."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import astuple, dataclass

import numpy as np
from scipy.optimize import linear_sum_assignment

from ml.arrays import Floats
from ml.scoring.confusion import ratio
from ml.timeline import Span, covered, pieces

Turn = tuple[float, float, Hashable]  # who speaks from when to when; None is nobody in particular


@dataclass(frozen=True)
class VoiceScores:
    """Seconds of the true speakers' speech, so films pool with `+`."""

    spoken: float = 0
    found: float = 0  # that the output calls speech
    voiced: float = 0  # and gives a voice
    right: float = 0  # on its speaker's voice, when each speaker is matched with one voice
    pure: float = 0  # on a voice in which its speaker speaks most

    @classmethod
    def of(cls, reference: Sequence[Turn], output: Sequence[Turn]) -> VoiceScores:
        middles, lengths = pieces((start, end) for start, end, _ in [*reference, *output])
        speakers = _presence(reference, middles) * lengths
        voices = _presence([turn for turn in output if turn[2] is not None], middles)
        shared = speakers @ voices.T
        spoken = speakers.sum(axis=0)
        return cls(
            spoken=float(spoken.sum()),
            found=float(spoken @ covered(((start, end) for start, end, _ in output), middles)),
            voiced=float(spoken @ voices.any(axis=0)),
            right=float(shared[linear_sum_assignment(shared, maximize=True)].sum()),
            pure=float(shared.max(axis=0, initial=0).sum()),
        )

    def __add__(self, other: VoiceScores) -> VoiceScores:
        return VoiceScores(*np.add(astuple(self), astuple(other)).tolist())

    @property
    def missed(self) -> float | None:
        return ratio(self.spoken - self.found, self.spoken)

    @property
    def wrong(self) -> float | None:
        """Of the speech that was found. Having no voice counts as being on the wrong one."""
        return ratio(self.found - self.right, self.found)

    @property
    def purity(self) -> float | None:
        return ratio(self.pure, self.voiced)


def _presence(turns: Sequence[Turn], times: Floats) -> Floats:
    """(speakers, times): 1 where each one speaks."""
    spans: dict[Hashable, list[Span]] = defaultdict(list)
    for start, end, who in turns:
        spans[who].append((start, end))
    rows = [covered(own, times) for own in spans.values()]
    return np.array(rows, float).reshape(len(rows), len(times))
