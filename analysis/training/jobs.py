"""Trains a system on most of the films, and scores it on the others."""

import tempfile
from pathlib import Path

from django.db import transaction
from django.utils.translation import gettext, gettext_lazy

from analysis.jobs.kinds import Kind
from analysis.jobs.running import RunningJob
from analysis.models import TrainedSystem
from analysis.models.jobs import Queue
from analysis.models.training import HeldOut, LearntFrom
from analysis.training.material import Material
from ml.baselines.alignment import Aligner
from ml.errors import InputError
from ml.fusion.settings import FusionSettings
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
        raise InputError(
            gettext("It takes two usable films: one to learn from and one to score on.")
        )
    count = min(max(1, len(material.films) // 4), MOST_HELD_OUT)
    # Labels with the model's own times can teach, but make a poor test.
    films = sorted(material.films, key=lambda own: own.has_model_times)
    held_out, trained_on = films[:count], films[count:]
    scores: list[HeldOut] = []

    def report(_: float) -> None:
        job.report(_TRAINING_PART + (1 - _TRAINING_PART) * len(scores) / count)

    with tempfile.TemporaryDirectory() as work:
        trained = adaptation.adapt(
            [own.film for own in trained_on],
            Path(work, "trained.safetensors"),
            Aligner() if system.source == TrainedSystem.Source.ALIGNED else None,
            lambda fraction: job.report(_TRAINING_PART * fraction),
        )
        for movie, film, labels, has_model_times in held_out:
            settings = FusionSettings.from_dict(movie.fusion_settings)
            before, after = (
                adaptation.score(film, s, settings, report) for s in (DEFAULT, trained)
            )
            scores.append(HeldOut(str(movie), before, after, labels, has_model_times))
        with job.finishing() as done:
            row.update(
                trained_on=sorted(
                    LearntFrom(str(own.movie), own.movie.sha256 or "", own.labels)
                    for own in trained_on
                ),
                held_out=scores,
                weights=trained.weights.read_bytes(),
                model_hash=trained.model_hash,
            )
            done["next"] = system.get_absolute_url()


TRAINING = Kind("training", gettext_lazy("Training"), _train, Queue.ANALYSES, priority=1)


@transaction.atomic
def start_training(system: TrainedSystem) -> None:
    system.save()
    system.job = TRAINING.start(f"system {system.pk}", system.name, system_id=system.pk)
    system.save(update_fields=["job"])
