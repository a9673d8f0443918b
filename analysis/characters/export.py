"""The table that has a row for each voice or character."""

from collections.abc import Iterator, Sequence

from analysis.characters.casting import CastFilm
from analysis.models import Movie

CHARACTER_COLUMNS = {
    "film_id": "As in the table of films",
    "name": "The name that a person gave, or else the voice's number",
    "label": "female, male, child, speech (another or unknown) or ignore (not dialogue)",
    "seconds": "Seconds of speech, after people's corrections",
    "lines": "How many lines",
    "words": "Words in the subtitles at those lines; empty without subtitles",
    "voice": "Its key within the film's result, such as v1",
    "suggested_name": "The name that the subtitles give to a voice that nobody has named",
}


def characters_of(movie: Movie) -> Iterator[Sequence[object]]:
    film = CastFilm(movie)
    for own in film.cast:
        figures = own.seconds, len(own.lines), film.words[own.key]
        suggested_name = film.suggested_names.get(own.key, "")
        yield movie.pk, str(own), own.label.value, *figures, own.key, suggested_name
