"""Carries out an adaptation: trains on most of the films, and scores on the others."""

import tempfile
from pathlib import Path

from django.utils import timezone

from analysis.jobs.heartbeat import Heartbeat, ended_on_failure
from analysis.models import Adaptation
from analysis.models.jobs import State
from analysis.teaching import Material
from ml.baselines.alignment import Aligner
from ml.errors import InputError
from ml.speech.system import DEFAULT
from ml.training import adaptation as training

MOST_HELD_OUT = 5
_TRAINING_PART = 0.8  # of the progress bar


def adapt(job: Adaptation) -> None:
    with ended_on_failure(job), Heartbeat(job) as heartbeat, tempfile.TemporaryDirectory() as work:
        material = Material.of(job)
        job.while_ours().update(left_out=material.left_out)
        if len(material.films) < 2:
            raise InputError("It takes two usable films: one to learn from and one to score on.")
        count = min(max(1, len(material.films) // 4), MOST_HELD_OUT)
        held_out, trained_on = material.films[:count], material.films[count:]
        adapted = training.adapt(
            [film for _, film in trained_on],
            Path(work, "adapted.safetensors"),
            Aligner() if job.source == Adaptation.Source.ALIGNED else None,
            lambda fraction: heartbeat.report(_TRAINING_PART * fraction),
        )
        scores: list[list[object]] = []

        def report(_: float) -> None:
            heartbeat.report(_TRAINING_PART + (1 - _TRAINING_PART) * len(scores) / count)

        for title, film in held_out:
            both = (training.score(film, system, report) for system in (DEFAULT, adapted))
            scores.append([title, *(confusion.matrix.tolist() for confusion in both)])
        job.while_ours().update(
            state=State.DONE,
            finished=timezone.now(),
            trained_on=sorted(title for title, _ in trained_on),
            held_out=scores,
            weights=adapted.weights.read_bytes(),
            model_hash=adapted.model_hash,
        )
