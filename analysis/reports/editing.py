"""Composing a saved report."""

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.http import urlencode
from django.utils.translation import gettext

from analysis.dashboards.exploration import PAGES, Exploration
from analysis.dashboards.options import OptionsForm
from analysis.dashboards.selection import Selection
from analysis.models import Report, SavedView, Section
from analysis.pages.access import ANNOTATOR, allow
from analysis.pages.shortcuts import ask_first
from analysis.reports import starting_points
from analysis.reports.forms import ChooseReportForm, DetailsForm, SectionForm, StartForm
from analysis.reports.sections import KINDS, Draft

MOST_SECTIONS = 100


@allow(get=ANNOTATOR, post=ANNOTATOR)
def new(request: HttpRequest) -> HttpResponse:
    """On the films that the address selects."""
    selection = Selection(request.GET)
    form = StartForm(selection, request.POST or None)
    if form.is_valid():
        report = form.draft.report
        if last := Report.objects.order_by("pk").last():  # nearly always the same
            report.organisation, report.logo = last.organisation, last.logo
        return redirect(_stored(form.draft))
    return render(request, "reports/new.html", {"form": form, "selection": selection})


@allow(get=ANNOTATOR, post=ANNOTATOR)
def details(request: HttpRequest, pk: int) -> HttpResponse:
    report = get_object_or_404(Report, pk=pk)
    form = DetailsForm(request.POST or None, request.FILES or None, instance=report)
    if form.is_valid():
        return redirect(form.save())
    context = {
        "form": form,
        "report": report,
        "heading": gettext("The report's details"),
        "action": gettext("Save"),
    }
    return render(request, "reports/details.html", context)


@allow(get=ANNOTATOR, post=ANNOTATOR)
def run_again(request: HttpRequest, pk: int) -> HttpResponse:
    """As a copy, for the next year or for other films."""
    draft = Draft.of(get_object_or_404(Report, pk=pk))
    copy = draft.report
    if copy.year:
        copy.title = copy.title.replace(str(copy.year), str(copy.year + 1))
        copy.year += 1
    form = DetailsForm(request.POST or None, request.FILES or None, instance=copy)
    if form.is_valid():
        form.save(commit=False)
        for row in (copy, *draft.sections):
            row.pk, row._state.adding = None, True
        if any(section.text for section in draft.sections):
            messages.warning(
                request, gettext("Your own text was copied as it was. Check that it is still true.")
            )
        return redirect(_stored(draft))
    context = {
        "form": form,
        "report": copy,
        "heading": gettext("Run this report again"),
        "action": gettext("Make the new report"),
    }
    return render(request, "reports/details.html", context)


@allow(post=ANNOTATOR)
def delete(request: HttpRequest, pk: int) -> HttpResponse:
    report = get_object_or_404(Report, pk=pk)
    detail = gettext(
        "Its sections and your text in them go too. Its films and its frozen copies stay."
    )
    if question := ask_first(
        request,
        gettext("Delete the report “{report}”?").format(report=report),
        detail,
        gettext("Delete"),
    ):
        return question
    report.delete()
    messages.info(request, gettext("The report “{report}” is deleted.").format(report=report))
    return redirect("reports")


@allow(get=ANNOTATOR, post=ANNOTATOR)
def add_section(request: HttpRequest, pk: int) -> HttpResponse:
    """Of the kind that the address names, or from one of the saved views."""
    report, kind = get_object_or_404(Report, pk=pk), request.GET.get("kind", "text")
    section = Section(report=report, kind=kind)
    if name := request.GET.get("saved"):
        view = get_object_or_404(SavedView, name=name)
        section.kind, section.query, section.heading = view.page, view.query, view.name
    elif kind not in KINDS:
        raise Http404
    elif report.year:
        is_short = kind in ("headline", "overview", "compare", "ranking", "films")
        section.period = Section.Period.YEAR if is_short else Section.Period.FIVE_YEARS
    return _edit(request, section)


@allow(get=ANNOTATOR, post=ANNOTATOR)
def add_view(request: HttpRequest) -> HttpResponse:
    """The page of Explore that the address describes."""
    if (page := request.GET.get("view", "overview")) not in PAGES:
        raise Http404
    exploration = Exploration(page, request.GET)
    latest = Report.objects.order_by("pk").values_list("pk", flat=True).last()
    form = ChooseReportForm(request.POST or None, initial={"report": latest}, label_suffix="")
    if form.is_valid():
        report = form.cleaned_data["report"] or _stored(
            starting_points.empty(exploration.selection)
        )
        return _insert(request, Section(report=report, kind=page, query=exploration.query))
    return render(request, "reports/add_view.html", {"form": form, "exploration": exploration})


@allow(get=ANNOTATOR, post=ANNOTATOR)
def edit_section(request: HttpRequest, pk: int) -> HttpResponse:
    return _edit(request, _section(pk))


@allow(post=ANNOTATOR)
def move_section(request: HttpRequest, pk: int) -> HttpResponse:
    """To just before or after a neighbour, so that doing it twice changes nothing more."""
    section = _section(pk)
    others = list(section.report.sections.select_for_update().exclude(pk=pk))
    for place, other in enumerate(others):
        for side, shift in (("before", 0), ("after", 1)):
            if request.POST.get(side) == str(other.pk):
                _number([*others[: place + shift], section, *others[place + shift :]])
    return _back_to(section)


@allow(post=ANNOTATOR)
def delete_section(request: HttpRequest, pk: int) -> HttpResponse:
    section = _section(pk)
    name = section.heading or KINDS[section.kind].name
    detail = (
        gettext("Your text in it goes too.")
        if section.text
        else gettext("You can add it again later.")
    )
    if question := ask_first(
        request,
        gettext("Remove the section “{name}”?").format(name=name),
        detail,
        gettext("Remove"),
    ):
        return question
    section.delete()
    return redirect(section.report)


def _section(pk: int) -> Section:
    return get_object_or_404(Section.objects.select_related("report", "film", "series"), pk=pk)


def _edit(request: HttpRequest, section: Section) -> HttpResponse:
    draft, options = Draft(section.report, [section]), None
    form = SectionForm(request.POST or None, section)
    is_valid = form.is_valid()
    if section.kind in PAGES:
        filters = Selection(section.query, draft.selection)
        if request.POST:
            posted = OptionsForm(
                draft.selection_of(section), PAGES[section.kind].defaults, request.POST
            )
            kept = [] if "no_filters" in request.POST else filters.parameters
            section.query = urlencode([*kept, *posted.parameters])
        exploration = draft.exploration(section)
        options = exploration.form
        options.hide("unit", *("first.year", "second.year") * bool(draft.year_of(section)))
        # A section may be empty until its films come, so only a mistyped band holds it back.
        is_valid &= not options.has_mistyped_bands
    if is_valid:
        section = form.save(commit=False)
        if section.pk is None:
            return _insert(request, section)
        section.save()
        return _back_to(section)
    context = {
        "form": form,
        "options": options,
        "section": section,
        "kind": KINDS[section.kind].name,
        "filters": options and filters,
    }
    return render(request, "reports/section.html", context)


def _insert(request: HttpRequest, section: Section) -> HttpResponse:
    """Before the method, if the report ends with that."""
    sections = list(section.report.sections.select_for_update())
    if len(sections) >= MOST_SECTIONS:
        messages.error(
            request,
            gettext("A report can have {most_sections} sections at most.").format(
                most_sections=MOST_SECTIONS
            ),
        )
        return redirect(section.report)
    section.save()
    place = len(sections) - (bool(sections) and sections[-1].kind == "method")
    _number([*sections[:place], section, *sections[place:]])
    return _back_to(section)


def _number(sections: list[Section]) -> None:
    for position, section in enumerate(sections):
        section.position = position
    Section.objects.bulk_update(sections, ["position"])


def _stored(draft: Draft) -> Report:
    draft.report.save()
    for position, section in enumerate(draft.sections):
        section.report, section.position = draft.report, position
    Section.objects.bulk_create(draft.sections)
    return draft.report


def _back_to(section: Section) -> HttpResponseRedirect:
    return HttpResponseRedirect(f"{section.report.get_absolute_url()}#section-{section.pk}")
