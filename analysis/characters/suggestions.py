"""Voices that are likely one character's."""

from itertools import combinations
from typing import NamedTuple

from analysis.characters.casting import CastFilm
from analysis.characters.excerpts import Excerpt, excerpts_of
from ml.characters.cast import Character, typical_lines
from ml.characters.lines import Line

MOST = 5


class Merge(NamedTuple):
    one: Character
    other: Character
    reason: str
    excerpts: list[Excerpt]


def merges(film: CastFilm) -> list[Merge]:
    names = {own.key: own.name or film.suggested_names.get(own.key, "") for own in film.cast}
    reasons = {
        (one.key, other.key): "have the same name"
        for one, other in combinations([own for own in film.cast if names[own.key]], 2)
        if names[one.key].casefold() == names[other.key].casefold()
    }
    for one, other in film.sounds.alike(film.cast) if film.sounds else ():
        if not (names[one.key] and names[other.key]):  # two names are two people
            reasons[one.key, other.key] = "sound alike"
    pairs = [(film.by_key[one], film.by_key[other], why) for (one, other), why in reasons.items()]
    return [
        Merge(one, other, reason, excerpts_of(film, _in_turn(one, other)))
        for one, other, reason in pairs[:MOST]
    ]


def _in_turn(one: Character, other: Character) -> list[Line]:
    pairs = zip(typical_lines(one.lines, 2), typical_lines(other.lines, 2), strict=False)
    return [line for pair in pairs for line in pair]
