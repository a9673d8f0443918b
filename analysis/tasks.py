"""The Celery tasks. Messages may be lost or come twice; the database decides what is done.

Each imports its job when it runs, so that the web process starts without a decoder or a model.
"""

from datetime import timedelta
from typing import Any

from celery import Task, shared_task
from celery.signals import worker_ready
from django.utils import timezone

from analysis.models import JOBS, Adaptation, Analysis, Worker
from analysis.models.jobs import State

FUSION_OVERDUE = timedelta(seconds=15)


@shared_task(bind=True)
def work(self: Task) -> None:
    """Runs the analysis that has waited longest, or else an adaptation, or else a preview."""
    from analysis.jobs import listening, previews

    worker = self.request.hostname or ""
    if analysis := Analysis.objects.claim_next(worker):
        if listening.listen(analysis):
            fuse.delay(analysis.pk)
    elif adaptation := Adaptation.objects.claim_next(worker):
        from analysis.jobs import adapting  # which loads torch

        adapting.adapt(adaptation)
    else:
        previews.make_next()


@shared_task
def fuse(analysis_id: int) -> None:
    from analysis.jobs import fusing

    fusing.make_result(analysis_id)
    work.delay()  # for the preview


@shared_task
def score(reference_ids: list[int]) -> None:
    from analysis.jobs import scoring

    for reference_id in reference_ids:
        scoring.score(reference_id)


@shared_task
def sweep() -> None:
    """Picks up whatever a dead worker or a lost message left behind."""
    from analysis import uploads
    from analysis.jobs import previews

    for kind in JOBS:
        kind.objects.recover_stale()
    overdue = Analysis.objects.filter(
        state=State.FUSING, heartbeat__lt=timezone.now() - FUSION_OVERDUE
    )
    for analysis_id in overdue.values_list("pk", flat=True):
        fuse.delay(analysis_id)
    waiting = any(kind.objects.filter(state=State.QUEUED).exists() for kind in JOBS)
    if waiting or previews.wanted().exists():
        work.apply_async(expires=60)  # or these would pile up behind a long film
    uploads.discard_abandoned()
    previews.discard_unfinished()
    Worker.objects.filter(seen__lt=timezone.now() - timedelta(days=1)).delete()


@worker_ready.connect
def report_for_duty(sender: Any, **_: Any) -> None:
    from analysis.jobs.pulse import start_pulse

    start_pulse(sender.hostname, list(sender.app.amqp.queues.consume_from))
