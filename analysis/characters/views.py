"""The Characters tab, one character's lines, and the one view that changes them."""

from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext

from analysis.characters import suggestions
from analysis.characters.casting import VOICE_LABELS, CastFilm
from analysis.characters.excerpts import excerpts_of, render_film
from analysis.characters.forms import ChangeForm
from analysis.pages.access import ANNOTATOR, VIEWER, allow
from analysis.pages.shortcuts import go_back, signed_in
from analysis.results import corrections
from analysis.results.charts import presence
from analysis.results.figures import locked
from analysis.results.shortcuts import analysed_film
from ml.characters.cast import Character, typical_lines
from ml.segments import Label

SMALL = 0.01  # of all that the voices say
FEWEST_ROWS, MOST_ROWS = 8, 30
ON_A_PAGE = 100


@allow(get=VIEWER)
def cast(request: HttpRequest, pk: int) -> HttpResponse:
    film = CastFilm(analysed_film(pk))
    least = SMALL * sum(character.seconds for character in film.cast)
    large, small = list[Character](), list[Character]()
    for place, own in enumerate(film.cast):
        is_large = place < FEWEST_ROWS or (place < MOST_ROWS and own.seconds >= least)
        (large if is_large or own.name or not own.key.startswith("v") else small).append(own)
    unfolded = Paginator(small, ON_A_PAGE // 2).get_page(request.GET.get("small"))
    shown = [*large, *(unfolded if "small" in request.GET else ())]
    return render_film(
        request,
        "characters/cast.html",
        film,
        rows=[_row(film, character) for character in shown],
        small=unfolded,
        small_seconds=sum(character.seconds for character in small),
        small_strip=presence([line for own in small for line in own.lines], film.result.duration),
        voiceless_seconds=sum(x.duration for x in film.lines if x.is_dialogue and not x.voice),
        merges=suggestions.merges(film),
        suggested_names=film.suggested_names,
        labels=VOICE_LABELS,
    )


def _row(film: CastFilm, character: Character) -> dict[str, Any]:
    return {
        "character": character,
        "meaning": VOICE_LABELS.get(character.label, VOICE_LABELS[Label.SPEECH]),
        "words": film.words[character.key],
        "suggested_name": film.suggested_names.get(character.key, ""),
        "strip": presence(character.lines, film.result.duration),
        "excerpts": excerpts_of(film, typical_lines(character.lines)),
    }


@allow(get=VIEWER)
def character(request: HttpRequest, pk: int, key: str) -> HttpResponse:
    film = CastFilm(analysed_film(pk))
    if not (own := film.character(key)):
        return redirect("film-characters", pk)
    page = Paginator(own.lines, ON_A_PAGE).get_page(request.GET.get("page"))
    return render_film(
        request,
        "characters/character.html",
        film,
        character=own,
        page=page,
        excerpts=excerpts_of(film, page),
        others=[other for other in film.cast if other is not own],
    )


@allow(post=ANNOTATOR)
def change(request: HttpRequest, pk: int, kind: type[ChangeForm]) -> HttpResponse:
    film = CastFilm(locked(analysed_film(pk).pk))
    form = kind(film, request.POST)
    if not form.is_valid():
        first, *_ = form.errors.values()
        messages.error(request, gettext("Nothing was changed. {error}").format(error=first[0]))
    elif made := form.corrections():
        corrections.save(film.result, signed_in(request), made)
    return go_back(request, "film-characters", pk)
