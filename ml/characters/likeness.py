"""Which of a film's voices sound alike, and how a voice that holds two speakers comes apart."""

from collections.abc import Sequence
from itertools import compress

import numpy as np

from ml.arrays import Floats
from ml.characters.cast import Character
from ml.characters.lines import Line, by_voice, edges_of, seconds_of

ALIKE = 0.62  # the cosine above which a merge is suggested; chosen on `dev` films
SHORTEST = 3.0  # s that a voice speaks; merging smaller ones is not worth a person's time
_FEW_VOICES = 5  # their mean says more about them than about the recording


class Sounds:
    """`vectors` are the embeddings of the pieces of speech at `spans`, which are in order."""

    def __init__(self, lines: Sequence[Line], spans: Floats, vectors: Floats) -> None:
        self._middles = spans.mean(axis=1)
        seconds = np.diff(spans).astype(np.float32)
        self._sums = np.cumulative_sum(vectors * seconds, axis=0, include_initial=True)
        means = {key: _unit(self._of(own).sum(axis=0)) for key, own in by_voice(lines).items()}
        # What all voices have in common is the recording's, and makes strangers seem alike.
        common = sum(means.values()) / (len(means) + _FEW_VOICES)
        self.voices = {key: _unit(mean - common) * mean.any() for key, mean in means.items()}

    def likeness(self, keys: Sequence[str]) -> Floats:
        """(keys, keys): the cosines between these voices."""
        vectors = np.array([self.voices[key] for key in keys]).reshape(-1, self._sums.shape[1])
        return vectors @ vectors.T

    def alike(self, cast: Sequence[Character]) -> list[tuple[Character, Character]]:
        """Voices that may be one speaker's, the most alike first."""
        cast = [own for own in cast if own.is_dialogue and own.seconds >= SHORTEST]
        likeness = self.likeness([own.key for own in cast])
        pairs = np.argwhere(np.triu(likeness > ALIKE, 1)).tolist()
        pairs.sort(key=lambda pair: -likeness[*pair])
        return [(cast[one], cast[other]) for one, other in pairs]

    def other_speaker(self, lines: Sequence[Line]) -> list[Line]:
        """The smaller of the two groups that these lines fall into; empty if there are not two."""
        sums = self._of(lines)
        lengths = np.linalg.norm(sums, axis=1, keepdims=True)
        points = _unit(sums) - _unit(sums.sum(axis=0))
        # Two-means, from a cut across the direction in which the lines differ most.
        side = np.linalg.svd(points * np.sqrt(lengths), full_matrices=False).U[:, 0] > 0
        for _ in range(5):
            side = sums @ (_unit(sums[side].sum(axis=0)) - _unit(sums[~side].sum(axis=0))) > 0
        return min(list(compress(lines, side)), list(compress(lines, ~side)), key=seconds_of)

    def _of(self, lines: Sequence[Line]) -> Floats:
        """For each line, the sum of its pieces' vectors, weighted by their seconds."""
        first, last = self._middles.searchsorted(edges_of(lines)).T
        return np.asarray(self._sums[last] - self._sums[first])


def _unit(vectors: Floats) -> Floats:
    return np.asarray(vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-6))
