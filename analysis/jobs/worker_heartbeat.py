import threading
import time

from django.conf import settings
from django.db import Error, connection
from django.utils import timezone

from analysis.models import Worker
from analysis.models.jobs import Queue
from analysis.models.workers import REPORT_EVERY


def start_worker_heartbeat(name: str, queues: list[str]) -> None:
    """Says for as long as this process lives that its worker is there."""

    def beat() -> None:
        while True:
            try:
                report = {"queues": " ".join(queues), "seen": timezone.now()}
                Worker.objects.update_or_create(name=name, defaults=report)
            except Error:
                pass  # the database is away, and the status page says so
            finally:
                connection.close()  # or a forked child would inherit it
            time.sleep(REPORT_EVERY)

    threading.Thread(target=beat, daemon=True).start()


def queues_without_a_worker() -> set[str]:
    served = Worker.objects.alive().values_list("queues", flat=True)
    needed = set(Queue.values) - (set() if settings.BUCKET else {Queue.SITE.value})
    return needed - {queue for queues in served for queue in queues.split()}
