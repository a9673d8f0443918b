from django.urls import reverse
from django.utils.translation import gettext, gettext_lazy

from analysis.jobs.kinds import Kind
from analysis.jobs.running import RunningJob
from analysis.models import Study
from analysis.reports.studies import frozen
from ml.errors import InputError


def _freeze(job: RunningJob, name: str, query: str, report: int | None) -> None:
    study = frozen(name, query, report)
    with job.finishing() as done:
        if Study.objects.filter(name=name).exists():
            raise InputError(gettext("There is a study of that name already."))
        study.save()
        done["next"] = reverse("reports") + "#studies"


FREEZING = Kind("freezing", gettext_lazy("Freezing a study"), _freeze)
