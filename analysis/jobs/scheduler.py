"""Runs the sweep. It is a thread of a worker, so it is replaced with it, and needs no queue."""

import logging
import threading
import time

from django.db import Error, connection
from django.utils import timezone

from analysis.jobs.runner import sweep
from analysis.models import Worker

SWEEP_EVERY = 10  # s

logger = logging.getLogger(__name__)


def start_scheduler(worker: str) -> None:
    def run() -> None:
        while True:
            try:
                sweep()
                now = timezone.now()
                Worker.objects.update_or_create(name=worker, defaults={"swept": now, "seen": now})
            except Error:
                pass  # the database is away, and the status page says so
            except Exception:
                logger.exception("The sweep failed")
            finally:
                connection.close()
            time.sleep(SWEEP_EVERY)

    threading.Thread(target=run, daemon=True).start()
