"""The one figure to quote, and how far to trust it."""

from dataclasses import replace

from django.template.defaultfilters import pluralize

from analysis.dashboards.catalogue import CORRECTIONS
from analysis.dashboards.drawing.blocks import Block, Headline, Link, Text, note, say, warn
from analysis.dashboards.measures import SHARE
from analysis.dashboards.selection import Selection
from analysis.dashboards.table import FilmTable, Summary, Unit
from analysis.models import Movie, Result
from analysis.spotchecks.listening import Checked
from ml.statistics import Estimate


def headline(selection: Selection) -> list[Block]:
    """The corrected share leads where clips cover every film, since it allows for mistakes."""
    table = selection.table
    summary, checked = table.summary(table.members), table.checked(table.members)
    assert summary
    corrected = checked.whole_share
    figure = corrected or summary.estimate
    sentence = f"{_claim(table, summary, SHARE.write(figure.value))} "
    if corrected:
        sentence += (
            f"The true figure is very likely between {_between(corrected)}. "
            f"People listened to {checked.clips:,} clips, and the figure is corrected for the "
            "mistakes that they found."
        )
    elif figure.low is not None:
        sentence += (
            f"With other {table.noun()} of the same kind it would very likely be between "
            f"{_between(figure)}."
        )
    blocks: list[Block] = [Headline(SHARE.write(figure.value), sentence.strip())]
    if not corrected:
        blocks.append(say(_not_corrected(checked)))
    this = "this title" if summary.count == 1 else f"these {table.noun()}"
    if others := _other_figures(table, summary, bool(corrected)):
        blocks.append(
            note(
                f"{SHARE.write(figure.value)} is the figure to quote for {this}. ", " ".join(others)
            )
        )
    return blocks


def what_counts(selection: Selection, subject: str = "The figures") -> Text:
    table = selection.table
    counted = Text(f"{subject} cover ", Link(table.count(table.members), selection.link()), ".")
    reasons = [
        Link(reason.counted(len(members)), selection.left_out_link(reason))
        for reason, members in selection.left_out.items()
    ]
    return Text(counted, " They leave out ", Text.listing(reasons), ".") if reasons else counted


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
    return [
        warn(
            f"Voices were not told apart in {table.count(without)}. There, children count as "
            "women or men, and figures about characters are missing. Analyse those again before "
            "you compare."
        )
    ]


def _mixed_systems(selection: Selection) -> list[Block]:
    members = selection.table.members
    found = (selection.variables[key].groups(members)[0] for key in ("version", "system"))
    if (count := max(map(len, found))) < 2:
        return []
    return [
        warn(
            f"These films were measured with {count} different systems or versions, which can "
            "create a difference that is not real. Analyse the older ones again before you compare."
        )
    ]


def _claim(table: FilmTable, summary: Summary, figure: str) -> str:
    claim = f"women have {figure} of the speaking time"
    if summary.count == 1:
        name = table.title_name(int(summary.sample.units[0]))
        if len(table) > 1:
            return f"In these {len(table):,} episodes of {name}, {claim}."
        return f"In {table.film_name(int(table.members[0]))}, {claim}."
    these = f"these {summary.count:,} {table.noun()}"
    return {
        Unit.TIME: f"In {these}, with longer ones counting for more, {claim}.",
        Unit.SPEECH: f"In {these} taken together, {claim}.",
    }.get(table.unit, f"On average across {these}, {claim}.")


def _between(estimate: Estimate) -> str:
    return SHARE.write_margin(estimate).replace(" to ", " and ")


def _not_corrected(checked: Checked) -> str:
    words = "This figure does not allow for the model's mistakes, "
    if not checked.clips:
        return words + "because it has not been checked by listening."
    words += f"although people have listened to {checked.clips:,} clip{pluralize(checked.clips)}."
    if checked.share:
        words += (
            f" Those come from {checked.covered:,} of the {checked.films:,} films, whose corrected "
            f"share is {SHARE.write(checked.share.value)}, and very likely between "
            f"{_between(checked.share)}."
        )
    if checked.clips_needed:
        words += f" To correct it, {checked.clips_needed:,} more clips are needed."
    if count := checked.without_media:
        words += (
            f" {count:,} film{pluralize(count, ' has,s have')} no media, and cannot be checked."
        )
    return words


def _other_figures(table: FilmTable, summary: Summary, is_corrected: bool) -> list[str]:
    others = []
    if is_corrected:
        others.append(
            f"Before that correction it is {SHARE.write(summary.estimate.value)}, and charts and "
            "tables show figures of that kind unless they say otherwise."
        )
    if len(table.reviewed):
        automatic = table.summary(table.members, _AUTOMATIC)
        fixes = int(table.catalogue[CORRECTIONS][table.reviewed].sum())
        alone = (
            f" The model alone gave {SHARE.write(automatic.estimate.value)}." if automatic else ""
        )
        others.append(
            f"People reviewed {table.count(table.reviewed)}, and their {fixes:,} "
            f"correction{pluralize(fixes, ' is,s are')} included.{alone}"
        )
    if summary.count > 1 and not is_corrected:
        unit = Unit.TITLE if table.unit is Unit.SPEECH else Unit.SPEECH
        other = replace(table, unit=unit).summary(table.members)
        assert other
        way = (
            "Counting each title once"
            if unit is Unit.TITLE
            else "Adding all speaking time together"
        )
        why = (
            ""
            if unit is Unit.TITLE
            else f", because {table.noun()} with more talk then count for more"
        )
        if SHARE.write(other.estimate.value) != SHARE.write(summary.estimate.value):
            others.append(f"{way} gives {SHARE.write(other.estimate.value)}{why}.")
    return others


_AUTOMATIC = replace(SHARE, paths=("result__female_seconds", "result__male_seconds"))
