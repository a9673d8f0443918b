from django.contrib import messages
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from analysis.models import Answer, Movie, Result, SpotCheck
from analysis.pages.access import ANNOTATOR, VIEWER, allow
from analysis.pages.shortcuts import signed_in
from analysis.spotchecks import answering
from analysis.spotchecks.drawing import Population
from analysis.spotchecks.forms import PrecisionForm
from analysis.spotchecks.jobs import DRAWING
from ml.errors import InputError
from ml.hashes import digest


@allow(get=VIEWER)
def index(request: HttpRequest) -> HttpResponse:
    checks = SpotCheck.objects.defer("frame").annotate(
        heard=Count("clips__answers__clip", distinct=True)
    )
    context = {
        "checks": checks.order_by("-pk")[:200],
    }
    return render(request, "spotchecks/index.html", context)


@allow(get=ANNOTATOR, post=ANNOTATOR)
def of_film(request: HttpRequest, pk: int) -> HttpResponse:
    return offer_check(request, str(get_object_or_404(Movie, pk=pk)), [pk])


def offer_check(request: HttpRequest, name: str, film_ids: list[int]) -> HttpResponse:
    """The page that starts a check of these films."""
    try:
        population = Population(film_ids)
    except InputError as error:
        messages.error(request, str(error))
        return redirect("checks")
    form = PrecisionForm(population, request.POST or None)
    if form.is_valid():
        arguments = {"name": name, "film_ids": film_ids, **form.cleaned_data}
        return redirect(DRAWING.start(f"clips {digest(film_ids)}", name, **arguments) or "queue")
    context = {
        "form": form,
        "name": name,
        "population": population,
        "paused": SpotCheck.objects.defer("frame").filter(name=name, finished=None).last(),
    }
    return render(request, "spotchecks/new.html", context)


@allow(get=VIEWER)
def check(request: HttpRequest, pk: int) -> HttpResponse:
    own = get_object_or_404(SpotCheck, pk=pk)
    frame = own.frame
    answers = [first for first, *_ in answering.answers_by_clip(own).values()]
    context = {
        "check": own,
        "heard": len(answers),
        "films": len(frame),
        "has_more": answering.next_clip(own, signed_in(request)),
    }
    if own.finished:
        context |= {
            "automatic": answering.automatic_share(frame),
            "automatic_seconds": sum(film.female_seconds + film.male_seconds for film in frame),
            "unknown": answers.count(Answer.Choice.UNKNOWN),
            "agreement": answering.agreement(own),
            "parts": list(answering.by_part(own)) if len(frame) > 1 else [],
        }
    return render(request, "spotchecks/check.html", context)


@allow(get=ANNOTATOR, post=ANNOTATOR)
def listen(request: HttpRequest, pk: int) -> HttpResponse:
    """The page holds nothing of what the model said."""
    own, user = get_object_or_404(SpotCheck, pk=pk), signed_in(request)
    if request.method == "POST":
        choice, clip_id = request.POST.get("choice", ""), request.POST.get("clip", "")
        if choice in Answer.Choice and clip_id.isdecimal():
            answering.answer(get_object_or_404(own.clips, pk=clip_id), user, choice)
        elif choice == "undo":
            answering.take_back(own, user)
        return redirect("check-listen", pk)
    if (clip := answering.next_clip(own, user)) is None:
        return redirect(own)
    sampled = own.frame[clip.film]
    # The preview follows the film's file and original track, which may have been changed since.
    then = Result.objects.filter(pk=sampled.result_id).select_related("analysis__movie").first()
    movie = then.analysis.movie if then and _still_plays(then) else None
    keys = zip("fmbcnt", Answer.Choice.choices, strict=True)
    left = own.clips.filter(answers=None).count()
    return render(
        request,
        "spotchecks/listen.html",
        {"check": own, "clip": clip, "film": movie, "keys": keys, "left": left},
    )


def _still_plays(result: Result) -> bool:
    movie = result.analysis.movie
    if not (movie.file and movie.result and movie.sha256 == result.analysis.file_hash):
        return False
    return movie.result == result or movie.result.original.sources == result.original.sources
