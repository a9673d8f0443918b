from django.apps import AppConfig
from django.contrib.admin import apps as admin


class AdminConfig(admin.AdminConfig):
    default = False
    default_site = "mediagender.admin_site.AdminSite"


class ProjectConfig(AppConfig):
    default = True
    name = "mediagender"

    def ready(self) -> None:
        import mediagender.celery  # noqa: F401  (so that shared tasks go through our app)
