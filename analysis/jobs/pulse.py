import threading
import time

from django.db import Error, connection
from django.utils import timezone

from analysis.models import Worker
from analysis.models.workers import PULSE_EVERY


def start_pulse(name: str, queues: list[str]) -> None:
    """Says for as long as this process lives that its worker is there."""

    def beat() -> None:
        while True:
            try:
                Worker(name=name, queues=" ".join(queues), seen=timezone.now()).save()
            except Error:
                pass  # the database is away, and the status page says so
            finally:
                connection.close()  # or a forked child would inherit it
            time.sleep(PULSE_EVERY)

    threading.Thread(target=beat, daemon=True).start()
