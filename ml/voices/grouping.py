"""Groups pieces of speech into voices, without being told how many there are.

A piece's embedding is taken to be its speaker's plus noise, which shrinks as the piece gets longer.
That says how alike two groups' speakers are however little each has said, so one threshold serves
a lead and an extra. Merging groups and moving single pieces then take turns.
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
    precision: float = 0.48  # the ratio of speaker to noise in a second of speech
    dimensions: float = 50  # of the noise, in effect
    # How alike two groups' speakers must be to merge: at first, and once pieces have moved.
    first_likeness: float = 0.75
    later_likeness: float = 0.8
    caution: float = 0.5  # standard errors that are taken off a likeness
    # Whoever speaks nearby is the likeliest, and most of all with no pause between.
    scene_seconds: float = 30
    unbroken: float = 4
    stranger: float = 0.03  # the prior odds that a piece is of nobody else's voice

    def group(self, embeddings: Embeddings) -> Integers:
        """Each piece's voice, as a number from 0 in no order, or `NO_VOICE`."""
        spans = embeddings.spans
        seconds = np.diff(spans).ravel()
        weights = (self.precision * seconds / (1 + seconds / 10)).astype(np.float32)
        # Scaled so that the speaker's part of each has length 1.
        points = embeddings.vectors * np.sqrt(1 + 1 / weights)[:, None]
        voices = np.full(len(points), NO_VOICE)
        for start in range(0, len(points), BLOCK):
            seen = slice(start + BLOCK)
            voices[start:][:BLOCK] = MOST_VOICES + np.arange(len(voices[start:][:BLOCK]))
            voices[seen] = self._merge(
                points[seen], weights[seen], voices[seen], self.first_likeness
            )
        for _ in range(2):
            voices = self._move(points, weights, spans, voices)
            voices = self._merge(points, weights, voices, self.later_likeness)
        return self._move(points, weights, spans, voices)

    def _merge(self, points: Floats, weights: Floats, voices: Integers, least: float) -> Integers:
        """In each round, all pairs of groups that are each other's nearest."""
        grouped = voices != NO_VOICE
        if not grouped.any():
            return voices
        names, groups = np.unique(voices[grouped], return_inverse=True)
        # A group is its weighted sum, with its weight in a last column.
        weighted = np.column_stack([points * weights[:, None], weights])[grouped]
        sums = _add_up(weighted, groups, len(names))
        while True:
            means, noise = sums[:, :-1] / sums[:, -1:], 1 / sums[:, -1:]
            error = np.sqrt((noise + noise.T + noise * noise.T) / self.dimensions)
            likeness = means @ means.T - self.caution * error
            np.fill_diagonal(likeness, -np.inf)
            own, nearest = np.arange(len(sums)), likeness.argmax(axis=1)
            joins = (nearest[nearest] == own) & (nearest < own) & (likeness[own, nearest] > least)
            if not joins.any():
                break
            names, into = np.unique(np.where(joins, nearest, own), return_inverse=True)
            sums, groups = _add_up(sums, into, len(names)), into[groups]
        ranks = (-sums[:, -1]).argsort(kind="stable").argsort()[groups]
        merged = voices.copy()
        merged[grouped] = np.where(ranks < MOST_VOICES, ranks, NO_VOICE)
        return merged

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
