"""The corrections that change a cast. Each function returns them, not yet saved."""

from collections.abc import Sequence

from django.utils.translation import gettext, ngettext

from analysis.characters.casting import VOICE_LABELS, CastFilm
from analysis.models import Correction
from ml.characters.cast import Character
from ml.characters.corrections import Action
from ml.clock import clock_time
from ml.segments import Label
from ml.timeline import Span


def name(film: CastFilm, character: Character, name: str) -> Correction:
    return Correction(
        action=Action.NAME,
        character_id=_record(film, character),
        name=name,
        summary=gettext("{character} is named {name}").format(character=character, name=name)
        if name
        else gettext("{character} has no name").format(character=character),
    )


def label(film: CastFilm, character: Character, label: Label) -> Correction:
    return Correction(
        action=Action.LABEL,
        character_id=_record(film, character),
        label=label,
        summary=f"{character}: {VOICE_LABELS[label].lower()}",
    )


def merge(film: CastFilm, characters: Sequence[Character]) -> list[Correction]:
    """Into the one who speaks most."""
    into, *others = sorted(characters, key=lambda character: -character.seconds)
    return [
        Correction(
            action=Action.MERGE,
            character_id=_record(film, other),
            into_id=_record(film, into),
            summary=gettext("{other} is merged into {into}").format(other=other, into=into),
        )
        for other in others
    ]


def move(film: CastFilm, spans: Sequence[Span], into: Character | None) -> Correction:
    """With nobody to move them to, the lines split off as a new voice."""
    voice = into or gettext("a new voice")
    summary = ngettext(
        "{count} line goes to {voice}", "{count} lines go to {voice}", len(spans)
    ).format(count=len(spans), voice=voice)
    if len(spans) == 1:
        summary = gettext("The line at {start} goes to {voice}").format(
            start=clock_time(spans[0][0]), voice=voice
        )
    return Correction(
        action=Action.MOVE,
        spans=list(spans),
        into_id=_record(film, into) if into else _new_record(film, []),
        summary=summary,
    )


def bechdel(exchange: Span | None, passes: bool) -> Correction:
    summary = (
        gettext("The film passes the Bechdel test")
        if passes
        else gettext("The film fails the Bechdel test")
    )
    if exchange:
        start = clock_time(exchange[0])
        summary = (
            gettext("The exchange at {start} passes the Bechdel test").format(start=start)
            if passes
            else gettext("The exchange at {start} fails the Bechdel test").format(start=start)
        )
    return Correction(
        action=Action.BECHDEL,
        spans=[exchange] if exchange else [],
        passes=passes,
        summary=summary,
    )


def _record(film: CastFilm, character: Character) -> int:
    """A voice gets its lasting record when a correction first refers to it."""
    keys = film.corrected.keys
    if character.key not in keys.values():
        keys[_new_record(film, film.corrected.uncorrected_spans(character.key))] = character.key
    return next(pk for pk, key in keys.items() if key == character.key)


def _new_record(film: CastFilm, spans: Sequence[Span]) -> int:
    return film.movie.characters.create(spans=spans, **Correction.sound_of(film.result)).pk
