from django.apps import AppConfig


class ProjectConfig(AppConfig):
    name = "mediagender"

    def ready(self) -> None:
        import mediagender.celery  # noqa: F401  (so that shared tasks go through our app)
