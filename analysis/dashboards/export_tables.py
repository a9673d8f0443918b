"""Tidy tables, one row a film or one a segment, produced row by row."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from datetime import date
from functools import partial
from itertools import batched
from typing import Any, NamedTuple

import numpy as np

from analysis.characters.export import CHARACTER_COLUMNS, characters_of
from analysis.columns import raw_rows
from analysis.dashboards.selection import Selection
from analysis.films.flags import flags_of, with_flags
from analysis.models import Fact, Field, Movie
from analysis.pages.spreadsheets import Formatted
from analysis.results.figures import speech_of
from ml.formats.field_values import Kind


class Column(NamedTuple):
    meaning: str
    read: Callable[[Any], object]  # of a film, with its flags and `checked`


def _result(name: str, meaning: str) -> tuple[str, Column]:
    return name, Column(meaning, lambda film: getattr(film.result, name, None))


def _reviewed(name: str, meaning: str, field: str = "") -> tuple[str, Column]:
    return name, Column(meaning, lambda film: film.result and getattr(film.figures, field or name))


def _corrected(name: str, meaning: str, part: int) -> tuple[str, Column]:
    def read(film: Any) -> float | None:
        return film.checked.share[part] if film.checked.share else None

    return name, Column(meaning, read)


FILM_COLUMNS = dict(
    [
        ("film_id", Column("The film's number in this library", lambda film: film.pk)),
        ("title", Column("Title", lambda film: film.title)),
        ("year", Column("Year of release", lambda film: film.year)),
        (
            "genres",
            Column("Genres, separated by |", lambda film: "|".join(map(str, film.genres.all()))),
        ),
        _result(
            "female_share",
            "Women's speaking time over women's and men's, from 0 to 1; empty with no speech",
        ),
        (
            "spot_check",
            Column(
                "Whether a person has listened to a random sample",
                lambda film: "checked" if film.checked.is_checked else "not checked",
            ),
        ),
        _corrected("corrected_share", "The women's share, corrected by that sample", 0),
        _corrected("corrected_share_low", "The lower end of its 95% margin", 1),
        _corrected("corrected_share_high", "The upper end of its 95% margin", 2),
        _result("female_seconds", "Seconds of speech in women's voices"),
        _result("male_seconds", "Seconds of speech in men's voices"),
        _result("singing_seconds", "Seconds of singing, which is not speech"),
        _result("duration", "Seconds of audio"),
        _result(
            "excluded_seconds", "Seconds that were excluded from every figure, such as credits"
        ),
        _result("doubtful_seconds", "Seconds of speech with a confidence under 0.75"),
        _result(
            "female_turns", "Women's turns; a turn ends when a man speaks or after 2 s of no speech"
        ),
        _result("male_turns", "Men's turns"),
        _result(
            "longest_without_female", "The longest stretch without a woman's voice, in seconds"
        ),
        _result("first_voice", "Who speaks first: female or male"),
        _result("original_share", "The women's share from the original track's mono mix alone"),
        (
            "flags",
            Column("Reasons to take a look, separated by |", lambda film: "|".join(flags_of(film))),
        ),
        ("imdb_id", Column("IMDb id", lambda film: film.imdb_id)),
        ("series", Column("The series of an episode", lambda film: str(film.series or ""))),
        (
            "edition_of",
            Column("The film_id of which this is another edition", lambda film: film.edition_of_id),
        ),
        ("file_name", Column("The file's name", lambda film: film.file_name)),
        (
            "system",
            Column(
                "The system that made the result",
                lambda film: film.result and film.result.analysis.system,
            ),
        ),
        (
            "model_hash",
            Column(
                "SHA-256 of its weights",
                lambda film: film.result and film.result.analysis.model_hash,
            ),
        ),
        _result("system_version", "Films with the same system and version were measured alike"),
        ("season", Column("The season of an episode", lambda film: film.season)),
        ("episode", Column("An episode's number in its season", lambda film: film.episode)),
        (
            "collections",
            Column(
                "Collections, separated by |",
                lambda film: "|".join(map(str, film.collections.all())),
            ),
        ),
        _reviewed(
            "reviewed_share",
            "The women's share after people's corrections, which Explore and reports use; "
            "female_share is the automatic one",
            "female_share",
        ),
        _reviewed("reviewed_female_seconds", "Women's seconds after corrections", "female_seconds"),
        _reviewed("reviewed_male_seconds", "Men's seconds after corrections", "male_seconds"),
        _reviewed("corrections", "How many corrections to lines and characters apply"),
        _reviewed(
            "lead_label",
            "The label of the character who speaks most; "
            "this and the next eight are after corrections, and empty for a film without voices",
        ),
        _reviewed("women_over_a_minute", "How many women speak for over a minute"),
        _reviewed("men_over_a_minute", "How many men speak for over a minute"),
        _reviewed("women_in_top_five", "The women among the five who speak most"),
        _reviewed("share_without_lead", "The women's share without the lead's lines"),
        _reviewed("among_women_seconds", "Seconds of speech in conversations among women"),
        _reviewed("among_men_seconds", "Seconds of speech in conversations among men"),
        _reviewed("mixed_seconds", "Seconds of speech in all other conversations"),
        _reviewed(
            "bechdel_status",
            "passes or fails, by a person's verdict; until then candidates found or none found",
            "bechdel",
        ),
        _result("child_seconds", "Seconds of speech in children's voices, left out of the share"),
        _reviewed("reviewed_child_seconds", "The same after corrections", "child_seconds"),
        _result("why_no_voices", "Why speakers were not told apart; empty if they were"),
    ]
)
LEFT_OUT = "left_out_because"
SEGMENT_COLUMNS = {
    "film_id": "As in the table of films",
    "title": "Title",
    "start": "Seconds from the film's start",
    "end": "Seconds from the film's start",
    "label": "female, male or child: how the voice sounds",
    "confidence": "The model's probability that the label is right",
}
SUMMARY_COLUMNS = {
    "selection": "The filters, in words",
    "counting": "How films, series and episodes count",
    "films": "The films and episodes that are counted",
    "titles": "The units that they make up",
    "share": "Their women's share, after people's corrections to lines and characters",
    "share_low": "The lower end of its 95% margin, which does not cover the model's mistakes",
    "share_high": "The upper end of that margin",
    "clips": "The clips of these films that people have listened to",
    "films_checked": "The films that those clips were drawn from",
    "corrected_share": "The women's share of those films, corrected by the clips",
    "corrected_share_low": "The lower end of its 95% margin, which covers the model's mistakes",
    "corrected_share_high": "The upper end of that margin",
    "clips_needed": "How many more clips a corrected share of all these films takes",
}

Rows = Iterator[Sequence[object]]
type _Stated = tuple[str, float | None]  # a fact's value and number


def film_rows(selection: Selection) -> Rows:
    fields, ids = list(Field.objects.all()), selection.catalogue.ids
    left_out = {
        pk: why.value for why, own in selection.left_out.items() for pk in ids[own].tolist()
    }
    yield [*FILM_COLUMNS, LEFT_OUT, *(_heading(field) for field in fields)]
    films = (
        with_flags(selection.films)
        .select_related("result__analysis", "figures", "series")
        .prefetch_related("genres", "collections")
    )
    for batch in batched(films.order_by("pk").iterator(500), 500, strict=False):
        facts = _facts_of(batch)
        for film in batch:
            film.checked = selection.catalogue.listening.of([film.pk])  # type: ignore[attr-defined]
            yield [
                *(_shown(name, column.read(film)) for name, column in FILM_COLUMNS.items()),
                left_out.get(film.pk, ""),
                *(_value(field, facts.get((film.pk, field.pk), ())) for field in fields),
            ]


def _facts_of(films: Sequence[Movie]) -> dict[tuple[int, int], list[_Stated]]:
    """By film and field. As models they would take most of the export's time."""
    rows = Fact.objects.filter(movie__in=[film.pk for film in films]).order_by("pk")
    found = defaultdict(list)
    for film, field, value, number in raw_rows(rows, "movie", "field", "value", "number"):
        found[film, field].append((value, number))
    return found


def summary_rows(selection: Selection) -> Rows:
    table = selection.table
    yield [*SUMMARY_COLUMNS]
    if summary := table.summary(table.members):
        checked = table.checked(table.members)
        values = (
            *(selection.describe(), table.unit.rule, summary.films, summary.count),
            *(*summary.estimate, checked.clips, checked.covered),
            *(*(checked.share or (None,) * 3), checked.clips_needed),
        )
        yield list(map(_shown, SUMMARY_COLUMNS, values, strict=True))


def segment_rows(selection: Selection, reviewed: bool = False) -> Rows:
    yield [*SEGMENT_COLUMNS]
    for film in selection.films.select_related("result").order_by("pk").iterator(500):
        for s in speech_of(film, reviewed) if film.result else []:
            yield [
                film.pk,
                film.title,
                round(s.start, 3),
                round(s.end, 3),
                s.label.value,
                round(s.confidence, 4),
            ]


def character_rows(selection: Selection) -> Rows:
    yield [*CHARACTER_COLUMNS]
    with_voices = selection.films.exclude(result=None).exclude(figures__bechdel="")
    for film in with_voices.select_related("result").order_by("pk").iterator(500):
        yield from characters_of(film)


def dictionary_rows(selection: Selection) -> Rows:
    yield ["table", "column", "meaning"]
    yield from (["films", name, column.meaning] for name, column in FILM_COLUMNS.items())
    yield ["films", LEFT_OUT, "Why Explore and reports do not count this film; empty if they do"]
    yield from (
        ["films", _heading(field), "From your spreadsheet"] for field in Field.objects.all()
    )
    yield from (["characters", name, meaning] for name, meaning in CHARACTER_COLUMNS.items())
    for segments in ("segments", "reviewed_segments"):
        yield from ([segments, name, meaning] for name, meaning in SEGMENT_COLUMNS.items())
    yield from (["summary", name, meaning] for name, meaning in SUMMARY_COLUMNS.items())


TABLES: dict[str, Callable[[Selection], Rows]] = {
    "films": film_rows,
    "segments": segment_rows,
    "reviewed_segments": partial(segment_rows, reviewed=True),
    "characters": character_rows,
    "summary": summary_rows,
    "dictionary": dictionary_rows,
}


def _shown(column: str, value: object) -> object:
    return Formatted(value, value, "0.0%") if "share" in column and value is not None else value


def _value(field: Field, facts: Sequence[_Stated]) -> object:
    text = "|".join([value for value, _ in facts]) or None
    if text and field.kind == Kind.NUMBER and (number := facts[0][1]) is not None:
        # Not as it was typed: no program can add up "$1.2 million".
        return Formatted(np.format_float_positional(number, trim="-"), number, "General")
    if text and field.kind == Kind.DATE:
        with suppress(ValueError):  # an odd cell, such as TBC
            return Formatted(text, date.fromisoformat(text), "yyyy-mm-dd")
    return text


def _heading(field: Field) -> str:
    return (
        f"{field.name} (sheet)"
        if field.name.casefold() in (*FILM_COLUMNS, LEFT_OUT)
        else field.name
    )
