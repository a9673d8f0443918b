"""Groups pieces of speech into voices, without being told how many there are.

A piece's embedding is taken to be its speaker's plus noise, which shrinks as the piece gets longer.
That says how alike two groups' speakers are however little each has said, so one threshold serves
a lead and an extra. Likeness rests on distance, so what a recording adds to all of its speakers
does not bring them together. Merging groups and moving single pieces take turns.
"""

from dataclasses import dataclass

import numpy as np

from ml.arrays import Floats, Integers
from ml.voices.embeddings import Embeddings

NO_VOICE = -1
BLOCK = 1000  # pieces that are compared with each other at once
MOST_VOICES = 300  # the smallest groups beyond these are dissolved


@dataclass(frozen=True)
class Grouper:
    # Parts of an embedding's squared length: what all speakers share, and what is each one's own.
    shared: float = 0.15
    own: float = 0.25
    doubt: float = 2.5  # the weight at which a group's measured length is half believed
    precision: float = 0.48  # the ratio of speaker to noise in a second of speech
    dimensions: float = 38  # of the noise, in effect
    least_likeness: float = 0.75  # of two groups' speakers, for them to merge
    caution: float = 0.5  # standard errors that are taken off a likeness
    # Whoever speaks nearby is the likeliest, and most of all with no pause between.
    scene_seconds: float = 30
    unbroken: float = 2
    stranger: float = 0.03  # the prior odds that a piece is of nobody else's voice

    def group(self, embeddings: Embeddings) -> Integers:
        """Each piece's voice, as a number from 0 in no order, or `NO_VOICE`."""
        spans = embeddings.spans
        if not len(spans):
            return np.zeros(0, int)
        seconds = embeddings.heard_seconds
        weights = (self.precision * seconds / (1 + seconds / 10)).astype(np.float32)
        points = self._points(embeddings.vectors, weights, speakers=1)
        voices = self._first_groups(points, weights)
        parts = np.bincount(voices - NO_VOICE, weights) / weights.sum()
        points = self._points(embeddings.vectors, weights, speakers=1 / float(parts @ parts))
        voices = self._first_groups(points, weights)
        for _ in range(2):
            voices = self._move(points, weights, spans, voices)
            voices = self._merge(points, weights, voices)
        return self._move(points, weights, spans, voices)

    def _points(self, vectors: Floats, weights: Floats, speakers: float) -> Floats:
        """Less what the film's microphones and mixing add, and with a speaker's part of length 1.

        The mean of many speakers is short. Whatever it has beyond that length is the recording's.
        """
        mean = weights @ vectors / weights.sum()
        usual = self.shared + self.own / speakers
        points = vectors - mean * max(0, 1 - (usual / max(float(mean @ mean), 1e-6)) ** 0.5)
        return (
            points * (np.sqrt(1 + 1 / weights) / np.linalg.norm(points, axis=1).clip(1e-6))[:, None]
        )

    def _first_groups(self, points: Floats, weights: Floats) -> Integers:
        """Each block's pieces are merged with each other, and with the groups so far."""
        voices = np.full(len(points), NO_VOICE)
        for start in range(0, len(points), BLOCK):
            seen = slice(start + BLOCK)
            voices[start:][:BLOCK] = MOST_VOICES + np.arange(len(voices[start:][:BLOCK]))
            voices[seen] = self._merge(points[seen], weights[seen], voices[seen])
        return voices

    def _merge(self, points: Floats, weights: Floats, voices: Integers) -> Integers:
        """In each round, all pairs of groups that are each other's nearest."""
        grouped = voices != NO_VOICE
        if not grouped.any():
            return voices
        names, groups = np.unique(voices[grouped], return_inverse=True)
        # A group is its weighted sum, then the sums of its squared weights and of its weights.
        weighted = np.column_stack([points * weights[:, None], weights**2, weights])[grouped]
        sums = _add_up(weighted, groups, len(names))
        while True:
            likeness = self._likeness(sums[:, :-2], sums[:, -2:-1], sums[:, -1:])
            np.fill_diagonal(likeness, -np.inf)
            own, nearest = np.arange(len(sums)), likeness.argmax(axis=1)
            is_alike = likeness[own, nearest] > self.least_likeness
            joins = (nearest[nearest] == own) & (nearest < own) & is_alike
            if not joins.any():
                break
            names, into = np.unique(np.where(joins, nearest, own), return_inverse=True)
            sums, groups = _add_up(sums, into, len(names)), into[groups]
        ranks = (-sums[:, -1]).argsort(kind="stable").argsort()[groups]
        merged = voices.copy()
        merged[grouped] = np.where(ranks < MOST_VOICES, ranks, NO_VOICE)
        return merged

    def _likeness(self, sums: Floats, squares: Floats, weights: Floats) -> Floats:
        """(groups, groups): 1 less half the squared distance between their speakers."""
        means, noise = sums / weights, 1 / weights
        # A speaker's squared length is measured between different pieces, where noise cancels.
        products = np.square(sums).sum(axis=1, keepdims=True) - squares - weights
        pairs = weights**2 - squares
        excess = (products - pairs) / (pairs + self.doubt**2)
        error = np.sqrt((noise + noise.T + noise * noise.T) / self.dimensions)
        return means @ means.T - (excess + excess.T) / 2 - self.caution * error

    def _move(self, points: Floats, weights: Floats, spans: Floats, voices: Integers) -> Integers:
        """Each piece goes to the voice that best explains it, judged without the piece itself."""
        if not (voices != NO_VOICE).any():
            return voices
        shares = (voices[:, None] == np.arange(voices.max() + 1)).astype(np.float32)
        for _ in range(5):
            shares = shares[:, shares.sum(axis=0) > 0.7]
            odds = self._log_likelihoods(points, weights, shares) + self._log_priors(spans, shares)
            odds = np.column_stack([odds, np.full(len(odds), np.log(self.stranger), np.float32)])
            odds = np.exp(odds - odds.max(axis=1, keepdims=True))
            shares += 0.7 * (odds[:, :-1] / odds.sum(axis=1, keepdims=True) - shares)
        best = odds.argmax(axis=1)
        return np.where(best == shares.shape[1], NO_VOICE, best)

    def _log_likelihoods(self, points: Floats, weights: Floats, shares: Floats) -> Floats:
        """(pieces, voices), against the piece's being a stranger's."""
        own, noise = shares * weights[:, None], 1 / weights[:, None]
        sums, square = own.T @ points, 1 + noise
        products = points @ sums.T
        sums_square = np.square(sums).sum(axis=1) - 2 * own * products + own**2 * square
        weight = 1 + own.sum(axis=0) - own  # the 1 draws a small voice's mean towards 0
        distance = square - 2 * (products - own * square) / weight + sums_square / weight**2
        variance = noise + 1 / weight
        return self.dimensions / 2 * (1 - distance / variance - np.log(variance / square))

    def _log_priors(self, spans: Floats, shares: Floats) -> Floats:
        fading = np.exp(-np.diff(spans.mean(axis=1)) / self.scene_seconds).tolist()
        before, after = np.zeros_like(shares), np.zeros_like(shares)
        for at in range(len(fading)):
            before[at + 1] = fading[at] * (before[at] + shares[at])
            after[-at - 2] = fading[-at - 1] * (after[-at - 1] + shares[-at - 1])
        nearby = before + after + np.abs(shares.sum(axis=0) - shares) / len(shares) + 1e-9
        priors = nearby / (nearby.sum(axis=1, keepdims=True) + 0.3)
        joined = np.flatnonzero(spans[1:, 0] == spans[:-1, 1])
        priors[joined] += self.unbroken * shares[joined + 1]
        priors[joined + 1] += self.unbroken * shares[joined]
        return np.log(priors)


def _add_up(rows: Floats, groups: Integers, count: int) -> Floats:
    """No group is empty."""
    order = groups.argsort(kind="stable")
    return np.add.reduceat(rows[order], np.searchsorted(groups[order], np.arange(count)))
