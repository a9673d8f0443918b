"""Is everything that an analysis needs there?"""

from typing import NamedTuple

from celery import current_app
from django.conf import settings
from django.db import Error, connection
from django.template.defaultfilters import filesizeformat

from analysis import storage
from analysis.jobs.worker_heartbeat import queues_without_a_worker


class ServiceState(NamedTuple):
    ok: bool
    detail: str


def service_states() -> dict[str, ServiceState]:
    try:
        idle = queues_without_a_worker()
        database = ServiceState(True, connection.display_name)
        workers = ServiceState(
            not idle, f"None for: {', '.join(sorted(idle))}" if idle else "Running"
        )
    except Error:
        database, workers = (
            ServiceState(False, "It does not answer"),
            ServiceState(False, "Unknown"),
        )
    free = storage.free_bytes()
    disk = ServiceState(free > storage.KEEP_FREE, f"{filesizeformat(free)} free")
    return {"database": database, "queue": _queue(), "workers": workers, "disk": disk}


def _queue() -> ServiceState:
    try:
        with current_app.connection_for_write(connect_timeout=2) as broker:
            broker.ensure_connection(max_retries=0)
    except Exception:  # each transport has errors of its own
        return ServiceState(False, "It does not answer")
    return ServiceState(True, "Embedded" if settings.EMBEDDED_QUEUE else "Redis")
