"""What the pages that play lines have in common."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from analysis.characters.casting import CastFilm
from ml.characters.lines import Line


class Excerpt(NamedTuple):
    start: float
    end: float
    words: str = ""
    label: str = ""

    @property
    def times(self) -> str:
        """As buttons and forms carry them."""
        return f"{round(self.start, 6)} {round(self.end, 6)}"

    @property
    def seconds(self) -> float:
        return self.end - self.start

    @property
    def middle(self) -> int:
        """In milliseconds, for its still."""
        return round(500 * (self.start + self.end))


def excerpts_of(film: CastFilm, lines: Iterable[Line]) -> list[Excerpt]:
    return [
        Excerpt(*line.span, film.script.words_between(*line.span), line.label) for line in lines
    ]


def render_film(
    request: HttpRequest, template: str, film: CastFilm, **context: Any
) -> HttpResponse:
    """Undo takes back the latest step of the person who presses it, and never someone else's."""
    own = [c for c in film.corrections if c.user_id == request.user.pk]
    shared = {
        "film": film.movie,
        "film_url": film.movie.get_absolute_url(),  # once, and not for each of hundreds of lines
        "has_voices": film.corrected.has_voices,
        "has_stills": bool(film.movie.video_codec and film.movie.file),
        "last_step": [c for c in own if c.created == own[-1].created],
    }
    return render(request, template, shared | context)
