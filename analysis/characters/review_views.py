"""Asks about one doubt at a time, the costliest first."""

from django.http import HttpRequest, HttpResponse

from analysis.characters.casting import VOICE_LABELS, CastFilm
from analysis.characters.excerpts import excerpts_of, render_film
from analysis.pages.access import ANNOTATOR, allow
from analysis.results.shortcuts import analysed_film
from ml.characters.review import Review
from ml.segments import Label

# The same keys as in a spot check.
_KEYS = {Label.FEMALE: "f", Label.MALE: "m", Label.CHILD: "c", Label.SPEECH: "o", Label.IGNORE: "n"}


@allow(get=ANNOTATOR)
def review(request: HttpRequest, pk: int) -> HttpResponse:
    film = CastFilm(analysed_film(pk))
    doubts, skipped = Review(film.lines, film.corrected.labels), request.GET.getlist("skip")
    question = next((own for own in doubts.questions() if own.key not in skipped), None)
    return render_film(
        request,
        "characters/review.html",
        film,
        range=doubts.range(),
        question=question,
        is_enough=not (question and question.is_worth_asking),
        character=question and film.by_key.get(question.voice),
        excerpts=question and excerpts_of(film, question.lines),
        answers=[(_KEYS[label], label, meaning) for label, meaning in VOICE_LABELS.items()],
        after_skipping=question and [*skipped, question.key],
    )
