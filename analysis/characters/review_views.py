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
    doubts = Review(film.lines, film.corrected.labels, film.sounds)
    skipped = request.GET.getlist("skip")
    question = next(doubts.questions(skipped), None)
    characters = [film.by_key[key] for key in question.voices] if question else []
    return render_film(
        request,
        "characters/review.html",
        film,
        range=doubts.range(),
        question=question,
        is_enough=not (question and question.is_worth_asking),
        characters=characters,
        line_count=sum(len(own.lines) for own in characters),
        seconds=sum(own.seconds for own in characters),
        excerpts=question and excerpts_of(film, question.lines),
        answers=[(_KEYS[label], label, meaning) for label, meaning in VOICE_LABELS.items()],
        after_skipping=question and [*skipped, question.key],
    )
