"""A report's section about one film or one series, with its characters."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from django.utils.http import urlencode
from django.utils.translation import gettext, gettext_noop

from analysis.dashboards.conditions import Condition
from analysis.dashboards.drawing.blocks import Block, Table, Text, note, row, say, warn
from analysis.dashboards.drawing.charts import MEN, OTHERS, WOMEN, Chart, Mark, Scale, Series, Shape
from analysis.dashboards.findings.common import Finding
from analysis.dashboards.findings.headline import headline, what_counts
from analysis.dashboards.measures import MEASURES, SHARE
from analysis.dashboards.selection import Selection
from analysis.films.flags import flags_of, with_flags
from analysis.models import Figures, Section
from analysis.results.figures import ReviewedFilm
from ml.channels import Mix
from ml.clock import clock_time, spoken_length
from ml.segments import SPEECH_LABELS, Label
from ml.timeline import seconds_by_bin
from ml.words import value_key

MOST_CHARACTERS = 15
_BINS = 100
_VOICES = {
    Label.FEMALE: gettext_noop("Woman"),
    Label.MALE: gettext_noop("Man"),
    Label.CHILD: gettext_noop("Child"),
}
_OF_CHARACTERS = (
    *("women_in_top_five", "women_over_a_minute", "men_over_a_minute", "share_without_lead"),
    *("among_women", "among_men"),
)


class _Speaker(NamedTuple):
    name: str
    label: Label
    seconds: float
    lines: int


def selection_of(section: Section, beside: Selection) -> Selection:
    """The report's own filters play no part: the title was chosen by name."""
    if section.series:
        named = Condition(beside.variables["series"], (section.series.name,))
        return Selection(urlencode([named.parameter]), beside)
    return Selection(f"films={section.film_id or 0}&cut_short=on", beside)


def title(section: Section, selection: Selection) -> Finding:
    if not (chosen := section.series or section.film):
        return Finding(
            gettext("A film or series"),
            [warn(gettext("The film or series of this section is gone. Choose another."))],
        )
    if not len(selection.table):
        figures = Figures.objects.filter(movie=section.film, female_share=None).first()
        why = f"{figures.why_no_share}." if figures else what_counts(selection)
        return Finding(str(chosen), [warn(gettext("It has no share."), why)])
    blocks = _series(selection) if section.series else _film(selection)
    return Finding(str(chosen), [*headline(selection), *blocks])


def _film(selection: Selection) -> Iterator[Block]:
    movie = with_flags(selection.films).select_related("result__analysis", "figures").get()
    film, figures = ReviewedFilm(movie), movie.figures
    yield from map(warn, film.result.warnings)
    if flags := flags_of(movie):
        yield warn(
            gettext("It is flagged for a closer look: {flags}.").format(
                flags="; ".join(flags).lower()
            )
        )
    yield say(
        gettext("Women speak for {women} and men for {men}, in a running time of {length}.").format(
            women=spoken_length(figures.female_seconds),
            men=spoken_length(figures.male_seconds),
            length=spoken_length(figures.duration),
        )
    )
    yield _timeline(film)
    yield from _characters(str(movie), _speakers(film))
    facts = [
        (gettext("Who speaks first"), _voice(Label(figures.first_voice))),
        (gettext("Women's turns to speak"), f"{figures.female_turns:,}"),
        (gettext("Men's turns to speak"), f"{figures.male_turns:,}"),
        (
            gettext("Longest time without a woman's voice"),
            spoken_length(figures.longest_without_female),
        ),
        (gettext("Children's voices, which are not counted"), spoken_length(figures.child_seconds)),
        (gettext("Singing, which is not counted"), spoken_length(figures.singing_seconds)),
        *(
            (measure.name, measure.write(summary.estimate.value, 0))
            for measure in (MEASURES[key] for key in _OF_CHARACTERS)
            if (summary := selection.table.summary(selection.table.members, measure))
        ),
        *([(gettext("Bechdel test"), figures.bechdel_in_words)] if figures.bechdel else []),
        *(
            (
                gettext("Left out"),
                gettext("{start} to {end}").format(start=clock_time(start), end=clock_time(end)),
            )
            for start, end in film.excluded
        ),
    ]
    yield Table(
        gettext("More about {film}").format(film=movie),
        (gettext("Figure"), gettext("Value")),
        [row(*fact) for fact in facts],
    )
    digest = film.result.analysis.file_hash[:16]
    verdicts = film.result.verdicts.select_related("track").defer("timeline")
    tracks = [
        row(
            f"{verdict.track} ({Mix(verdict.mix).description})",
            Text.joined(
                [gettext("Used.") if verdict.used else gettext("Left out."), verdict.reason]
            ),
            "–" if verdict.female_share is None else SHARE.write(verdict.female_share),
        )
        for verdict in verdicts
    ]
    if len(tracks) > 1:
        yield Table(
            gettext("The sound that was measured"),
            (gettext("Channel"), gettext("Use"), SHARE.heading),
            tracks,
            (0, 1),
        )
    yield note(
        gettext("The file is {name}, whose SHA-256 begins {digest}.").format(
            name=movie.file_name, digest=digest
        )
    )


def _timeline(film: ReviewedFilm) -> Chart:
    duration = film.result.duration
    edges = np.linspace(0, duration, _BINS + 1)
    series = [
        Series(
            name,
            look,
            [
                Mark(place, sign * part)
                for place, part in enumerate(seconds_by_bin(film.speech, label, edges) / edges[1])
            ],
        )
        for name, look, label, sign in (
            (gettext("Women"), WOMEN, Label.FEMALE, 1),
            (gettext("Men"), MEN, Label.MALE, -1),
        )
    ]
    return Chart(
        Shape.BARS,
        gettext("Who speaks when in {film}").format(film=film.movie),
        gettext("Each bar covers {length}.").format(length=spoken_length(edges[1])),
        [""] * _BINS,
        series,
        Scale(
            gettext("Part of the time with speech"),
            {n / 2: f"{abs(n) / 2:.0%}" for n in range(-2, 3)},
        ),
        gettext("Women are above the middle line, and men are below it."),
        edge_ticks={n * _BINS / 4 - 0.5: clock_time(n * duration / 4) for n in range(5)},
    )


def _series(selection: Selection) -> Iterator[Block]:
    yield note(what_counts(selection))
    episodes = selection.catalogue.films(selection.table.members).select_related("figures")
    episodes = episodes.order_by("season", "episode", "pk")
    rows = [
        row(
            episode.title,
            *("" if n is None else str(n) for n in (episode.season, episode.episode)),
            SHARE.write(episode.figures.female_share or 0),
            spoken_length(episode.figures.female_seconds + episode.figures.male_seconds),
        )
        for episode in episodes
    ]
    yield Table(
        gettext("The episodes"),
        (
            gettext("Title"),
            gettext("Season"),
            gettext("Episode"),
            SHARE.heading,
            gettext("Speaking time"),
        ),
        rows,
    )
    # Voices are matched within one episode only, so names alone carry a character across them.
    appearances = defaultdict(list)
    for episode in episodes.filter(characters__isnull=False).distinct().select_related("result"):
        for speaker in _speakers(ReviewedFilm(episode), only_named=True):
            appearances[value_key(speaker.name)].append(speaker)
    speakers = [
        max(own, key=lambda speaker: speaker.seconds)._replace(
            seconds=sum(speaker.seconds for speaker in own),
            lines=sum(speaker.lines for speaker in own),
        )
        for own in appearances.values()
    ]
    yield from _characters(str(episodes[0].series), speakers)
    yield note(
        gettext("A character is counted only in the episodes in which someone has named it.")
    )


def _voice(label: Label) -> str:
    return gettext(_VOICES[label]) if label in _VOICES else gettext("Other or unknown")


def _speakers(film: ReviewedFilm, only_named: bool = False) -> list[_Speaker]:
    return [
        _Speaker(str(own), own.label, own.seconds, len(own.lines))
        for own in film.cast
        if own.label in SPEECH_LABELS and (own.name or not only_named)
    ]


def _characters(title: str, speakers: Sequence[_Speaker]) -> Iterator[Block]:
    shown = sorted(speakers, key=lambda speaker: -speaker.seconds)[:MOST_CHARACTERS]
    if not shown:
        return
    is_long = shown[0].seconds > 180
    unit, axis = (
        (60, gettext("Minutes of speech")) if is_long else (1, gettext("Seconds of speech"))
    )
    looks = {Label.FEMALE: WOMEN, Label.MALE: MEN}
    marks = defaultdict(list)
    for place, speaker in enumerate(shown):
        value = speaker.seconds / unit
        name = _voice(speaker.label) if speaker.label in looks else gettext("Other")
        marks[name, looks.get(speaker.label, OTHERS)].append(Mark(place, value, 0, value))
    yield Chart(
        Shape.LIST,
        gettext("Who speaks most in {title}").format(title=title),
        gettext("The {shown} who speak most, of {count:,}.").format(
            shown=len(shown), count=len(speakers)
        )
        if len(shown) < len(speakers)
        else "",
        [speaker.name for speaker in shown],
        [Series(name, look, own) for (name, look), own in marks.items()],
        Scale.over(axis, [shown[0].seconds / unit], "{:,g}".format),
        gettext("The model told the voices apart, and may have split or joined some."),
    )
    rows = [row(s.name, _voice(s.label), spoken_length(s.seconds), f"{s.lines:,}") for s in shown]
    yield Table(
        gettext("The characters of {title}").format(title=title),
        (gettext("Character"), gettext("Voice"), gettext("Speaking time"), gettext("Lines")),
        rows,
        (0, 1),
    )
