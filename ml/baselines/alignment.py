"""When a cue's words are spoken. wav2vec 2.0 takes the place of Hebbar et al.'s Gentle."""

import importlib.util
import json
import re
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np

from ml import hub
from ml.arrays import Floats
from ml.baselines.ctc import ANYTHING, best_path
from ml.cue_labels import around
from ml.cues import Cue
from ml.errors import InputError
from ml.media.tracks import Track
from ml.segments import LONGEST_PAUSE
from ml.timeline import Span, union

REPOSITORY = "facebook/wav2vec2-base-960h"
REVISION = "22aad52d435eb6dbaf354bdad9b0da84ce7d6156"
FILES = ("config.json", "model.safetensors", "vocab.json")
STEP = 0.02  # s
LONGEST_CUE = 20  # s; a longer one is a sign or a credit
# The mean cost of a letter above which a cue, or one word of it, is taken not to be there.
WORST_CUE = 2.5
WORST_WORD = 6.0
# The model marks a letter at one step, a little inside its sound.
_BEFORE, _AFTER = 0.04, 0.08  # s


def can_align() -> bool:
    return importlib.util.find_spec("transformers") is not None


class Aligner:
    """English only."""

    def __init__(self) -> None:
        if not can_align():
            raise InputError("Aligning needs an extra. In the source: pip install '.[align]'")
        from transformers import Wav2Vec2ForCTC, logging

        logging.set_verbosity_error()
        logging.disable_progress_bar()
        try:
            folder = hub.fetch(REPOSITORY, REVISION, *FILES)
        except OSError as error:
            raise InputError(f"The aligner ({REPOSITORY}) could not be fetched: {error}") from error
        self._network = Wav2Vec2ForCTC.from_pretrained(folder, local_files_only=True)
        self._letters: dict[str, int] = json.loads((folder / "vocab.json").read_text())

    def align(self, path: Path, track: Track, cues: Sequence[Cue]) -> Iterator[list[Span]]:
        """For each cue, in order of time, its speech: nothing if its words were not heard."""
        # Imported here, as the web process asks `can_align` and decodes nothing.
        from ml.media.spans import read_spans

        spans = [around(cue.start, min(cue.end, cue.start + LONGEST_CUE)) for cue in cues]
        for cue, span, samples in zip(cues, spans, read_spans(path, track, spans), strict=True):
            found = self.speech(samples, cue.spoken) if cue.is_dialogue else []
            yield [(span[0] + start, span[0] + end) for start, end in found]

    def speech(self, samples: Floats, text: str) -> list[Span]:
        """The aligned words, with the short pauses between them."""
        words = self._words(text)
        # Other lines may sound before and after this one.
        owners, tokens = [-1], [ANYTHING]
        for number, word in enumerate(words):
            owners += [*[number] * len(word), -1]
            tokens += [*word, self._letters["|"]]
        tokens[-1] = ANYTHING
        letters = sum(token != ANYTHING for word in words for token in word)
        if not letters or not (path := best_path(self._regret(samples), tokens)):
            return []
        positions, costs = path
        if costs.sum() / letters > WORST_CUE:
            return []
        word_at = np.where(positions < 0, -1, np.array(owners)[positions])
        heard = []
        for number, word in enumerate(words):
            first, last = np.flatnonzero(word_at == number)[[0, -1]].tolist()
            if ANYTHING not in word and costs[first : last + 1].sum() / len(word) <= WORST_WORD:
                heard.append((max(0, first * STEP - _BEFORE), (last + 1) * STEP + _AFTER))
        pauses = [(a[1], b[0]) for a, b in pairwise(heard) if 0 < b[0] - a[1] < LONGEST_PAUSE]
        return union(heard + pauses)

    def _words(self, text: str) -> list[list[int]]:
        """A number may be said in many ways, so it matches anything and stays unlabelled."""
        plain = unicodedata.normalize("NFKD", text.upper().replace("’", "'"))
        plain = "".join(letter for letter in plain if not unicodedata.combining(letter))
        return [
            [ANYTHING] if word[0].isdigit() else [self._letters[letter] for letter in word]
            for word in re.findall(r"[A-Z]+(?:'[A-Z]+)*|\d[\w.,:]*", plain)
        ]

    def _regret(self, samples: Floats) -> Floats:
        import torch

        normalised = (samples - samples.mean()) / (samples.std() + 1e-7)
        with torch.inference_mode():
            scores = self._network(torch.from_numpy(normalised)[None]).logits[0].numpy()
        return np.asarray(scores.max(axis=1, keepdims=True) - scores)
