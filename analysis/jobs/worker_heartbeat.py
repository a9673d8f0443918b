import threading
import time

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
                Worker(name=name, queues=" ".join(queues), seen=timezone.now()).save()
            except Error:
                pass  # the database is away, and the status page says so
            finally:
                connection.close()  # or a forked child would inherit it
            time.sleep(REPORT_EVERY)

    threading.Thread(target=beat, daemon=True).start()


def queues_without_a_worker() -> set[str]:
    served = Worker.objects.alive().values_list("queues", flat=True)
    return set(Queue.values) - {queue for queues in served for queue in queues.split()}
