"""The queue: what is running, how long the rest will take, and what failed."""

from django.db.models import F, Min, Sum
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django_htmx.http import HttpResponseClientRefresh

from analysis.jobs.kinds import retry
from analysis.models import Job
from analysis.models.jobs import JobQuerySet, Queue, State
from analysis.pages.access import MANAGER, VIEWER, allow
from analysis.pages.shortcuts import go_back

SHOWN = 50
_JOBS = Job.objects.select_related("movie").defer("arguments", "outcome")


@allow(get=VIEWER, post=MANAGER)
def queue(request: HttpRequest) -> HttpResponse:
    failed = _JOBS.filter(state=State.FAILED)
    if request.method == "POST":
        retry(failed)
        return redirect("queue")
    active = _JOBS.active()
    context: dict[str, object] = {
        "active": active.order_by("-state", "priority", "pk")[:SHOWN],
        "left": (left := active.count()),
        "failed": failed.order_by("-pk")[:SHOWN],
        "failed_count": failed.count(),
    }
    if left:
        since = active.aggregate(since=Min("requested"))["since"]
        done = Job.objects.filter(finished__gte=since).count()
        context |= {"done": done, "total": done + left, "seconds_left": _seconds_left(active)}
    return render(request, "jobs/queue.html", context)


@allow(get=VIEWER, post=MANAGER)
def job(request: HttpRequest, pk: int) -> HttpResponse:
    """Follows one job, and then goes on to what it has made."""
    own = Job.objects.filter(pk=pk)
    if request.method == "POST":
        if request.POST.get("action") == "retry":
            retry(own)
        else:
            own.cancel()
        return go_back(request, "queue")
    if "HX-Request" in request.headers:
        if running := own.active().first():
            return render(request, "jobs/_job.html#progress", {"job": running})
        return HttpResponseClientRefresh()
    found = get_object_or_404(own)
    if found.state == State.DONE:
        return redirect(found.outcome.get("next") or found.movie or "queue")
    return render(request, "jobs/job.html", {"job": found})


def _seconds_left(active: JobQuerySet) -> float | None:
    """By the latest jobs' pace. A film's length is unknown until its turn, but its size is not."""
    reading = active.filter(queue=Queue.ANALYSES, movie__isnull=False)
    left = reading.values_list("kind").annotate(size=Sum(F("movie__size") * (1.0 - F("progress"))))
    seconds = 0.0
    for kind, size in left:
        done = Job.objects.filter(kind=kind, state=State.DONE, started__isnull=False)
        runs = done.order_by("-pk").values_list(F("finished") - F("started"), "movie__size")[:30]
        if read := sum(size for _, size in runs):
            seconds += size * sum(took.total_seconds() for took, _ in runs) / read
    return seconds / max(1, reading.filter(state=State.RUNNING).count()) or None
