"""The batch: what is running, how long the rest will take, and what failed."""

from django.db.models import Count, Exists, F, OuterRef, QuerySet, Sum
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from analysis import library
from analysis.models import Analysis
from analysis.models.jobs import State
from analysis.views.shortcuts import form_page

SHOWN = 50


@form_page
def queue(request: HttpRequest) -> HttpResponse:
    later = Analysis.objects.filter(movie=OuterRef("movie"), pk__gt=OuterRef("pk"))
    failed = Analysis.objects.filter(~Exists(later), state=State.FAILED).select_related("movie")
    if request.method == "POST":
        for analysis in failed:
            library.retry(analysis)
        return redirect("queue")
    active = Analysis.objects.active()
    left = active.aggregate(count=Count("pk"), bytes=Sum(F("movie__size") * (1.0 - F("progress"))))
    context = {
        "active": active.select_related("movie").order_by("pk")[:SHOWN],
        "left": left["count"],
        "failed": failed.order_by("-pk")[:SHOWN],
        "failed_count": failed.count(),
    }
    if oldest := active.order_by("requested").first():
        done = Analysis.objects.filter(finished__gte=oldest.requested).count()
        workers = max(1, active.filter(state=State.RUNNING).count())
        pace = _seconds_per_byte(Analysis.objects.filter(state=State.DONE))
        context |= {
            "done": done,
            "total": done + left["count"],
            "seconds_left": pace and pace * left["bytes"] / workers,
        }
    return render(request, "films/queue.html", context)


def _seconds_per_byte(done: QuerySet[Analysis]) -> float | None:
    """Of the latest runs. A film's length is not known until its turn comes, but its size is."""
    runs = list(
        done.exclude(listened=None).order_by("-pk").values_list("listened", "movie__size")[:30]
    )
    size = sum(size for _, size in runs)
    return sum(seconds or 0 for seconds, _ in runs) / size if size else None
