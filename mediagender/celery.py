import os

from celery import Celery
from django.conf import settings

SWEEP_EVERY = 10  # s

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "mediagender.settings")
app = Celery("mediagender")
app.set_default()  # the web server's threads send tasks too
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks(["analysis.jobs"])
app.conf.beat_schedule = {
    task: {"task": task, "schedule": every, "options": {"expires": every}}
    for task, every in (("analysis.sweep", SWEEP_EVERY), ("mediagender.celery.prune", 600))
}


@app.task
def prune() -> None:
    if settings.EMBEDDED_QUEUE:
        from mediagender.embedded_queue import delete_delivered

        delete_delivered(app)
