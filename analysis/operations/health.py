"""Is everything that an analysis needs there?"""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from typing import TYPE_CHECKING, NamedTuple

from celery import current_app
from django.conf import settings
from django.db import Error, connection
from django.template.defaultfilters import filesizeformat
from django.utils import timezone
from django.utils.translation import gettext, gettext_lazy

from analysis import storage
from analysis.jobs.scheduler import SWEEP_EVERY
from analysis.jobs.worker_heartbeat import queues_without_a_worker
from analysis.models import Worker
from analysis.outages import Breaker

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise


class ServiceState(NamedTuple):
    ok: bool
    detail: StrOrPromise


SILENT = ServiceState(False, gettext_lazy("It does not answer"))
UNKNOWN = ServiceState(False, gettext_lazy("Unknown"))

_queue_breaker = Breaker()


def service_states() -> dict[str, ServiceState]:
    probes: dict[str, Callable[[], ServiceState]] = {"queue": _queue, "disk": _disk}
    if settings.BUCKET:
        probes["store"] = _store
    with ThreadPoolExecutor() as pool:  # so that their timeouts do not add up
        asked = {name: pool.submit(probe) for name, probe in probes.items()}
        return _from_the_database() | {name: answer.result() for name, answer in asked.items()}


def _from_the_database() -> dict[str, ServiceState]:
    lately = timezone.now() - timedelta(seconds=3 * SWEEP_EVERY)
    try:
        idle = ", ".join(sorted(queues_without_a_worker()))
        sweeps = Worker.objects.filter(swept__gt=lately).exists()
    except Error:
        return {"database": SILENT, "workers": UNKNOWN, "scheduler": UNKNOWN}
    return {
        "database": ServiceState(True, connection.display_name),
        "workers": ServiceState(
            not idle,
            gettext("No worker takes these queues: {idle}").format(idle=idle)
            if idle
            else gettext("Running"),
        ),
        "scheduler": ServiceState(
            sweeps,
            gettext("Running")
            if sweeps
            else gettext("Jobs that were interrupted are not started again"),
        ),
    }


def _queue() -> ServiceState:
    if _queue_breaker.is_tripped:  # or an eager monitor would take up every turn to serve a page
        return SILENT
    try:
        with current_app.connection_for_write() as broker:
            broker.ensure_connection(max_retries=0)
    except Exception:  # each transport has errors of its own
        _queue_breaker.trip()
        return SILENT
    return ServiceState(True, gettext("Embedded") if settings.EMBEDDED_QUEUE else "Redis")


def _disk() -> ServiceState:
    free = storage.free_bytes()
    return ServiceState(
        free > storage.KEEP_FREE, gettext("{space} free").format(space=filesizeformat(free))
    )


def _store() -> ServiceState:
    try:
        storage.check()
    except storage.BucketError as error:
        return ServiceState(False, str(error))
    return ServiceState(True, str(settings.BUCKET))
