"""The one training loop: rounds of fresh examples, each seeded and ending in a checkpoint."""

import math
import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import joblib
import numpy as np
import torch
from numpy.random import Generator
from safetensors.torch import save_file
from torch import Tensor, nn

from ml.arrays import Floats, Integers
from ml.hashes import source_digest
from ml.speech.system_file import SystemFile

Example = tuple[Floats, Integers]  # a scene's inputs and their labels
Report = Callable[[str], None]


@dataclass(frozen=True)
class Recipe:
    rounds: int
    scenes_per_round: int
    passes: int  # making a scene's inputs costs several times as much as learning from them
    batch_size: int
    learning_rate: float
    weight_decay: float = 0.1
    seed: int = 0


@dataclass(frozen=True)
class Training:
    recipe: Recipe
    device: str = "cpu"
    checkpoint: Path | None = None
    after_round: Callable[[int, float], None] = lambda rounds_done, loss_on_new_scenes: None

    def resumable(self, name: str, data: object, work: Path, report: Report) -> Training:
        """Only a run with the same recipe, data and code finds the checkpoint."""
        key = joblib.hash((self.recipe, data, source_digest("training/*.py", "speech/*.py")))
        work.mkdir(parents=True, exist_ok=True)
        return replace(
            self,
            checkpoint=work / f"{name}-{key}.pt",
            after_round=lambda done, loss: report(
                f"{name}, round {done} of {self.recipe.rounds}: loss {loss:.4f} on new scenes"
            ),
        )

    def fit(
        self,
        module: nn.Module,
        draw: Callable[[Generator], Example],
        loss: Callable[[Tensor, Tensor], Tensor],
        standardise: Callable[[Tensor], None] = lambda first_inputs: None,
    ) -> None:
        recipe = self.recipe
        module.to(self.device).train()
        optimiser = torch.optim.AdamW(
            module.parameters(), weight_decay=recipe.weight_decay, fused=True
        )
        fast_bfloat16 = self.device != "cpu" or torch.cpu._is_avx512_bf16_supported()
        shapes = [(recipe.scenes_per_round, *p.shape) for p in draw(np.random.default_rng(0))]
        inputs = torch.empty(shapes[0], dtype=torch.bfloat16 if fast_bfloat16 else torch.float32)
        labels = torch.empty(shapes[1], dtype=torch.long)

        def fill(number: int, index: int) -> None:
            example = draw(np.random.default_rng((recipe.seed, number, index)))
            inputs[index], labels[index] = map(torch.tensor, example)

        for number in range(self._resume(module, optimiser), recipe.rounds):
            with ThreadPoolExecutor(os.process_cpu_count()) as pool:
                list(pool.map(partial(fill, number), range(recipe.scenes_per_round)))
            if number == 0:
                standardise(inputs)

            torch.manual_seed(recipe.seed * recipe.rounds + number)
            order = torch.cat([torch.randperm(len(labels)) for _ in range(recipe.passes)])
            batches = order.split(recipe.batch_size)
            losses = []
            for step, batch in enumerate(batches):
                progress = (number + (step + 1) / len(batches)) / recipe.rounds
                optimiser.param_groups[0]["lr"] = recipe.learning_rate * _schedule(progress)
                with torch.autocast(self.device, torch.bfloat16, enabled=fast_bfloat16):
                    scores = module(inputs[batch].to(self.device))
                error = loss(scores, labels[batch].to(self.device))
                optimiser.zero_grad()
                error.backward()
                torch.nn.utils.clip_grad_norm_(module.parameters(), 1)
                optimiser.step()
                losses.append(error.item())

            self._save(module, optimiser, number + 1)
            first_pass = losses[: math.ceil(len(losses) / recipe.passes)]
            self.after_round(number + 1, float(np.mean(first_pass)))
        module.cpu().eval()

    def _resume(self, module: nn.Module, optimiser: torch.optim.Optimizer) -> int:
        """Returns how many rounds are done."""
        if not (self.checkpoint and self.checkpoint.exists()):
            return 0
        saved = torch.load(self.checkpoint, map_location=self.device, weights_only=True)
        module.load_state_dict(saved["module"])
        optimiser.load_state_dict(saved["optimiser"])
        return saved["rounds"]

    def _save(self, module: nn.Module, optimiser: torch.optim.Optimizer, rounds: int) -> None:
        if self.checkpoint:
            state = {"module": module.state_dict(), "optimiser": optimiser.state_dict()}
            unfinished = self.checkpoint.with_suffix(".part")
            torch.save(state | {"rounds": rounds}, unfinished)
            unfinished.replace(self.checkpoint)


def save_system(module: nn.Module, file: SystemFile, path: Path) -> None:
    weights = {name: values.half().contiguous() for name, values in module.state_dict().items()}
    save_file(weights, path, metadata=file.metadata())


def _schedule(progress: float) -> float:
    """A short warm-up, then a straight line down to nothing."""
    return min(progress / 0.02, 1.001 - progress)
