"""The training split, sorted into the pools that scenes draw from."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator

from ml.clock import to_frames
from ml.training.corpus import Corpus, Recording

SPLIT = "train"


class Pool:
    """Clips to draw from, by weight."""

    def __init__(self, clips: Sequence[Recording], weights: Sequence[float] | None = None) -> None:
        self.clips = clips
        self._cumulative = np.cumsum(weights or [np.sqrt(len(clip.samples)) for clip in clips])

    @classmethod
    def of_speakers(cls, clips: Sequence[Recording], gender: str) -> Pool:
        """Each source weighs the same for women as for men, or its sound would give gender away.

        Actors weigh more, and speakers nearly alike however much they recorded.
        """
        own = [clip for clip in clips if clip.facts["gender"] == gender and clip.active.any()]
        takes = Counter(clip.facts["speaker"] for clip in own)
        weights = np.array([takes[clip.facts["speaker"]] ** -0.6 for clip in own])
        for source in {clip.source for clip in own}:
            inside = np.array([clip.source == source for clip in own])
            recorded = [clip.facts for clip in clips if clip.source == source]
            acted = 4 if recorded[0]["emotion"] else 1
            speakers = len({facts["speaker"] for facts in recorded})
            weights[inside] *= acted * np.sqrt(speakers) / weights[inside].sum()
        return cls(own, weights.tolist())

    def draw(self, rng: Generator) -> Recording:
        return self.clips[np.searchsorted(self._cumulative, rng.random() * self._cumulative[-1])]


@dataclass(frozen=True)
class Ingredients:
    speech: dict[str, Pool]  # by gender, as are the next two
    restyled_speech: dict[str, Pool]
    vocoded_songs: dict[str, Pool]
    calls: Pool
    singing: Pool
    cries: Pool
    music: Pool
    ambience: Pool
    noises: Pool

    @classmethod
    def of(cls, corpus: Corpus) -> Ingredients:
        speech = _by_gender(_adults(corpus))
        return cls(
            speech=speech,
            restyled_speech=speech,
            vocoded_songs={},
            calls=Pool([clip for clip in corpus.game_lines(SPLIT) if clip.active.any()]),
            singing=Pool(corpus.sounds(SPLIT, "singing")),
            cries=Pool(corpus.sounds(SPLIT, "vocal")),
            music=Pool(corpus.music(SPLIT)),
            ambience=Pool(corpus.sounds(SPLIT, "ambient")),
            noises=Pool(corpus.sounds(SPLIT, "effects") + corpus.game_sounds(SPLIT)),
        )

    def with_vocoded_takes(self, corpus: Corpus) -> Ingredients:
        from ml.training.vocoder import restyle_all  # only this needs the `train` extra

        few = {_take(c): c for c in _adults(corpus) if len(c.active) < to_frames(7)}
        takes = corpus.cache(restyle_all)(list(few.values()), 0)
        return replace(
            self,
            restyled_speech=_by_gender([t for t in takes if t.facts["style"] != "sung"]),
            vocoded_songs=_by_gender([t for t in takes if t.facts["style"] == "sung"]),
        )


def _adults(corpus: Corpus) -> list[Recording]:
    return [clip for clip in corpus.speech(SPLIT) if clip.is_adult]


def _by_gender(clips: list[Recording]) -> dict[str, Pool]:
    return {gender: Pool.of_speakers(clips, gender) for gender in ("female", "male")}


def _take(clip: Recording) -> str:
    """Vocoding is slow, and where speakers abound one take of each is plenty."""
    abound = clip.source == "commonvoice" and clip.facts["gender"] == "male"
    return clip.facts["speaker"] if abound else clip.name
