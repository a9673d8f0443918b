from django.apps import AppConfig
from django.conf import settings
from django.contrib.admin import apps as admin
from django.core import checks
from django.db import connection

from mediagender import environment, postgres


class AdminConfig(admin.AdminConfig):
    default = False
    default_site = "mediagender.admin_site.AdminSite"


class ProjectConfig(AppConfig):
    default = True
    name = "mediagender"

    def ready(self) -> None:
        # These need the models. Loading our Celery app also makes shared tasks go through it.
        from analysis.jobs.kinds import every_sweep
        from mediagender.celery import prune

        if settings.EMBEDDED_QUEUE:
            every_sweep(prune)
        checks.register(environment.check)
        if connection.vendor == "postgresql":
            postgres.limit_waiting()
