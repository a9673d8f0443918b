from django.urls import reverse
from django.utils.translation import gettext_lazy

from analysis.jobs.kinds import Kind
from analysis.jobs.running import RunningJob
from analysis.library.updates import can_update, outdated
from analysis.models import Movie
from analysis.results.jobs import start_analysis


def _update(job: RunningJob) -> None:
    ids = list(can_update(outdated()).order_by("pk").values_list("pk", flat=True))
    for place, pk in enumerate(ids):
        job.report(place / len(ids))
        with job.holding():
            if film := Movie.objects.filter(pk=pk).first():
                start_analysis(film)
    with job.finishing() as done:
        done["next"] = reverse("library-updates")


UPDATING = Kind("updating", gettext_lazy("Putting films in the queue"), _update)
