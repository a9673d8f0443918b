"""The page that brings older results up to date, and shows what changed."""

from statistics import fmean

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext

from analysis.library import updates
from analysis.library.jobs import UPDATING
from analysis.models import Job, Movie, Result
from analysis.models.jobs import State
from analysis.pages.access import MANAGER, VIEWER, allow
from analysis.results.jobs import ANALYSIS

CHANGES_PER_PAGE = 50
NOTABLE = 2  # points


@allow(get=VIEWER, post=MANAGER)
def index(request: HttpRequest) -> HttpResponse:
    if request.method == "POST":
        job = UPDATING.start("older results", gettext("Films with older results"))
        return redirect(job or "library-updates")
    older, changes = updates.outdated(), updates.changes()
    analyses = Job.objects.filter(kind=ANALYSIS.name, movie__in=older)
    page = Paginator(changes, CHANGES_PER_PAGE).get_page(request.GET.get("page"))
    films = Movie.objects.in_bulk([change.after.analysis__movie for change in page])
    results = Result.objects.in_bulk([side.pk for change in page for side in change])
    points = [change.points for change in changes if change.points is not None]
    context = {
        "ready": updates.can_update(older).count(),
        "without_media": older.filter(file="").count(),
        "waiting": analyses.active().count(),
        "failed": analyses.filter(state=State.FAILED).count(),
        "page": page,
        "rows": [
            (films[own.after.analysis__movie], *(results[side.pk] for side in own), own.points)
            for own in page
        ],
        "mean": fmean(points) if points else None,
        "notable": NOTABLE,
        "notable_count": sum(abs(own) > NOTABLE for own in points),
    }
    return render(request, "library/updates.html", context)
