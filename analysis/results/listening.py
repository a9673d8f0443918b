"""Listening to a film's tracks side by side, and choosing the one that is the film."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext

from analysis import storage
from analysis.models import ChannelVerdict, Movie, Result
from analysis.pages.access import MANAGER, VIEWER, allow
from analysis.results.jobs import change_fusion
from ml.channels import Mix
from ml.errors import InputError
from ml.fusion.settings import FusionSettings
from ml.media.excerpts import cut_sound
from ml.segments import GENDERS
from ml.timeline import seconds_by_bin

CLIPS = 3
CLIP_SECONDS = 12


@allow(get=VIEWER, post=MANAGER)
def tracks(request: HttpRequest, pk: int) -> HttpResponse:
    movie = get_object_or_404(Movie, pk=pk, result__isnull=False)
    result = movie.result
    assert result
    if request.method == "POST":
        try:
            _choose(movie, result, request.POST.get("choice", ""))
        except InputError as error:
            messages.error(request, str(error))
            return redirect("film-listen", pk)
        return redirect(movie)
    verdicts = result.verdicts.filter(mix=Mix.MONO).select_related("track")
    if result.rival_tracks:
        verdicts = verdicts.filter(track__index__in=[result.original_track, *result.rival_tracks])
    context = {
        "film": movie,
        "result": result,
        "verdicts": verdicts,
        "starts": _where_they_differ(list(verdicts), result.duration) if movie.file else [],
    }
    return render(request, "results/listen.html", context)


@allow(get=VIEWER)
def clip(request: HttpRequest, pk: int, track: int, start: int) -> HttpResponse:
    result = get_object_or_404(Result.objects.select_related("analysis__movie"), pk=pk)
    movie, row = result.analysis.movie, result.analysis.tracks.get(track)
    is_same_file = movie.sha256 == result.analysis.file_hash and storage.exists(movie.sound_file)
    if not (row and row.speakers and is_same_file and start < result.duration):
        raise Http404
    sound = cut_sound(movie.path, row.as_track(), start / result.duration, CLIP_SECONDS)
    return HttpResponse(sound, "audio/wav")


def _choose(movie: Movie, result: Result, choice: str) -> None:
    """A choice names its analysis, since another may number the tracks differently."""
    offered = {f"{result.analysis_id}-{index}": index for index in result.analysis.tracks}
    if (index := offered.get(choice)) is None:
        raise InputError(
            gettext("The film was analysed again meanwhile. Listen and choose once more.")
        )
    current = FusionSettings.from_dict(movie.fusion_settings)
    exclude = [other for other in current.exclude if other != index]
    change_fusion(movie, replace(current, original=index, exclude=exclude))


def _where_they_differ(verdicts: Sequence[ChannelVerdict], duration: float) -> list[int]:
    edges = np.arange(0, duration + CLIP_SECONDS, CLIP_SECONDS)
    seconds = np.array(  # (tracks, genders, clips)
        [[seconds_by_bin(v.timeline, gender, edges) for gender in GENDERS] for v in verdicts]
    )
    # A sampled track's timeline is empty between its samples, so every track must speak.
    all_speak = seconds.sum(axis=1).min(axis=0) > 0
    ranks = np.lexsort((np.ptp(seconds, axis=0).sum(axis=0), all_speak))
    return sorted(int(edges[clip]) for clip in ranks[-CLIPS:])
