"""The one place where a film's figures are computed: its result, after people's corrections."""

from dataclasses import asdict
from functools import cached_property
from itertools import compress

from django.db import transaction

from analysis.models import Figures, Movie
from ml.characters import bechdel
from ml.characters.cast import CastFigures, Character, cast_of
from ml.characters.conversations import Conversation, TalkFigures, find_conversations
from ml.characters.corrections import Action, Corrected
from ml.characters.lines import seconds_of
from ml.formats.writers import speech_only
from ml.segments import Label, Segment
from ml.totals import Totals

_LEAVE_THE_LINES = (Action.NAME, Action.BECHDEL)
_OTHER = (Label.BOTH, Label.SPEECH, Label.IGNORE)


class ReviewedFilm:
    """Of a film that has a result."""

    def __init__(self, movie: Movie) -> None:
        assert movie.result
        self.movie, self.result = movie, movie.result
        self.excluded = self.result.settings["excluded_spans"]
        self.corrections = list(movie.corrections.select_related("track"))
        on_this_sound = [c for c in self.corrections if c.is_of(self.result)]
        characters = movie.characters.select_related("track") if on_this_sound else ()
        self.corrected = Corrected(
            self.result.predictions.segments(),
            {own.pk: own.spans for own in characters if own.is_of(self.result)},
            [correction.value for correction in on_this_sound],
            self.excluded,
        )
        self.applied = list(compress(on_this_sound, self.corrected.applied))
        self.lines = self.corrected.lines

    @cached_property
    def segments(self) -> list[Segment]:
        return [line.segment for line in self.lines]

    @property
    def speech(self) -> list[Segment]:
        """The segments that add up to the reviewed speaking times."""
        return speech_only(self.segments)

    @cached_property
    def cast(self) -> list[Character]:
        return cast_of(self.corrected)

    @cached_property
    def conversations(self) -> list[Conversation]:
        return find_conversations(self.lines, self.cast)

    @cached_property
    def exchanges(self) -> list[bechdel.Exchange]:
        return bechdel.find_exchanges(self.lines, self.corrected.corrections)

    def figures(self) -> Figures:
        """Not yet saved."""
        totals = Totals.of(self.segments, self.result.duration, self.excluded)
        values = asdict(totals) | {"female_share": totals.female_share}
        if self.corrected.has_voices:
            values |= asdict(CastFigures.of(self.cast, self.lines))
            values |= asdict(TalkFigures.of(self.conversations))
            values["bechdel"] = bechdel.outcome(self.exchanges, self.corrected.corrections)
        return Figures(
            movie=self.movie,
            duration=self.result.duration,
            corrections=sum(c.action not in _LEAVE_THE_LINES for c in self.applied),
            other_seconds=round(seconds_of(line for line in self.lines if line.label in _OTHER), 3),
            **values,
        )


def speech_of(movie: Movie, reviewed: bool) -> list[Segment]:
    """What exports give: the automatic segments, unless they are asked for the reviewed ones."""
    assert movie.result
    return ReviewedFilm(movie).speech if reviewed else movie.result.counted_speech()


def locked(movie_id: int) -> Movie:
    """Its result and corrections stay as they are until the transaction ends."""
    return Movie.objects.select_for_update().get(pk=movie_id)


@transaction.atomic
def store_figures(movie_id: int) -> None:
    """Call it in the transaction that changes the film's result or its corrections."""
    movie = locked(movie_id)
    if movie.result:
        ReviewedFilm(movie).figures().save()
    else:
        Figures.objects.filter(movie=movie).delete()
