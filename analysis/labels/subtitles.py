from dataclasses import asdict

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext

from analysis.labels.shifting import Fit
from analysis.models import Subtitle
from analysis.pages.access import ANNOTATOR, VIEWER, allow
from analysis.pages.shortcuts import ask_first
from ml.clock import clock_time
from ml.scoring.cues import predict_cues
from ml.timeline import spans_of


@allow(get=VIEWER, post=ANNOTATOR)
def subtitle(request: HttpRequest, pk: int) -> HttpResponse:
    own = get_object_or_404(Subtitle, pk=pk, is_pictures=False)
    action = request.POST.get("action")
    if action == "remove":
        detail = gettext(
            "Their cues and any shift are deleted. Labels that were made from them stay."
        )
        if question := ask_first(
            request,
            gettext("Remove the subtitles {own}?").format(own=own),
            detail,
            gettext("Remove"),
        ):
            return question
        own.delete()
        return redirect("film-labels", own.movie_id)
    dialogue, speech = [cue for cue in own.cues if cue.is_dialogue], own.movie.found_speech()
    fit = Fit.of([(cue.start, cue.end) for cue in dialogue], spans_of(speech), own.applied_sync)
    if action:
        own.sync = asdict(fit.sync) if action == "shift" and fit.sync and fit.sync.is_needed else {}
        own.save(update_fields=["sync"])
        return redirect(own)
    cues = own.synced_cues()
    labels = predict_cues([(cue.start, cue.end) for cue in cues], speech)
    spoken = {cue.text for cue in dialogue}
    kinds = [
        label if cue.text in spoken and cue.end > cue.start else "other"
        for cue, label in zip(cues, labels, strict=True)
    ]
    context = {
        "film": own.movie,
        "subtitle": own,
        "fit": fit,
        "rows": [
            (cue.start, cue.end, clock_time(cue.start), cue.text, kind)
            for cue, kind in zip(cues, kinds, strict=True)
        ],
        "dialogue_count": len(kinds) - kinds.count("other"),
        "missed_count": kinds.count("none"),
    }
    return render(request, "labels/subtitle.html", context)
