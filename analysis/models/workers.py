from datetime import timedelta

from django.db import models
from django.utils import timezone

REPORT_EVERY = 5  # s


class WorkerQuerySet(models.QuerySet["Worker"]):
    def alive(self) -> WorkerQuerySet:
        return self.filter(seen__gt=timezone.now() - timedelta(seconds=4 * REPORT_EVERY))


class Worker(models.Model):
    """Workers report here, since the embedded queue has no way to ask them."""

    name = models.CharField(max_length=300, primary_key=True)
    queues = models.CharField(max_length=100)
    seen = models.DateTimeField()
    swept = models.DateTimeField(null=True, help_text="When its scheduler last finished a round.")

    objects = WorkerQuerySet.as_manager()

    def __str__(self) -> str:
        return self.name
