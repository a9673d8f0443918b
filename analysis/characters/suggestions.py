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
    sounds_alike: bool  # or else they only have the same name
    excerpts: list[Excerpt]


def merges(film: CastFilm) -> list[Merge]:
    names = {own.key: own.name or film.suggested_names.get(own.key, "") for own in film.cast}
    alike = {
        (one.key, other.key): False
        for one, other in combinations([own for own in film.cast if names[own.key]], 2)
        if names[one.key].casefold() == names[other.key].casefold()
    }
    for one, other in film.sounds.alike(film.cast) if film.sounds else ():
        if not (names[one.key] and names[other.key]):  # two names are two people
            alike[one.key, other.key] = True
    pairs = [
        (film.by_key[one], film.by_key[other], by_sound) for (one, other), by_sound in alike.items()
    ]
    return [
        Merge(one, other, by_sound, excerpts_of(film, _in_turn(one, other)))
        for one, other, by_sound in pairs[:MOST]
    ]


def _in_turn(one: Character, other: Character) -> list[Line]:
    pairs = zip(typical_lines(one.lines, 2), typical_lines(other.lines, 2), strict=False)
    return [line for pair in pairs for line in pair]
