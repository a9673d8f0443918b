"""The training split, sorted into the pools that scenes draw from."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.random import Generator

from ml.clock import to_frames
from ml.training import extra_audio
from ml.training.corpus import Corpus, Recording

SPLIT = "train"
# Acted corpora repeat a dozen sentences, which the network would learn by heart. So none weighs
# more than this part of all the read speech.
MOST_ACTED = 0.3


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
        sources = np.array([clip.source for clip in own])
        for source, weight in _source_weights(clips).items():
            if (inside := sources == source).any():
                weights[inside] *= weight / weights[inside].sum()
        return cls(own, weights.tolist())

    def draw(self, rng: Generator) -> Recording:
        return self.clips[np.searchsorted(self._cumulative, rng.random() * self._cumulative[-1])]


@dataclass(frozen=True)
class Ingredients:
    """The first pools are enough for the papers' systems. `complete` adds the rest."""

    speech: dict[str, Pool]  # by gender
    calls: Pool
    singing: Pool
    cries: Pool
    music: Pool
    ambience: Pool
    noises: Pool
    restyled_speech: dict[str, Pool] = field(default_factory=dict)  # by gender, as is the next
    vocoded_songs: dict[str, Pool] = field(default_factory=dict)
    raps: dict[tuple[str, float], Pool] = field(default_factory=dict)  # by gender and tempo
    children: Pool | None = None
    words: Pool | None = None
    drums: Pool | None = None

    @classmethod
    def of(cls, corpus: Corpus) -> Ingredients:
        return cls(
            speech=_by_gender([clip for clip in corpus.speech(SPLIT) if clip.is_adult]),
            calls=Pool([clip for clip in corpus.game_lines(SPLIT) if clip.active.any()]),
            singing=Pool(corpus.sounds(SPLIT, "singing")),
            cries=Pool(corpus.sounds(SPLIT, "vocal")),
            music=Pool(corpus.music(SPLIT)),
            ambience=Pool(corpus.sounds(SPLIT, "ambient")),
            noises=Pool(corpus.sounds(SPLIT, "effects") + corpus.game_sounds(SPLIT)),
        )

    @classmethod
    def complete(cls, corpus: Corpus, vocoded: int) -> Ingredients:
        from ml.training.vocoder import restyle_all  # only this needs the `train` extra

        basic, rng = cls.of(corpus), np.random.default_rng(0)
        # Vocoding is slow, so it gets only so many of the shorter recordings.
        drawn = (pool.draw(rng) for _ in range(vocoded) for pool in basic.speech.values())
        short = list({r.name: r for r in drawn if len(r.active) < to_frames(7)}.values())
        takes = corpus.cache(restyle_all)(short[:vocoded], 0)
        rapped = [take for take in takes if take.facts["style"] == "rapped"]
        return replace(
            basic,
            calls=Pool([*basic.calls.clips, *extra_audio.calls(corpus)]),
            cries=Pool([*basic.cries.clips, *extra_audio.cries(corpus)]),
            music=Pool([*basic.music.clips, *extra_audio.music(corpus)]),
            noises=Pool([*basic.noises.clips, *extra_audio.effects(corpus)]),
            restyled_speech=_by_gender(
                [take for take in takes if take.facts["style"] not in ("sung", "rapped")]
            ),
            vocoded_songs=_by_gender([take for take in takes if take.facts["style"] == "sung"]),
            raps={
                kind: Pool([take for take in rapped if _kind_of_rap(take) == kind])
                for kind in sorted(set(map(_kind_of_rap, rapped)))
            },
            children=Pool([r for r in corpus.speech(SPLIT) if r.is_child and r.active.any()]),
            words=Pool(extra_audio.words(corpus)),
            drums=Pool(extra_audio.drums(corpus)),
        )


def _source_weights(clips: Sequence[Recording]) -> dict[str, float]:
    """A source weighs more for its speakers and for its hours, but slowly."""
    weights = {}
    for source in {clip.source for clip in clips}:
        own = [clip for clip in clips if clip.source == source]
        speakers = len({clip.facts["speaker"] for clip in own})
        weights[source] = (speakers * sum(len(clip.samples) for clip in own)) ** 0.25
    acted = {clip.source for clip in clips if clip.facts["emotion"]}
    read = math.fsum(weight for source, weight in weights.items() if source not in acted)
    return weights | {s: min(2 * weights[s], MOST_ACTED * read or math.inf) for s in acted}


def _by_gender(clips: list[Recording]) -> dict[str, Pool]:
    return {gender: Pool.of_speakers(clips, gender) for gender in ("female", "male")}


def _kind_of_rap(take: Recording) -> tuple[str, float]:
    return take.facts["gender"], float(take.facts["sixteenth"])
