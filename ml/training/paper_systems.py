"""The recipes behind the papers' systems. Each part learns from a source of labelled windows."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np
import torch
from numpy.random import Generator
from sklearn.mixture import GaussianMixture
from torch import Tensor
from torch.nn import functional

from ml.arrays import runs
from ml.baselines.blocks import in_blocks
from ml.baselines.detector import STEPS_PER_FRAME, Detector, patches_of
from ml.baselines.mixtures import COMPONENTS, MixtureGender, centred, mfccs_of
from ml.baselines.model import PaperModel
from ml.baselines.system import MASKING
from ml.baselines.transfer import Embedder, EncoderEmbedder, TransferGender
from ml.baselines.vggish import VGGish
from ml.hashes import sha256_of
from ml.speech.spectrum import WINDOW_FRAMES, WINDOW_SAMPLES
from ml.speech.system_file import SystemFile
from ml.training.conversations import dialogue, reference
from ml.training.corpus import Corpus
from ml.training.excerpts import draw_window, excerpts_of
from ml.training.ingredients import Ingredients, Pool
from ml.training.labelled_films import LabelledFilm
from ml.training.loop import Example, Recipe, Report, Training, save_system
from ml.training.scenes import Scene
from ml.training.truth import SPOKEN, Truth, truth_of

# A source is a `partial` over its data, so that a checkpoint can be keyed on it.
Source = Callable[[Generator], Example]  # a window's samples, and the `Truth` of its frames

DETECTOR = Recipe(rounds=12, scenes_per_round=1024, passes=1, batch_size=4, learning_rate=2e-3)
GENDER_HEAD = Recipe(rounds=8, scenes_per_round=1024, passes=4, batch_size=32, learning_rate=2e-3)
PATCHES_PER_SCENE = 64
MIXTURE_WINDOWS = 800
_UNLABELLED = -100  # what torch's cross-entropy leaves out
_GENDERS = (Truth.FEMALE, Truth.MALE)


@dataclass(frozen=True)
class Trainer:
    """By default, the gender models learn from the kind of speech that their papers used."""

    corpus: Corpus
    device: str
    report: Report
    detector_recipe: Recipe = DETECTOR

    def mixtures(self, diverse: bool = False) -> MixtureGender:
        self.report("Fitting the two mixtures")
        return train_mixtures(self._source(diverse), self.detector_recipe.seed)

    def transfer(self, vggish: Path | None = None, diverse: bool = True) -> TransferGender:
        embedder = VGGish.pretrained(vggish) if vggish else EncoderEmbedder()
        name, weights = type(embedder).__name__.lower(), vggish and sha256_of(vggish)
        recipe = replace(GENDER_HEAD, seed=self.detector_recipe.seed)
        source = self._source(diverse)
        return train_transfer(source, embedder, self._training(name, recipe, (source, weights)))

    def save(
        self, gender: MixtureGender | TransferGender, out: Path, films: Sequence[LabelledFilm] = ()
    ) -> None:
        """Trains the speech detector, on the films if there are any, and writes the system."""
        recipe = self.detector_recipe
        source = (
            partial(draw_window, excerpts_of(films, np.random.default_rng(recipe.seed)))
            if films
            else self._source(diverse=True)
        )
        detector = train_detector(source, self._training("blstm", recipe, source))
        save_system(PaperModel(detector, gender), SystemFile(MASKING), out)
        self.report(f"Wrote {out}")

    def _source(self, diverse: bool) -> Source:
        return (diverse_speech if diverse else clean_speech)(self.corpus)

    def _training(self, name: str, recipe: Recipe, data: object) -> Training:
        return Training(recipe, self.device).resumable(name, data, self.corpus.work, self.report)


def diverse_speech(corpus: Corpus) -> Source:
    """Film-like scenes, in the place of the papers' films and of AudioSet."""
    return partial(_scene, Ingredients.of(corpus))


def clean_speech(corpus: Corpus) -> Source:
    """Untreated read speech, in the place of the Wall Street Journal corpus."""
    clips = [c for c in corpus.speech("train") if c.is_adult and c.facts["style"] == "read"]
    return partial(_reading, [Pool.of_speakers(clips, gender) for gender in ("female", "male")])


def _scene(ingredients: Ingredients, rng: Generator) -> Example:
    scene = Scene(ingredients, rng)
    return scene.samples, scene.truth


def _reading(pools: list[Pool], rng: Generator) -> Example:
    lines, samples = dialogue([pools[rng.integers(2)].draw(rng) for _ in range(4)], rng, 0.1)
    padded = np.pad(samples, (0, WINDOW_SAMPLES))[:WINDOW_SAMPLES]
    return padded, truth_of(reference(lines), 0, WINDOW_FRAMES)


def train_detector(source: Source, training: Training) -> Detector:
    def draw(rng: Generator) -> Example:
        samples, truth = source(rng)
        labels = np.where(truth == Truth.UNKNOWN, _UNLABELLED, np.isin(truth, SPOKEN))
        steps = rng.choice(len(truth) * STEPS_PER_FRAME, PATCHES_PER_SCENE, replace=False)
        return patches_of(samples)[steps], labels[steps // STEPS_PER_FRAME]

    torch.manual_seed(training.recipe.seed)
    detector = Detector()
    training.fit(detector, draw, _cross_entropy)
    return detector


def train_transfer(source: Source, embedder: Embedder, training: Training) -> TransferGender:
    def draw(rng: Generator) -> Example:
        samples, truth = source(rng)
        # A block is labelled when one gender speaks for much of it, and the other hardly.
        women, men = (in_blocks(truth == gender).mean(axis=1) for gender in _GENDERS)
        return embedder.embed(samples), np.where(abs(women - men) > 0.4, men > women, _UNLABELLED)

    torch.manual_seed(training.recipe.seed)
    gender = TransferGender(embedder)
    training.fit(gender.head, draw, _cross_entropy)
    return gender


def train_mixtures(source: Source, seed: int, windows: int = MIXTURE_WINDOWS) -> MixtureGender:
    rng = np.random.default_rng(seed)
    examples = [(mfccs_of(samples), truth) for samples, truth in map(source, [rng] * windows)]
    model = MixtureGender()
    for index, gender in enumerate(_GENDERS):
        chunks = [
            centred(mfccs[start:stop])
            for mfccs, truth in examples
            for start, stop in runs((truth == gender).repeat(STEPS_PER_FRAME))
        ]
        mixture = GaussianMixture(
            COMPONENTS, covariance_type="diag", reg_covar=0.01, max_iter=200, random_state=seed
        ).fit(np.concatenate(chunks, dtype=float))
        model.weights[index] = torch.from_numpy(mixture.weights_)
        model.means[index] = torch.from_numpy(mixture.means_)
        model.variances[index] = torch.from_numpy(mixture.covariances_)
    return model


def _cross_entropy(scores: Tensor, labels: Tensor) -> Tensor:
    """Summed first, since a batch may have no labels at all."""
    total = functional.cross_entropy(scores.flatten(0, -2), labels.flatten(), reduction="sum")
    return total / (labels != _UNLABELLED).sum().clamp(min=1)
