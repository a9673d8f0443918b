"""The recipe behind the shipped head: train on `train`, calibrate on `dev` and on acting."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from numpy.random import Generator

from ml.hashes import sha256_of
from ml.segments import GENDERS
from ml.speech.graphs import load_network
from ml.speech.network import COLUMNS, Head
from ml.speech.segmenter import Segmenter
from ml.speech.system import System
from ml.speech.system_file import SystemFile
from ml.training.acted_lines import acted_lines
from ml.training.calibration import calibrate
from ml.training.conversations import adults, frames_of, over_sound, reference
from ml.training.corpus import Corpus, Recording
from ml.training.ingredients import Ingredients, Pool
from ml.training.loop import Example, Recipe, Report, Training, save_system
from ml.training.scenes import Scene
from ml.training.truth import head_loss

RECIPE = Recipe(rounds=160, scenes_per_round=768, passes=3, batch_size=16, learning_rate=2.5e-3)
FINE_TUNING = replace(RECIPE, rounds=6, passes=2, learning_rate=1e-3)
KEPT = 0.5  # of the first weights, since a short run also forgets some of what a long one taught
UNCALIBRATED = SystemFile(
    Segmenter(speech_threshold=-0.5, weakest_speech=0.5, rap_penalty=1.5, voice_weight=4),
    columns=COLUMNS,
)
CALIBRATION_LINES = 800


def train(
    corpus: Corpus, recipe: Recipe, device: str, out: Path, report: Report, first: Path | None
) -> None:
    """From the head in the file `first`, or from nothing."""
    start = Head.load(first) if first else None
    report("Reading the corpus. The first time, vocoding it takes some minutes.")
    ingredients = Ingredients.complete(corpus, vocoded=360 if first else 2400)
    data = ingredients, first and sha256_of(first)
    training = Training(recipe, device).resumable("default", data, corpus.work, report)
    head = fine_tune(start, ingredients, training) if start else train_head(ingredients, training)
    save_calibrated(head, corpus, out)
    report(f"Wrote {out}")


def train_head(ingredients: Ingredients, training: Training) -> Head:
    torch.manual_seed(training.recipe.seed)
    head = Head()

    def standardise(features: torch.Tensor) -> None:
        sample = features[:256].flatten(0, 1).float()
        head.mean[:], head.scale[:] = sample.mean(dim=0), 1 / (sample.std(dim=0) + 1e-3)

    training.fit(head, _scenes(ingredients, training.device), head_loss, standardise)
    return head


def fine_tune(start: Head, ingredients: Ingredients, training: Training) -> Head:
    """`start` may lack the branch for age, which therefore goes on learning alone."""
    torch.manual_seed(training.recipe.seed)
    head, first, draw = Head(), start.state_dict(), _scenes(ingredients, training.device)
    head.load_state_dict(head.state_dict() | first)
    training.fit(head, draw, head_loss)

    assert head.age
    head.requires_grad_(False)
    head.age.requires_grad_()
    recipe = replace(training.recipe, passes=6, learning_rate=2 * training.recipe.learning_rate)
    checkpoint = training.checkpoint and training.checkpoint.with_suffix(".age.pt")
    replace(training, recipe=recipe, checkpoint=checkpoint).fit(head, draw, head_loss)

    tuned = head.state_dict()
    head.load_state_dict(tuned | {name: tuned[name].lerp(first[name], KEPT) for name in first})
    return head


def _scenes(ingredients: Ingredients, device: str) -> Callable[[Generator], Example]:
    # As analyses run it, so that on a CPU the head learns from the 8-bit features.
    encoder = load_network(None, device)

    def draw(rng: Generator) -> Example:
        scene = Scene(ingredients, rng)
        return encoder(scene.samples), scene.truth

    return draw


def save_calibrated(head: Head, corpus: Corpus, out: Path) -> None:
    draft = System("draft", corpus.work / "uncalibrated.safetensors")
    save_system(head, UNCALIBRATED, draft.weights)
    rng = np.random.default_rng(0)
    read, acted = corpus.speech("dev"), acted_lines(corpus)
    clips = [clip for voices in (read, acted) for clip in _balanced(voices, rng)]
    lines, _, sound = over_sound(clips, corpus, "dev", rng)
    segmenter = calibrate(draft.segmenter, frames_of(sound, draft), reference(lines))
    save_system(head, replace(UNCALIBRATED, segmenter=segmenter), out)


def _balanced(clips: list[Recording], rng: Generator) -> list[Recording]:
    """As many lines by women as by men."""
    pools = [Pool.of_speakers(adults(clips, gender), gender) for gender in GENDERS]
    return [pool.draw(rng) for pool in pools for _ in range(CALIBRATION_LINES // 4)]
