"""Trains the head in rounds of fresh scenes. Every round is seeded and ends in a checkpoint."""

import json
import math
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import save_file
from torch import Tensor

from ml.errors import InputError
from ml.training.ingredients import Ingredients
from ml.training.scenes import Scene, Truth
from ml.voice import runtime
from ml.voice.compile import compile_graph
from ml.voice.hearing import usable_cores
from ml.voice.network import FEATURES, FEMALE, MALE, NONE, SINGING, Encoder, Head
from ml.voice.runtime import WindowModel
from ml.voice.segmenter import Segmenter
from ml.voice.spectrum import WINDOW_FRAMES

WRONG_GENDER_LABELS = 0.015  # Common Voice's are self-declared


@dataclass(frozen=True)
class Recipe:
    seed: int = 0
    rounds: int = 160
    scenes_per_round: int = 768
    passes: int = 3  # encoding a scene costs ten times as much as learning from it
    batch_size: int = 16
    learning_rate: float = 2.5e-3
    weight_decay: float = 0.1


def frozen_encoder(work: Path, device: str) -> WindowModel:
    """As analyses run it, so that on a CPU the head learns from the 8-bit features."""
    if device != "cpu":
        return runtime.from_module(Encoder.pretrained(), device)
    compile_graph(Encoder.pretrained(), work / "encoder.onnx")
    return runtime.from_graph(work / "encoder.onnx")


def train_head(
    ingredients: Ingredients,
    encoder: WindowModel,
    recipe: Recipe,
    checkpoint: Path,
    device: str,
    report: Callable[[str], None],
) -> Head:
    torch.manual_seed(recipe.seed)
    head = Head().to(device)
    optimiser = torch.optim.AdamW(head.parameters(), weight_decay=recipe.weight_decay, fused=True)
    done = 0
    if checkpoint.exists():
        saved = torch.load(checkpoint, map_location=device, weights_only=True)
        if saved["recipe"] != asdict(recipe):
            raise InputError(f"{checkpoint} belongs to another recipe. Delete it to start again.")
        head.load_state_dict(saved["head"])
        optimiser.load_state_dict(saved["optimiser"])
        done = saved["rounds"]
    fast_bfloat16 = device != "cpu" or torch.cpu._is_avx512_bf16_supported()
    precision = torch.bfloat16 if fast_bfloat16 else torch.float32
    features = torch.empty(recipe.scenes_per_round, WINDOW_FRAMES, FEATURES, dtype=precision)
    truth = torch.empty(recipe.scenes_per_round, WINDOW_FRAMES, dtype=torch.long)

    def encode(number: int, index: int) -> None:
        scene = Scene(ingredients, np.random.default_rng((recipe.seed, number, index)))
        features[index] = torch.tensor(encoder(scene.samples))
        truth[index] = torch.from_numpy(scene.truth)

    for number in range(done, recipe.rounds):
        with ThreadPoolExecutor(usable_cores()) as pool:
            list(pool.map(partial(encode, number), range(recipe.scenes_per_round)))
        if number == 0:
            sample = features[:256].flatten(0, 1).float()
            head.mean[:], head.scale[:] = sample.mean(dim=0), 1 / (sample.std(dim=0) + 1e-3)

        torch.manual_seed(recipe.seed * recipe.rounds + number)
        order = torch.cat([torch.randperm(len(truth)) for _ in range(recipe.passes)])
        batches = order.split(recipe.batch_size)
        losses = []
        for step, batch in enumerate(batches):
            progress = (number + (step + 1) / len(batches)) / recipe.rounds
            optimiser.param_groups[0]["lr"] = recipe.learning_rate * _schedule(progress)
            with torch.autocast(device, torch.bfloat16, enabled=fast_bfloat16):
                scores = head(features[batch].to(device))
            error = loss(scores, truth[batch].to(device))
            optimiser.zero_grad()
            error.backward()
            torch.nn.utils.clip_grad_norm_(head.parameters(), 1)
            optimiser.step()
            losses.append(error.item())

        state = {"head": head.state_dict(), "optimiser": optimiser.state_dict()}
        unfinished = checkpoint.with_suffix(".part")
        torch.save(state | {"rounds": number + 1, "recipe": asdict(recipe)}, unfinished)
        unfinished.replace(checkpoint)
        unseen = np.mean(losses[: math.ceil(len(losses) / recipe.passes)])
        report(f"Round {number + 1} of {recipe.rounds}: loss {unseen:.4f} on new scenes")
    return head.cpu().eval()


def loss(scores: Tensor, truth: Tensor) -> Tensor:
    log_p = scores.log_softmax(dim=-1)
    right, wrong = math.log(1 - WRONG_GENDER_LABELS), math.log(WRONG_GENDER_LABELS)
    none, female, male, singing = (log_p[..., index] for index in (NONE, FEMALE, MALE, SINGING))
    likelihoods = {
        Truth.NONE: none,
        # Allowing for wrong labels bounds what one mislabelled speaker can teach.
        Truth.FEMALE: torch.logaddexp(female + right, male + wrong),
        Truth.MALE: torch.logaddexp(male + right, female + wrong),
        Truth.SINGING: singing,
        Truth.SONG: 0.8 * torch.logaddexp(none, singing) + 0.2 * singing,
        Truth.SPEECH: torch.logaddexp(female, male),
    }
    by_truth = torch.stack([likelihoods[label] for label in Truth], dim=-1)
    likelihood = by_truth.gather(-1, truth[..., None])[..., 0]
    # Gender counts twice: most other error lies at the edges of speech, where labels are rough.
    gendered = (truth == Truth.FEMALE) | (truth == Truth.MALE)
    return -(likelihood + gendered * (likelihood - likelihoods[Truth.SPEECH])).mean()


def save_head(head: Head, segmenter: Segmenter, path: Path) -> None:
    weights = {name: values.half() for name, values in head.state_dict().items()}
    save_file(weights, path, metadata={"segmenter": json.dumps(asdict(segmenter))})


def _schedule(progress: float) -> float:
    """A short warm-up, then a straight line down to nothing."""
    return min(progress / 0.02, 1.001 - progress)
