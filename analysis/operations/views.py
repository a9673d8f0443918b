from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_safe

from analysis.models import Worker
from analysis.operations.health import service_states
from analysis.pages.access import VIEWER, allow

_NAMES = {
    "database": gettext_lazy("Database"),
    "workers": gettext_lazy("Workers"),
    "scheduler": gettext_lazy("Scheduler"),
    "queue": gettext_lazy("Queue"),
    "disk": gettext_lazy("Disk"),
    "store": gettext_lazy("File store"),
}


@allow(get=VIEWER)
def status(request: HttpRequest) -> HttpResponse:
    context = {
        "services": [(_NAMES[key], state) for key, state in service_states().items()],
        "workers": Worker.objects.alive().order_by("name"),
    }
    return render(request, "operations/status.html", context)


@login_not_required
@require_safe
def health(request: HttpRequest) -> HttpResponse:
    """For monitors, which have no login: so it says only yes or no."""
    verdicts = {name: state.ok for name, state in service_states().items()}
    return JsonResponse(verdicts, status=200 if all(verdicts.values()) else 503)
