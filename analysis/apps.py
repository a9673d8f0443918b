from django.apps import AppConfig
from django.utils.translation import gettext_lazy


class AnalysisConfig(AppConfig):
    name = "analysis"
    verbose_name = gettext_lazy("Films and labels")
