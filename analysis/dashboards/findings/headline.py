"""The one figure to quote, and how far to trust it."""

from collections.abc import Iterator
from dataclasses import replace

from django.utils.translation import gettext, ngettext

from analysis.dashboards.catalogue import CORRECTIONS
from analysis.dashboards.drawing.blocks import Block, Headline, Link, Text, note, say, warn
from analysis.dashboards.measures import SHARE
from analysis.dashboards.selection import Selection
from analysis.dashboards.table import FilmTable, Summary, Unit
from analysis.models import Movie, Result
from analysis.spotchecks.listening import Checked


def headline(selection: Selection) -> list[Block]:
    """The corrected share leads where clips cover every film, since it allows for mistakes."""
    table = selection.table
    summary, checked = table.summary(table.members), table.checked(table.members)
    assert summary
    corrected = checked.whole_share
    figure = corrected or summary.estimate
    share, margin = SHARE.write(figure.value), ""
    if corrected:
        margin = gettext(
            "The true figure is very likely between {low} and {high}. People listened to "
            "{clips:,} clips, and the figure is corrected for the mistakes that they found."
        )
    elif figure.low is not None:
        margin = gettext(
            "With other {titles} of the same kind it would very likely be between {low} and {high}."
        )
    margin = margin.format(clips=checked.clips, titles=table.noun(), **SHARE.ends(figure))
    blocks: list[Block] = [Headline(share, f"{_claim(table, summary, share)} {margin}".strip())]
    if not corrected:
        blocks.append(say(*_not_corrected(checked)))
    if others := list(_other_figures(table, summary, bool(corrected))):
        words = ngettext(
            "{share} is the figure to quote for this title.",
            "{share} is the figure to quote for these {titles}.",
            summary.count,
        )
        blocks.append(note(words.format(share=share, titles=table.noun()), *others))
    return blocks


def what_counts(selection: Selection, in_report: bool = False) -> Text:
    table = selection.table
    words = (
        gettext("This report's figures cover {films}.")
        if in_report
        else gettext("The figures cover {films}.")
    )
    counted = Text.of(words, films=Link(table.count(table.members), selection.link()))
    reasons = [
        Link(reason.counted(len(members)), selection.left_out_link(reason))
        for reason, members in selection.left_out.items()
    ]
    if not reasons:
        return counted
    return Text(
        counted, " ", Text.of(gettext("They leave out {films}."), films=Text.listing(reasons))
    )


def measured_unalike(selection: Selection) -> list[Block]:
    # Most libraries were measured in one way, which is far quicker to learn than each film's.
    current = Result.objects.filter(current_for__isnull=False)
    one = current.values("system_version", "analysis__system", "why_no_voices").first()
    if not one or not current.exclude(**one).exists():
        return []
    return [*_mixed_systems(selection), *_mixed_voices(selection)]


def _mixed_voices(selection: Selection) -> list[Block]:
    table = selection.table
    lacking = Movie.objects.filter(result__why_no_voices__gt="")
    without = table.members[table.catalogue.among(lacking)[table.members]]
    if len(without) in (0, len(table)):
        return []
    words = gettext(
        "Voices were not told apart in {films}. There, children count as women or men, and "
        "figures about characters are missing. Analyse those again before you compare."
    )
    return [warn(words.format(films=table.count(without)))]


def _mixed_systems(selection: Selection) -> list[Block]:
    members = selection.table.members
    found = (selection.variables[key].groups(members)[0] for key in ("version", "system"))
    if (count := max(map(len, found))) < 2:
        return []
    words = gettext(
        "These films were measured with {count} different systems or versions, which can create "
        "a difference that is not real. Analyse the older ones again before you compare."
    )
    return [warn(words.format(count=count))]


def _claim(table: FilmTable, summary: Summary, share: str) -> str:
    if len(table) == 1:
        words = gettext("In {film}, women have {share} of the speaking time.")
        return words.format(film=table.film_name(int(table.members[0])), share=share)
    if summary.count == 1:
        words = gettext(
            "In these {count:,} episodes of {series}, women have {share} of the speaking time."
        )
        series = table.title_name(int(summary.sample.units[0]))
        return words.format(count=len(table), series=series, share=share)
    if table.unit is Unit.TIME:
        words = gettext(
            "In these {titles}, with longer ones counting for more, women have {share} of the "
            "speaking time."
        )
    elif table.unit is Unit.SPEECH:
        words = gettext(
            "In these {titles} taken together, women have {share} of the speaking time."
        )
    else:
        words = gettext(
            "On average across these {titles}, women have {share} of the speaking time."
        )
    return words.format(titles=table.titles(summary.count), share=share)


def _not_corrected(checked: Checked) -> Iterator[str]:
    if not checked.clips:
        yield gettext(
            "This figure does not allow for the model's mistakes, because it has not been checked "
            "by listening."
        )
        return
    yield ngettext(
        "This figure does not allow for the model's mistakes, although people have listened to "
        "{count:,} clip.",
        "This figure does not allow for the model's mistakes, although people have listened to "
        "{count:,} clips.",
        checked.clips,
    ).format(count=checked.clips)
    if share := checked.share:
        yield gettext(
            "Those come from {covered:,} of the {films:,} films, whose corrected share is {share}, "
            "and very likely between {low} and {high}."
        ).format(
            covered=checked.covered,
            films=checked.films,
            share=SHARE.write(share.value),
            **SHARE.ends(share),
        )
    if count := checked.clips_needed:
        yield ngettext(
            "To correct it, {count:,} more clip is needed.",
            "To correct it, {count:,} more clips are needed.",
            count,
        ).format(count=count)
    if count := checked.without_media:
        yield ngettext(
            "{count:,} film has no media, and cannot be checked.",
            "{count:,} films have no media, and cannot be checked.",
            count,
        ).format(count=count)


def _other_figures(table: FilmTable, summary: Summary, is_corrected: bool) -> Iterator[str]:
    share = SHARE.write(summary.estimate.value)
    if is_corrected:
        yield gettext(
            "Before that correction it is {share}, and charts and tables show figures of that "
            "kind unless they say otherwise."
        ).format(share=share)
    if len(table.reviewed):
        count = int(table.catalogue[CORRECTIONS][table.reviewed].sum())
        yield ngettext(
            "People reviewed {films}, and their {count:,} correction is included.",
            "People reviewed {films}, and their {count:,} corrections are included.",
            count,
        ).format(films=table.count(table.reviewed), count=count)
        if automatic := table.summary(table.members, _AUTOMATIC):
            words = gettext("The model alone gave {share}.")
            yield words.format(share=SHARE.write(automatic.estimate.value))
    if summary.count > 1 and not is_corrected:
        if table.unit is Unit.SPEECH:
            unit, words = Unit.TITLE, gettext("Counting each title once gives {share}.")
        else:
            unit = Unit.SPEECH
            words = gettext(
                "Adding all speaking time together gives {share}, because {titles} with more talk "
                "then count for more."
            )
        other = replace(table, unit=unit).summary(table.members)
        if other and (own := SHARE.write(other.estimate.value)) != share:
            yield words.format(share=own, titles=table.noun())


_AUTOMATIC = replace(SHARE, paths=("result__female_seconds", "result__male_seconds"))
