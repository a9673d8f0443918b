from dataclasses import asdict

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from analysis.labels.forms import SubtitleForm
from analysis.models import Movie, Subtitle
from analysis.pages.access import ANNOTATOR, VIEWER, allow
from analysis.pages.shortcuts import ask_first
from ml.clock import clock_time
from ml.scoring.cues import predict_cues
from ml.scoring.sync import Sync, estimate_sync
from ml.timeline import spans_of


@allow(get=ANNOTATOR, post=ANNOTATOR)
def add(request: HttpRequest, pk: int) -> HttpResponse:
    movie = get_object_or_404(Movie, pk=pk)
    form = SubtitleForm(request.POST or None, request.FILES or None, label_suffix="")
    if not form.is_valid():
        return render(request, "labels/add_subtitles.html", {"film": movie, "form": form})
    files = form.cleaned_data["chosen"].items()
    added = Subtitle.objects.bulk_create(
        Subtitle(movie=movie, name=n, cues=cues) for n, cues in files
    )
    return redirect(added[0]) if len(added) == 1 else redirect("film-labels", pk)


@allow(get=VIEWER, post=ANNOTATOR)
def subtitle(request: HttpRequest, pk: int) -> HttpResponse:
    own = get_object_or_404(Subtitle, pk=pk, is_pictures=False)
    action = request.POST.get("action")
    if action == "remove":
        detail = "Their cues and any shift are deleted. Labels that were made from them stay."
        if question := ask_first(request, f"Remove the subtitles {own}?", detail, "Remove"):
            return question
        own.delete()
        return redirect("film-labels", own.movie_id)
    speech = own.movie.found_speech()
    sync = Sync(**own.sync)
    if not own.sync:
        sync = estimate_sync([cue[:2] for cue in own.cues if cue.is_dialogue], spans_of(speech))
    if action:
        own.sync = asdict(sync) if action == "shift" and sync.is_needed else {}
        own.save(update_fields=["sync"])
        return redirect(own)
    cues = own.synced_cues()
    rows = [
        (cue.start, cue.end, clock_time(cue.start), cue.text, label if cue.is_dialogue else "other")
        for cue, label in zip(cues, predict_cues([cue[:2] for cue in cues], speech), strict=True)
    ]
    context = {
        "film": own.movie,
        "subtitle": own,
        "sync": sync,
        "rows": rows,
        "dialogue_count": sum(row[-1] != "other" for row in rows),
        "missed_count": sum(row[-1] == "none" for row in rows),
    }
    return render(request, "labels/subtitle.html", context)
