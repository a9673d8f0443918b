"""A plan in words. It is stored with its intake, for the page and for `ingest` to show."""

from collections.abc import Iterable, Iterator
from typing import Any

from django.utils.translation import gettext, gettext_lazy

from analysis.films.details import Change, in_words
from analysis.intake.drive import Drive
from analysis.intake.entries import Entry
from analysis.intake.plan import Plan
from analysis.intake.rows import Row
from analysis.intake.sheets import SheetPlan
from analysis.pages.shortcuts import names_in_words
from ml.formats.film_sheet import OddCell

type Report = dict[str, Any]

# What a person can tick, by its name in `Choices`: a heading, and what ticking does.
OFFERS = {
    "merges": (
        gettext_lazy("Values that may mean the same"),
        gettext_lazy(
            "Tick a line to merge its values into the first one. Later spreadsheets are read that "
            "way too."
        ),
    ),
    "overwrite": (
        gettext_lazy("Edits that differ from the spreadsheet"),
        gettext_lazy(
            "Someone edited these, so they are kept. Tick one to take the spreadsheet's "
            "value instead."
        ),
    ),
    "remove_rows": (
        gettext_lazy("Rows that have left the spreadsheet"),
        gettext_lazy("Tick a row to remove it. A film that has had a file stays in the library."),
    ),
    "remove_films": (
        gettext_lazy("Missing files"),
        gettext_lazy(
            "These films keep their figures, and find their files again if they come back. "
            "Tick a film to delete it."
        ),
    ),
}


def report_of(plan: Plan) -> Report:
    drive, sheet = plan.drive, plan.sheet
    sections = [*(_of_sheet(sheet) if sheet else ()), *(_of_drive(plan, drive) if drive else ())]
    offers = _sheet_offers(sheet) if sheet else {}
    if drive:
        offers["remove_films"] = [(str(f.pk), f"{f} ({f.file_name})") for f in drive.missing]
    return {
        "summary": " ".join(_summary(plan)),
        "sections": [
            {"title": title, "note": note, "lines": own}
            for title, note, lines in sections
            if (own := list(lines))
        ],
        "offers": {name: items for name, items in offers.items() if items},
        "sheet": _sheet(sheet) if sheet else None,
        "film_ids": plan.film_ids,
    }


def _summary(plan: Plan) -> Iterator[str]:
    if drive := plan.drive:
        yield gettext("New films: {new}. Already in the library: {known}.").format(
            new=len(drive.new), known=len(drive.known)
        )
    if plan.sheet and not plan.sheet.sheet.fault:
        used = [row for row in plan.sheet.rows if row.is_used]
        matched = sum(row.has_file for row in used)
        conflicts = sum(bool(row.found.conflict) for row in plan.sheet.rows)
        yield gettext(
            "Rows matched to a file: {matched}. Rows with no file: {unmatched}. "
            "Rows that need your choice: {conflicts}."
        ).format(matched=matched, unmatched=len(used) - matched, conflicts=conflicts)


def _of_drive(plan: Plan, drive: Drive) -> list[tuple[str, str, Iterable[str]]]:
    copies = (
        gettext("{path}: it is a copy of {other}.").format(path=path, other=other)
        for path, other in drive.copies
    )
    return [
        (gettext("Passed over"), "", [*drive.scan.problems, *copies]),
        (
            gettext("Trailers and other extras"),
            gettext(
                "These are not added, since each would count as a film. Upload any that you want."
            ),
            map(str, drive.extras),
        ),
        (
            gettext("Changed files"),
            gettext("These films are analysed again."),
            (f"{own.movie} ({own.files[0].file_name})" for own in drive.known if own.is_changed),
        ),
        (
            gettext("Renamed or moved files"),
            gettext("Each film follows its file, and keeps its figures and your edits."),
            (
                gettext("{old} is now {new}").format(old=old, new=new)
                for own in drive.known
                for old, new in own.moves
            ),
        ),
        (
            gettext("New films"),
            "",
            (
                gettext("{film}, from {files}").format(
                    film=Entry(read), files=names_in_words([file.file_name for file in files])
                )
                for files, read, _ in plan.new
            ),
        ),
    ]


def _of_sheet(plan: SheetPlan) -> list[tuple[str, str, Iterable[str]]]:
    unlisted = () if plan.sheet.fault or plan.sheet.is_export else plan.matching.unclaimed
    return [
        (
            gettext("Cells that cannot be used"),
            gettext("These are left out, and the rest of the spreadsheet is used."),
            map(_odd_cell, plan.sheet.odd_cells),
        ),
        (
            gettext("Changes from the spreadsheet"),
            "",
            (_change(plan, film, change) for film, change in plan.changes if not change.is_held),
        ),
        (gettext("Films with no row"), "", (film.file_name for film in unlisted)),
    ]


def _sheet_offers(plan: SheetPlan) -> dict[str, list[tuple[str, str]]]:
    return {
        "merges": [(m.token, f"{m.label}: {', '.join(m.values)}") for m in plan.merges],
        "overwrite": [
            (f"{change.key} {film.tokens[0]}", _change(plan, film, change))
            for film, change in plan.changes
            if change.is_held
        ],
        "remove_rows": [(str(row.pk), row.label) for row in plan.gone],
    }


def _sheet(plan: SheetPlan) -> Report:
    earlier = plan.matching.sheet
    # Those that need a person come first.
    rows = sorted(plan.rows, key=lambda row: (not row.found.conflict, row.has_file))
    return {
        "fault": plan.sheet.fault,
        "is_export": plan.sheet.is_export,
        "version_of": earlier.pk if earlier else 0,
        "columns": [vars(column) for column in plan.sheet.columns],
        "rows": list(map(_row, rows)),
        "free_files": [film.file_name for film in plan.matching.unclaimed[:1000]],
    }


def _row(row: Row) -> Report:
    found = row.found
    if row.is_skipped:
        outcome = gettext("Left out.")
    elif found.conflict:
        outcome = gettext("Not used. {conflict}").format(conflict=found.conflict)
    elif found.series:
        outcome = gettext("The series {series}, with {count} in the library.").format(
            series=found.series, count=len(found.films)
        )
    elif row.has_file and found.how:
        files = ", ".join(film.file_name for film in found.films)
        outcome = gettext("{files}, matched by {how}.").format(files=files, how=found.how.label)
    else:
        outcome = gettext("No file. It is listed as missing until you add one.")
    return {
        "line": str(row.read.line),
        "label": str(row.read),
        "outcome": outcome,
        "is_ticked": not row.is_skipped,
        "is_conflict": bool(found.conflict),
        "is_matched": row.is_used and row.has_file,
        "suggested": [
            (f"series {own}", gettext("The series {own}").format(own=own))
            if isinstance(own, str)
            else (own.tokens[0], own.file_name or str(own))
            for own in row.suggested
        ],
    }


def _odd_cell(cell: OddCell) -> str:
    place = (
        gettext("Line {line}, {heading}").format(line=cell.line, heading=cell.heading)
        if cell.heading
        else gettext("Line {line}").format(line=cell.line)
    )
    return f"{place}: “{cell.text}”. {cell.why}"


def _change(plan: SheetPlan, film: Entry, change: Change) -> str:
    words = (
        gettext("{film}: {detail} becomes {new}")
        if change.old in (None, "", [])
        else gettext("{film}: {detail} changes from {old} to {new}")
    )
    return words.format(
        film=film, detail=plan.label(change.key), old=in_words(change.old), new=in_words(change.new)
    )
