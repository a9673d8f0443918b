"""The corrections that change a cast. Each function returns them, not yet saved."""

from collections.abc import Sequence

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
        summary=f"{character} is named {name}" if name else f"{character} has no name",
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
            summary=f"{other} is merged into {into}",
        )
        for other in others
    ]


def move(film: CastFilm, spans: Sequence[Span], into: Character | None) -> Correction:
    """With nobody to move them to, the lines split off as a new voice."""
    lines = f"{len(spans)} lines go"
    if len(spans) == 1:
        lines = f"The line at {clock_time(spans[0][0])} goes"
    return Correction(
        action=Action.MOVE,
        spans=list(spans),
        into_id=_record(film, into) if into else _new_record(film, []),
        summary=f"{lines} to {into or 'a new voice'}",
    )


def bechdel(exchange: Span | None, passes: bool) -> Correction:
    subject = f"The exchange at {clock_time(exchange[0])}" if exchange else "The film"
    return Correction(
        action=Action.BECHDEL,
        spans=[exchange] if exchange else [],
        passes=passes,
        summary=f"{subject} {'passes' if passes else 'fails'} the Bechdel test",
    )


def _record(film: CastFilm, character: Character) -> int:
    """A voice gets its lasting record when a correction first refers to it."""
    keys = film.corrected.keys
    if character.key not in keys.values():
        keys[_new_record(film, film.corrected.uncorrected_spans(character.key))] = character.key
    return next(pk for pk, key in keys.items() if key == character.key)


def _new_record(film: CastFilm, spans: Sequence[Span]) -> int:
    return film.movie.characters.create(spans=spans, **Correction.sound_of(film.result)).pk
