"""Fits the default system's head to a user's films, and scores it on films that are held out."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn

from ml.arrays import runs
from ml.baselines.alignment import Aligner
from ml.fusion.settings import FusionSettings
from ml.pipeline import analyse
from ml.scoring.scorecard import Scorecard
from ml.segments import GENDERS
from ml.speech.graphs import best_device, load_network
from ml.speech.network import FEMALE, MALE, Head
from ml.speech.system import DEFAULT, System
from ml.training.conversations import frames_of
from ml.training.excerpts import Excerpt, draw_window, excerpts_of
from ml.training.labelled_films import LabelledFilm
from ml.training.loop import Example, Recipe, Training, save_system
from ml.training.truth import SPOKEN, Truth, head_loss

RECIPE = Recipe(
    rounds=8, scenes_per_round=384, passes=2, batch_size=16, learning_rate=3e-3, weight_decay=0
)
# Left alone, the head learns the films' few voices by heart, and gets other people's gender wrong.
KEPT = 0.25  # of the default's weights
TETHER = 0.02  # the cost of moving the log-odds of gender by 1 from the default's

Progress = Callable[[float], None]  # it may raise, which stops the work


def adapt(
    films: Sequence[LabelledFilm],
    out: Path,
    aligner: Aligner | None = None,
    progress: Progress = lambda fraction: None,
) -> System:
    rng = np.random.default_rng(RECIPE.seed)
    excerpts = [_filled_in(e) for e in excerpts_of(films, rng, aligner, lambda f: progress(f / 4))]
    encoder, heads = load_network(None), _SideBySide()
    if not any(segment.label in GENDERS for film in films for segment in film.labels):
        _hold_gender(heads.adapted)

    def draw(rng: Generator) -> Example:
        samples, truth = draw_window(excerpts, rng)
        return encoder(samples), truth

    def after_round(done: int, loss: float) -> None:
        progress(0.25 + 0.75 * done / RECIPE.rounds)

    Training(RECIPE, best_device(), after_round=after_round).fit(heads, draw, _tethered_loss)
    head, default = heads.adapted, heads.default.state_dict()
    head.load_state_dict({n: w.lerp(default[n], KEPT) for n, w in head.state_dict().items()})
    save_system(head, DEFAULT.file, out)
    return System(out.stem, out)


def score(
    film: LabelledFilm,
    system: System,
    settings: FusionSettings,
    progress: Progress = lambda fraction: None,
) -> Scorecard:
    """Of the whole analysis, so that it equals what the film's result would score."""
    fusion = analyse(film.path, system, settings=settings, progress=progress)
    span = film.span[0], max(film.span[0], min(film.span[1], fusion.duration))
    return Scorecard.of(film.labels, span, fusion.segments)


class _SideBySide(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.adapted = Head.load(DEFAULT.weights)
        self.default = Head.load(DEFAULT.weights).requires_grad_(False)
        assert self.adapted.age
        self.adapted.age.requires_grad_(False)  # few label sets tell children from women

    def forward(self, features: Tensor) -> Tensor:
        return torch.stack([self.adapted(features), self.default.eval()(features)])


def _hold_gender(head: Head) -> None:
    """Only the last layer learns, and its scores for a woman and for a man move together."""

    def tied(gradient: Tensor) -> Tensor:
        both = gradient.clone()
        both[[FEMALE, MALE]] = gradient[FEMALE] + gradient[MALE]
        return both

    head.requires_grad_(False)
    for weights in head.classify.parameters():
        weights.requires_grad_().register_hook(tied)


def _tethered_loss(both_scores: Tensor, truth: Tensor) -> Tensor:
    female, default_female = both_scores[..., FEMALE] - both_scores[..., MALE]
    spoken = torch.isin(truth, truth.new_tensor(SPOKEN))
    drift = (spoken * (female - default_female).square()).mean()
    return head_loss(both_scores[0], truth) + TETHER * drift


def _filled_in(excerpt: Excerpt) -> Excerpt:
    """Where the labels are silent, what the default is sure of stands, or it would be unlearnt."""
    heard = frames_of(excerpt.samples.astype(np.float32), DEFAULT)
    truth = excerpt.truth.copy()
    if excerpt.is_loose:
        for start, stop in runs(np.isin(excerpt.truth, SPOKEN)):
            # At least half of a cue is speech: the half that sounds most like it.
            speech = heard.speech[start:stop]
            truth[start:stop][speech < min(0, float(np.median(speech)))] = Truth.UNKNOWN
    # Or nothing would stop speech from spreading into the unknown time around it.
    truth[(truth == Truth.UNKNOWN) & (heard.speech < -0.5)] = Truth.NONE
    # Or lines whose words the aligner missed would be free to vanish, and take the share along.
    truth[(truth == Truth.UNKNOWN) & (heard.speech > 2)] = Truth.SPEECH
    truth[(truth == Truth.NONE) & (heard.singing > 0)] = Truth.SINGING
    ungendered = (truth == Truth.SPEECH) & (heard.speech > 0) & (abs(heard.female) > 2)
    ungendered &= heard.child < 0
    truth[ungendered] = np.where(heard.female > 0, Truth.FEMALE, Truth.MALE)[ungendered]
    return replace(excerpt, truth=truth)
