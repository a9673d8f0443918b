from django.urls import reverse
from django.utils.translation import gettext_lazy

from analysis.jobs.kinds import Kind
from analysis.jobs.running import RunningJob
from analysis.models import Clip
from analysis.spotchecks.drawing import Population


def _draw(job: RunningJob, name: str, film_ids: list[int], precision: float) -> None:
    check, clips = Population(film_ids).draw(name, precision)
    with job.finishing() as done:
        check.save()
        Clip.objects.bulk_create(clips)
        done["next"] = reverse("check-listen", args=[check.pk])


DRAWING = Kind("drawing", gettext_lazy("Choosing the clips"), _draw)
