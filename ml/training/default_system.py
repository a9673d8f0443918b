"""The recipe behind the shipped head: train on `train`, calibrate on `dev`."""

from collections.abc import Callable
from pathlib import Path

import numpy as np

from ml.scoring.confusion import Confusion
from ml.training.calibration import calibrate
from ml.training.conversations import adults, frames_of, over_sound, reference
from ml.training.corpus import Corpus
from ml.training.ingredients import Ingredients
from ml.training.loop import Recipe, frozen_encoder, save_head, train_head
from ml.voice.segmenter import Segmenter
from ml.voice.system import System


def train(
    corpus: Corpus, recipe: Recipe, device: str, out: Path, report: Callable[[str], None]
) -> None:
    report("Reading the corpus. The first time, vocoding it takes some minutes.")
    checkpoint = corpus.work / f"seed-{recipe.seed}-rounds-{recipe.rounds}.pt"
    encoder = frozen_encoder(corpus.work, device)
    head = train_head(Ingredients.of(corpus, "train"), encoder, recipe, checkpoint, device, report)

    draft = System("draft", corpus.work / "uncalibrated.safetensors")
    save_head(head, Segmenter(), draft.head)
    speech = corpus.speech("dev")
    women, men = adults(speech, "female"), adults(speech, "male")
    clips = 2 * (men + women * round(len(men) / len(women)))  # as many of each, roughly
    lines, _, sound = over_sound(clips, corpus, "dev", np.random.default_rng(recipe.seed))
    frames, truth = frames_of(sound, draft.model), reference(lines)
    segmenter = calibrate(Segmenter(), frames, truth)
    save_head(head, segmenter, out)
    scores = Confusion.of(truth, segmenter.segments(frames), (0, frames.duration), collar=0.3)
    report(f"Identification error on dev: {scores.identification_error:.1%}. Wrote {out}")
