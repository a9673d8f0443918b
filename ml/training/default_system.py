"""The recipe behind the shipped head: train on `train`, calibrate on `dev` and on acting."""

from pathlib import Path

import numpy as np
import torch
from numpy.random import Generator

from ml.segments import GENDERS
from ml.speech.graphs import load_network
from ml.speech.network import Head
from ml.speech.segmenter import Segmenter
from ml.speech.system import System
from ml.training.acted_lines import acted_lines
from ml.training.calibration import calibrate
from ml.training.conversations import adults, frames_of, over_sound, reference
from ml.training.corpus import Corpus, Recording
from ml.training.ingredients import Ingredients, Pool
from ml.training.loop import Example, Recipe, Report, Training, save_system
from ml.training.scenes import Scene
from ml.training.truth import head_loss

RECIPE = Recipe(rounds=160, scenes_per_round=768, passes=3, batch_size=16, learning_rate=2.5e-3)
CALIBRATION_LINES = 2000


def train(corpus: Corpus, recipe: Recipe, device: str, out: Path, report: Report) -> None:
    report("Reading the corpus. The first time, vocoding it takes some minutes.")
    ingredients = Ingredients.of(corpus).with_vocoded_takes(corpus)
    training = Training(recipe, device).resumable("default", ingredients, corpus.work, report)
    head = train_head(ingredients, training)

    draft = System("draft", corpus.work / "uncalibrated.safetensors")
    save_system(head, Segmenter(), draft.weights)
    rng = np.random.default_rng(recipe.seed)
    read, acted = corpus.speech("dev"), acted_lines(corpus)
    clips = [clip for voices in (read, acted) for clip in _balanced(voices, rng)]
    lines, _, sound = over_sound(clips, corpus, "dev", rng)
    save_system(head, calibrate(Segmenter(), frames_of(sound, draft), reference(lines)), out)
    report(f"Wrote {out}")


def _balanced(clips: list[Recording], rng: Generator) -> list[Recording]:
    """As many lines by women as by men."""
    pools = [Pool.of_speakers(adults(clips, gender), gender) for gender in GENDERS]
    return [pool.draw(rng) for pool in pools for _ in range(CALIBRATION_LINES // 4)]


def train_head(ingredients: Ingredients, training: Training) -> Head:
    # As analyses run it, so that on a CPU the head learns from the 8-bit features.
    encoder = load_network(None, training.device)
    torch.manual_seed(training.recipe.seed)
    head = Head()

    def draw(rng: Generator) -> Example:
        scene = Scene(ingredients, rng)
        return encoder(scene.samples), scene.truth

    def standardise(features: torch.Tensor) -> None:
        sample = features[:256].flatten(0, 1).float()
        head.mean[:], head.scale[:] = sample.mean(dim=0), 1 / (sample.std(dim=0) + 1e-3)

    training.fit(head, draw, head_loss, standardise)
    return head
