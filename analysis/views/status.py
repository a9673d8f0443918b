from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from analysis.health import checks
from analysis.models import Worker


@require_safe
def status(request: HttpRequest) -> HttpResponse:
    context = {"checks": checks().items(), "workers": Worker.objects.alive().order_by("name")}
    return render(request, "status.html", context)


@login_not_required
@require_safe
def health(request: HttpRequest) -> HttpResponse:
    """For monitors, which have no login: so it says only yes or no."""
    verdicts = {name: check.ok for name, check in checks().items()}
    return JsonResponse(verdicts, status=200 if all(verdicts.values()) else 503)
