"""Is everything that an analysis needs there?"""

import shutil
from typing import NamedTuple

from celery import current_app
from django.conf import settings
from django.db import Error, connection
from django.template.defaultfilters import filesizeformat

from analysis.models import Worker
from analysis.uploads import KEEP_FREE

QUEUES = {"analyses", "short"}


class Check(NamedTuple):
    ok: bool
    detail: str


def queues_without_a_worker() -> set[str]:
    served = Worker.objects.alive().values_list("queues", flat=True)
    return QUEUES - {queue for queues in served for queue in queues.split()}


def checks() -> dict[str, Check]:
    try:
        idle = queues_without_a_worker()
        database = Check(True, connection.display_name)
        workers = Check(not idle, f"None for: {', '.join(sorted(idle))}" if idle else "Running")
    except Error:
        database, workers = Check(False, "It does not answer"), Check(False, "Unknown")
    media = settings.MEDIA_ROOT if settings.MEDIA_ROOT.exists() else settings.DATA_DIR
    free = shutil.disk_usage(media).free
    disk = Check(free > KEEP_FREE, f"{filesizeformat(free)} free")
    return {"database": database, "queue": _queue(), "workers": workers, "disk": disk}


def _queue() -> Check:
    try:
        with current_app.connection_for_write(connect_timeout=2) as broker:
            broker.ensure_connection(max_retries=0)
    except Exception:  # each transport has errors of its own
        return Check(False, "It does not answer")
    return Check(True, "Embedded" if settings.EMBEDDED_QUEUE else "Redis")
