import os

from celery import Celery

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "mediagender.settings")
app = Celery("mediagender")
app.set_default()  # the web server's threads send tasks too
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks(["analysis.jobs"])


def prune() -> None:
    from mediagender.embedded_queue import delete_delivered  # SQLAlchemy takes a while to load

    delete_delivered(app)
