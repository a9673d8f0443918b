"""The one loop that carries out jobs, for Celery's workers and for `ingest --wait`."""

import logging
import time
from collections.abc import Callable
from datetime import timedelta

from django.db import InterfaceError, OperationalError
from django.utils import timezone
from django.utils.translation import gettext_lazy

from analysis import storage
from analysis.features import modules_named
from analysis.jobs.kinds import KINDS, SWEEPS, wake
from analysis.jobs.running import JobTakenAwayError, RunningJob
from analysis.models import Job, Worker
from analysis.models.jobs import JobQuerySet, State
from ml.errors import InputError

UNEXPECTED = gettext_lazy("Something unexpected went wrong. The server's log has the details.")
DONE_ARE_KEPT = timedelta(days=7)  # a film keeps its own for good

logger = logging.getLogger(__name__)


def carry_out(job: Job) -> None:
    """A job that has been claimed."""
    modules_named("jobs")
    try:
        with RunningJob(job) as running:
            KINDS[job.kind].run(running, **job.arguments)
        job.while_ours().end(State.DONE, progress=1)
    except JobTakenAwayError:
        pass
    except InputError as error:
        job.while_ours().end(State.FAILED, error=str(error))
    except storage.BucketError:  # no fault of the job either: it waits for the next sweep
        job.while_ours().hand_back([job.worker])
        raise
    except InterfaceError, OperationalError:
        raise  # the database is away, which is no fault of the job: the sweep starts it again
    except Exception:
        logger.exception("Job %s (%s) failed", job.pk, job.subject)
        job.while_ours().end(State.FAILED, error=UNEXPECTED)


def work_through(
    jobs: JobQuerySet, worker: str, claimed: Callable[[Job], object] = lambda job: None
) -> None:
    """Until none of them is left, beside any other workers."""
    try:
        while jobs.active().exists():
            jobs.recover_stale()
            if job := jobs.claim_next(worker):
                claimed(job)
                carry_out(job)
            else:
                time.sleep(0.2)
    finally:
        jobs.hand_back([worker])


def wake_for_waiting(jobs: JobQuerySet) -> None:
    for queue in jobs.filter(state=State.QUEUED).values_list("queue", flat=True).distinct():
        wake(queue)


def sweep() -> None:
    """Picks up whatever a dead worker or a lost message left behind."""
    Job.objects.recover_stale()
    wake_for_waiting(Job.objects.all())
    now = timezone.now()
    Job.objects.filter(state=State.DONE, movie=None, finished__lt=now - DONE_ARE_KEPT).delete()
    Worker.objects.filter(seen__lt=now - timedelta(days=1)).delete()
    modules_named("jobs")
    for chore in SWEEPS:
        chore()
