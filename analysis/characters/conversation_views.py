"""Who talks with whom, and the exchanges that may pass the Bechdel test."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse

from analysis.characters.casting import CastFilm
from analysis.characters.excerpts import Excerpt, render_film
from analysis.pages.access import VIEWER, allow
from analysis.results.shortcuts import analysed_film
from ml.characters.cast import Character
from ml.characters.conversations import Company, Conversation, turns_of
from ml.segments import Label

IN_THE_CHART = 12
ON_A_PAGE = 25


@allow(get=VIEWER)
def conversations(request: HttpRequest, pk: int) -> HttpResponse:
    film = CastFilm(analysed_film(pk))
    shown, pair = (
        film.conversations,
        list(filter(None, map(film.character, request.GET.getlist("with")))),
    )
    if pair:
        shown = [talk for talk in shown if frozenset(own.key for own in pair) in talk.replies]
    if (company := request.GET.get("company", "")) in Company:
        shown = [talk for talk in shown if talk.company == company]
    page = Paginator(shown, ON_A_PAGE).get_page(request.GET.get("page"))
    return render_film(
        request,
        "characters/conversations.html",
        film,
        chart=_chart(film.cast, film.conversations),
        pair=pair,
        company=Company(company) if company in Company else None,
        companies=list(Company),
        page=page,
        rows=[
            (talk, Excerpt(talk.start, talk.end, film.script.words_between(talk.start, talk.end)))
            for talk in page
        ],
    )


def _chart(cast: Sequence[Character], talks: Sequence[Conversation]) -> list[Any]:
    """A row for each of the main characters, with their replies to each of the others."""
    replies = Counter[frozenset[str]]()
    for talk in talks:
        replies.update(talk.replies)
    talking = {key for pair in replies for key in pair}
    main = [character for character in cast if character.key in talking][:IN_THE_CHART]
    most = max(replies.values(), default=1)

    def cell(one: Character, other: Character) -> tuple[Character, int, float, str]:
        count = replies[frozenset((one.key, other.key))]
        return other, count, (count / most) ** 0.5, one.label if one.label == other.label else ""

    return [(one, [cell(one, other) for other in main]) for one in main]


@allow(get=VIEWER)
def bechdel(request: HttpRequest, pk: int) -> HttpResponse:
    """Those that pass come first, then the unanswered with the likeliest first, then the rest."""
    film = CastFilm(analysed_film(pk))
    men = [
        own.name or film.suggested_names.get(own.key, "")
        for own in film.cast
        if own.label == Label.MALE
    ]
    ranked = sorted(
        film.exchanges if film.corrected.has_voices else [],
        key=lambda exchange: (
            [True, None, False].index(exchange.passes),
            -exchange.promise(film.script.words_between(exchange.start, exchange.end), men),
        ),
    )
    page = Paginator(ranked, ON_A_PAGE).get_page(request.GET.get("page"))
    rows = [
        {
            "passes": exchange.passes,
            "excerpt": Excerpt(exchange.start, exchange.end),
            "speakers": [film.by_key[key] for key in dict.fromkeys(turns_of(exchange.lines))],
            "said": [
                (said.speaker or film.by_key.get(said.voice), said.words)
                for said in film.script.between(exchange.start, exchange.end)
            ],
        }
        for exchange in page
    ]
    return render_film(request, "characters/bechdel.html", film, page=page, rows=rows)
