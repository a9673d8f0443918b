"""How a report's very figures were made, which films are missing from them, and their limits."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np
from django.db.models import Count
from django.utils.translation import gettext, gettext_noop, ngettext

from analysis.dashboards.catalogue import CORRECTIONS
from analysis.dashboards.drawing.blocks import Block, Table, Text, note, row, say, warn
from analysis.dashboards.findings.common import Finding
from analysis.dashboards.findings.headline import measured_unalike, what_counts
from analysis.dashboards.measures import SHARE
from analysis.dashboards.selection import Selection
from analysis.dashboards.table import FEWEST_FOR_A_MARGIN, Unit, count_in_words
from analysis.models import ChannelVerdict
from analysis.pages.known_errors import KNOWN_ERRORS
from ml.fusion.settings import Method

MOST_NAMED = 60  # films that are left out or flagged
_UNITS = {
    Unit.TITLE: gettext_noop(
        "Unless a caption says otherwise, each film counts once, and so does each series, with its "
        "episodes added together."
    ),
    Unit.EPISODE: gettext_noop(
        "Unless a caption says otherwise, each film counts once, and so does each episode."
    ),
    Unit.TIME: gettext_noop(
        "Unless a caption says otherwise, each film or series counts in proportion to its running "
        "time."
    ),
    Unit.SPEECH: gettext_noop(
        "Unless a caption says otherwise, each film or series counts in proportion to its speaking "
        "time."
    ),
}


def method(selection: Selection, before_years: Selection | None) -> Finding:
    """`before_years` has the films that the report chose its years from."""
    table = selection.table
    words = gettext(
        "A computer model found the speech in each film, and labelled it by how the voice sounds. "
        "The labels say nothing about who a person is. Women's share is the time in which women's "
        "voices speak, divided by the time in which women's or men's voices speak. Pauses under "
        "0.3 seconds count as speech. Singing, laughter and cries do not."
    )
    blocks: list[Block] = [say(words)]
    if len(table) > 1:
        words = gettext(
            "A margin shows how far a figure could move by chance with other titles of the same "
            "kind. The true value lies within it 19 times in 20. A group of fewer than {fewest} "
            "titles is given no margin."
        )
        blocks.append(say(gettext(_UNITS[table.unit]), words.format(fewest=FEWEST_FOR_A_MARGIN)))
    if len(table):
        blocks += [say(*_listening(selection)), *measured_unalike(selection)]
    blocks.append(
        say(gettext("The model is known to make these mistakes."), *map(str, KNOWN_ERRORS))
    )
    blocks.append(say(what_counts(selection, in_report=True), *_undated(before_years)))
    blocks += _named(selection)
    if len(table):
        blocks.append(note(*_made_with(selection)))
    return Finding(gettext("How far to trust these figures"), blocks)


def film_list(selection: Selection, most: int | None) -> Finding:
    table = selection.table
    shares = table.catalogue["figures__female_share"]
    reasons = {int(p): reason.label for reason, own in selection.left_out.items() for p in own}
    named = sorted(
        ((table.film_name(position), position) for position in selection.listed.tolist()),
        key=lambda pair: pair[0].casefold(),
    )
    automatic, corrections = (table.catalogue[p] for p in ("result__female_share", CORRECTIONS))

    def share(position: int) -> str:
        now, then = (
            "–" if np.isnan(own[position]) else SHARE.write(own[position])
            for own in (shares, automatic)
        )
        words = gettext("{share} (reviewed; automatic {automatic})")
        return words.format(share=now, automatic=then) if corrections[position] > 0 else now

    rows = [row(name, share(p), reasons.get(p, "")) for name, p in named[:most]]
    columns = (gettext("Title"), SHARE.heading, gettext("Left out because"))
    blocks: list[Block] = [
        Table(
            gettext("The films. {selection}").format(selection=selection.describe()),
            columns,
            rows,
            (0, 2),
        )
    ]
    return Finding(
        gettext("The films"),
        [*blocks, *_more(len(named) - len(rows))]
        if rows
        else [warn(selection.error or gettext("No film is selected."))],
    )


def _listening(selection: Selection) -> Iterator[str]:
    table = selection.table
    checked = table.checked(table.members)
    if checked.clips:
        yield ngettext(
            "People listened to {clips:,} clip, drawn at random from {covered:,} of the {films:,} "
            "films and episodes, without seeing the model's labels.",
            "People listened to {clips:,} clips, drawn at random from {covered:,} of the {films:,} "
            "films and episodes, without seeing the model's labels.",
            checked.clips,
        ).format(clips=checked.clips, covered=checked.covered, films=checked.films)
        yield gettext(
            "Figures that are called corrected rest on their answers, and allow for the model's "
            "mistakes. The other figures do not."
        )
    else:
        yield gettext(
            "Nobody has checked a random sample of these films by listening, so no figure or "
            "margin allows for the model's mistakes. Those need not cancel out over many films."
        )
    if len(table.reviewed):
        words = gettext("People corrected lines or characters in {films}.")
        yield words.format(films=table.count(table.reviewed))


def _undated(selection: Selection | None) -> Iterator[str]:
    if selection:
        listed = selection.listed
        if len(undated := listed[np.isnan(selection.catalogue["year"][listed])]):
            words = gettext("Sections about particular years also leave out {films} with no year.")
            yield words.format(films=selection.table.count(undated))


def _named(selection: Selection) -> Iterator[Block]:
    table = selection.table
    left_out = [(int(p), reason.label) for reason, own in selection.left_out.items() for p in own]
    flag = selection.variables["flag"]
    flags: dict[int, list[str]] = {}
    for group in flag.groups(table.members)[0]:
        for position in group.members.tolist() if group.name != flag.missing else []:
            flags.setdefault(position, []).append(group.name)
    flagged = [(position, "; ".join(own)) for position, own in flags.items()]
    for title, column, films in (
        (gettext("Films that are left out"), gettext("Why"), left_out),
        (
            gettext("Films that are counted, but flagged for a closer look"),
            gettext("Flag"),
            flagged,
        ),
    ):
        if films:
            rows = [row(table.film_name(position), why) for position, why in films[:MOST_NAMED]]
            yield Table(title, (gettext("Title"), column), rows, (0, 1))
            yield from _more(len(films) - len(rows))


def _more(count: int) -> Sequence[Block]:
    words = ngettext(
        "There is {count:,} more. The export of films lists them all.",
        "There are {count:,} more. The export of films lists them all.",
        count,
    )
    return [note(words.format(count=count))] * (count > 0)


def _made_with(selection: Selection) -> Iterator[str | Text]:
    films = selection.catalogue.films(selection.table.members)
    runs = films.values_list(
        *("result__software_version", "result__analysis__system", "result__system_version"),
        "result__analysis__model_hash",
    ).annotate(Count("pk"))
    words = gettext(
        "MediaGender {software}, system “{system}” in version {version}, model {model} ({films})"
    )
    systems = [
        words.format(
            software=software, system=system, version=version, model=model[:12], films=_films(count)
        )
        for software, system, version, model, count in sorted(runs)
    ]
    yield Text.of(gettext("Measured with {systems}."), systems=Text.listing(systems))
    used = ChannelVerdict.objects.filter(used=True, result__current_for__in=films)
    fused = used.values("result").annotate(channels=Count("pk")).filter(channels__gt=1)
    settings = films.filter(result__in=fused.values("result")).values_list(
        "result__settings", flat=True
    )
    fusions = Counter((Method(own["method"]).description, own["alpha"]) for own in settings)
    for (name, alpha), count in fusions.items():
        yield gettext(
            "In {films}, several language tracks or channels were combined by the method "
            "“{method}”, with {alpha} as the weight of confidence."
        ).format(films=_films(count), method=name, alpha=alpha)
    if count := films.filter(result__excluded_seconds__gt=0).count():
        words = gettext("In {films}, parts such as the credits were left out.")
        yield words.format(films=_films(count))


def _films(count: int) -> str:
    return count_in_words(count, series=0, episodes=0)
