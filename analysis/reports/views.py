"""Reading reports, downloading them, and freezing them as studies."""

from dataclasses import replace

from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from analysis.dashboards.selection import Selection
from analysis.models import Movie, Report, SavedView, Section, Series, Study
from analysis.pages.access import MANAGER, VIEWER, allow
from analysis.pages.shortcuts import as_download, file_name
from analysis.reports import starting_points
from analysis.reports.documents import FORMATS, Document
from analysis.reports.forms import StudyForm
from analysis.reports.jobs import FREEZING
from analysis.reports.sections import KINDS, Draft


@allow(get=VIEWER)
def index(request: HttpRequest) -> HttpResponse:
    context = {
        "reports": Report.objects.defer("logo").order_by("-pk"),
        "studies": Study.objects.defer("archive").order_by("-pk"),
    }
    return render(request, "reports/index.html", context)


@allow(get=VIEWER)
def saved(request: HttpRequest, pk: int) -> HttpResponse:
    """Each section's figures follow in a request of their own."""
    draft = Draft.of(get_object_or_404(Report, pk=pk))
    own = draft.sections
    context = {
        "report": draft.report,
        "selection": draft.selection,
        "sections": zip(
            own, (KINDS[s.kind].name for s in own), [None, *own], [*own[1:], None], strict=False
        ),
        "kinds": [(key, kind.name) for key, kind in KINDS.items()],
        "saved_views": SavedView.objects.all(),
    }
    return render(request, "reports/report.html", context)


@allow(get=VIEWER)
def section(request: HttpRequest, pk: int) -> HttpResponse:
    own = get_object_or_404(Section.objects.select_related("report", "film", "series"), pk=pk)
    return render(request, "dashboards/_blocks.html", {"blocks": Draft.of(own.report).blocks(own)})


@allow(get=VIEWER)
def logo(request: HttpRequest, pk: int) -> HttpResponse:
    return HttpResponse(bytes(get_object_or_404(Report, pk=pk).logo), "image/png")


@allow(get=VIEWER)
def saved_file(request: HttpRequest, pk: int, extension: str) -> HttpResponse:
    return _download(request, Draft.of(get_object_or_404(Report, pk=pk)), extension)


@allow(get=VIEWER)
def film_file(request: HttpRequest, pk: int, extension: str = "html") -> HttpResponse:
    movie = get_object_or_404(Movie, pk=pk, result__isnull=False)
    return _download(request, starting_points.of_film(movie), extension)


@allow(get=VIEWER)
def series_file(request: HttpRequest, pk: int) -> HttpResponse:
    section = Section(series=get_object_or_404(Series, pk=pk))
    return _download(request, starting_points.of_one_title(section), "html")


@allow(get=VIEWER)
def selection_file(request: HttpRequest, extension: str = "html") -> HttpResponse:
    return _download(request, starting_points.of_selection(Selection(request.GET)), extension)


def _download(request: HttpRequest, draft: Draft, extension: str) -> HttpResponse:
    if extension not in FORMATS:
        raise Http404
    draft = replace(draft, most_listed=None) if extension == "html" else draft
    file = FORMATS[extension].write(Document.of(draft))
    if file.unprintable and "anyway" not in request.GET:
        context = {
            "words": file.unprintable,
            "extension": extension,
            "folder": settings.FONT_FOLDER,
        }
        return render(request, "reports/no_font.html", context, status=409)
    response = HttpResponse(file.data, FORMATS[extension].media_type)
    return as_download(response, f"{file_name(draft.report.title)}.{extension}")


@allow(get=MANAGER, post=MANAGER)
def new_study(request: HttpRequest, pk: int | None = None) -> HttpResponse:
    """Of a saved report, or of the films that the address selects."""
    report = None if pk is None else get_object_or_404(Report, pk=pk)
    selection = Selection(report.query if report else request.GET)
    form = StudyForm(
        request.POST or None, initial={"name": report and report.title}, label_suffix=""
    )
    if form.is_valid():
        name = form.cleaned_data["name"]
        job = FREEZING.start(f"study {name}", name, name=name, query=selection.query, report=pk)
        return redirect(job or "queue")
    return render(
        request, "reports/new_study.html", {"form": form, "selection": selection, "report": report}
    )


@allow(get=VIEWER)
def study(request: HttpRequest, pk: int) -> HttpResponse:
    own = get_object_or_404(Study, pk=pk)
    return as_download(HttpResponse(bytes(own.archive), "application/zip"), f"{own.name}.zip")
