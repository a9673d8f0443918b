"""Spot checks, and frozen studies."""

from django.contrib import messages
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_safe

from analysis import checking, studies
from analysis.aggregates.board import Board
from analysis.forms.checks import PrecisionForm, StudyForm
from analysis.models import Answer, Movie, Result, SpotCheck, Study
from analysis.views.shortcuts import as_download, form_page, signed_in
from ml.errors import InputError


@require_safe
def index(request: HttpRequest) -> HttpResponse:
    checks = SpotCheck.objects.defer("frame").annotate(
        heard=Count("clips__answers__clip", distinct=True)
    )
    context = {
        "checks": checks.order_by("-pk")[:200],
        "studies": Study.objects.defer("archive").order_by("-pk"),
    }
    return render(request, "checks/index.html", context)


@form_page
def new(request: HttpRequest, pk: int | None = None) -> HttpResponse:
    """Of one film, or of those that the dashboards count under the filters in the address."""
    if pk is None:
        board = Board(request.GET)
        name, film_ids = board.selection.describe(), board.table.ids.tolist()
    else:
        name, film_ids = str(get_object_or_404(Movie, pk=pk)), [pk]
    try:
        population = checking.Population(film_ids)
    except InputError as error:
        messages.error(request, str(error))
        return redirect("checks")
    form = PrecisionForm(population, request.POST or None)
    if form.is_valid():
        return redirect("check-listen", population.draw(name, form.cleaned_data["precision"]).pk)
    return render(request, "checks/new.html", {"form": form, "name": name})


@require_safe
def check(request: HttpRequest, pk: int) -> HttpResponse:
    own = get_object_or_404(SpotCheck, pk=pk)
    frame, answers = checking.frame_of(own), checking.first_answers(own)
    context = {
        "check": own,
        "heard": len(answers),
        "films": len(frame),
        "has_more": checking.next_clip(own, signed_in(request)),
    }
    if own.finished:
        context |= {
            "automatic": checking.automatic_share(frame),
            "automatic_seconds": sum(film.female_seconds + film.male_seconds for film in frame),
            "unknown": sum(choice == Answer.Choice.UNKNOWN for _, choice in answers),
            "agreement": checking.agreement(own),
            "parts": list(checking.by_part(own)) if len(frame) > 1 else [],
            "is_current": Movie.objects.filter(result__in=[f.result_id for f in frame]).count()
            == len(frame),
        }
    return render(request, "checks/check.html", context)


@form_page
def listen(request: HttpRequest, pk: int) -> HttpResponse:
    """The page holds nothing of what the model said."""
    own, user = get_object_or_404(SpotCheck, pk=pk), signed_in(request)
    if request.method == "POST":
        choice, clip_id = request.POST.get("choice", ""), request.POST.get("clip", "")
        if choice in Answer.Choice and clip_id.isdecimal():
            checking.answer(get_object_or_404(own.clips, pk=clip_id), user, choice)
        elif choice == "undo":
            checking.take_back(own, user)
        return redirect("check-listen", pk)
    if (clip := checking.next_clip(own, user)) is None:
        return redirect(own)
    sampled = checking.frame_of(own)[clip.film]
    # The preview follows the film's file and original track, which may have been changed since.
    file = Result.objects.filter(pk=sampled.result_id).values("analysis__file_hash")
    same = Movie.objects.filter(sha256__in=file, result__original_track=sampled.track)
    movie = same.filter(pk=sampled.movie_id).exclude(file="").first()
    keys = zip("fmbcnt", Answer.Choice.choices, strict=True)
    left = own.clips.filter(answers=None).count()
    return render(
        request,
        "checks/listen.html",
        {"check": own, "clip": clip, "film": movie, "keys": keys, "left": left},
    )


@form_page
def new_study(request: HttpRequest) -> HttpResponse:
    board, form = Board(request.GET), StudyForm(request.POST or None, label_suffix="")
    if form.is_valid():
        try:
            studies.freeze(form.cleaned_data["name"], board)
        except InputError as error:
            form.add_error(None, str(error))
        else:
            return redirect("checks")
    return render(request, "checks/new_study.html", {"form": form, "board": board})


@require_safe
def study(request: HttpRequest, pk: int) -> HttpResponse:
    own = get_object_or_404(Study, pk=pk)
    return as_download(HttpResponse(bytes(own.archive), "application/zip"), f"{own.name}.zip")
