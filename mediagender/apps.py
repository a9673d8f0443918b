from django.apps import AppConfig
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
        import mediagender.celery  # noqa: F401  (so that shared tasks go through our app)

        checks.register(environment.check)
        if connection.vendor == "postgresql":
            postgres.limit_waiting()
