"""Trains a system on most of the films, and scores it on the others."""

import tempfile
from pathlib import Path

from django.db import transaction

from analysis.jobs.kinds import Kind
from analysis.jobs.running import RunningJob
from analysis.models import TrainedSystem
from analysis.models.jobs import Queue
from analysis.models.training import HeldOut
from analysis.training.material import Material
from ml.baselines.alignment import Aligner
from ml.errors import InputError
from ml.speech.system import DEFAULT

MOST_HELD_OUT = 5
_TRAINING_PART = 0.8  # of the progress bar


def _train(job: RunningJob, system_id: int) -> None:
    from ml.training import adaptation  # which loads torch

    row = TrainedSystem.objects.filter(pk=system_id)
    system = row.get()
    material = Material.of(system)
    row.update(left_out=material.left_out)
    if len(material.films) < 2:
        raise InputError("It takes two usable films: one to learn from and one to score on.")
    count = min(max(1, len(material.films) // 4), MOST_HELD_OUT)
    held_out, trained_on = material.films[:count], material.films[count:]
    scores: list[HeldOut] = []

    def report(_: float) -> None:
        job.report(_TRAINING_PART + (1 - _TRAINING_PART) * len(scores) / count)

    with tempfile.TemporaryDirectory() as work:
        trained = adaptation.adapt(
            [film for _, film in trained_on],
            Path(work, "trained.safetensors"),
            Aligner() if system.source == TrainedSystem.Source.ALIGNED else None,
            lambda fraction: job.report(_TRAINING_PART * fraction),
        )
        for title, film in held_out:
            before, after = (adaptation.score(film, own, report) for own in (DEFAULT, trained))
            scores.append(HeldOut(title, before, after))
        with job.finishing() as done:
            row.update(
                trained_on=sorted(title for title, _ in trained_on),
                held_out=scores,
                weights=trained.weights.read_bytes(),
                model_hash=trained.model_hash,
            )
            done["next"] = system.get_absolute_url()


TRAINING = Kind("training", "Training", _train, Queue.ANALYSES, priority=1)


@transaction.atomic
def start_training(system: TrainedSystem) -> None:
    system.save()
    system.job = TRAINING.start(f"system {system.pk}", system.name, system_id=system.pk)
    system.save(update_fields=["job"])
