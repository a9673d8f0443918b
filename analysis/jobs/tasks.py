"""The Celery tasks. Messages may be lost or come twice; the database decides what is done."""

from typing import Any

from celery import Task, shared_task
from celery.signals import worker_ready

from analysis.jobs import runner
from analysis.jobs.kinds import WORK
from analysis.jobs.scheduler import start_scheduler
from analysis.jobs.worker_heartbeat import start_worker_heartbeat
from analysis.models import Job
from analysis.models.jobs import Queue


@shared_task(bind=True, name=WORK)
def work(self: Task, queue: str) -> None:
    jobs = Job.objects.filter(queue=queue)
    if job := jobs.claim_next(self.request.hostname or ""):
        runner.carry_out(job)
        runner.wake_for_waiting(jobs)


@worker_ready.connect
def register_worker(sender: Any, **_: Any) -> None:
    queues = list(sender.app.amqp.queues.consume_from)
    start_worker_heartbeat(sender.hostname, queues)
    if Queue.ANALYSES not in queues:  # whose process forks, and is better without more threads
        start_scheduler(sender.hostname)
