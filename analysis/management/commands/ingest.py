import os
import socket
from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError, call_command

from analysis.intake.choices import EVERY, NO_FILE, Choices
from analysis.intake.jobs import ADDING, start_adding
from analysis.intake.plan import Plan
from analysis.intake.report import OFFERS, Report, report_of
from analysis.jobs.runner import work_through
from analysis.models import Intake, Job
from analysis.models.jobs import State
from analysis.results.jobs import ANALYSIS, FUSION
from ml.errors import InputError
from ml.formats.film_columns import READINGS
from ml.formats.text import MAX_BYTES

# The option that takes up each of the preview's offers, and what it does.
OPTIONS = {
    "merges": ("--merge", "merge values that mean the same, such as F and Female"),
    "overwrite": ("--overwrite", "let the sheet replace values that a person edited"),
    "remove_rows": ("--remove-rows", "remove the rows that have left the spreadsheet"),
    "remove_films": ("--delete-missing", "delete the films whose files are missing"),
}


class Command(BaseCommand):
    help = "Brings the library up to date with a folder, a sheet or both. Films are read in place."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("folder", type=Path, nargs="?")
        add("--sheet", type=Path, help="a CSV or xlsx file about the films")
        add("--preview", "--dry-run", action="store_true", help="show it all and change nothing")
        add("--wait", action="store_true", help="analyse the films here and now")
        many: dict[str, Any] = {"action": "append", "default": []}
        ways = ", ".join(READINGS)
        add("--column", type=_reading, metavar="HEADING=WAY", help=f"read it as: {ways}", **many)
        add("--pair", type=_pair, metavar="LINE=FILE", help="give a row a file, or none", **many)
        add("--skip", type=int, metavar="LINE", help="leave this row out", **many)
        add("--use", type=int, metavar="LINE", help="use a row that would be left out", **many)
        add("--new-sheet", action="store_true", help="it is no later version of an earlier sheet")
        for name, (option, text) in OPTIONS.items():
            add(option, dest=name, action="store_true", help=text)

    def handle(self, *args: Any, folder: Path | None, sheet: Path | None, **options: Any) -> None:
        if not (folder or sheet):
            raise CommandError("Name a folder, a sheet with --sheet, or both.")
        call_command("migrate", verbosity=0)
        intake = Intake(folder=str(folder.absolute()) if folder else "")
        intake.choices = asdict(_choices(options))
        try:
            if sheet:
                with sheet.open("rb") as file:
                    intake.sheet_name, intake.sheet = sheet.name, file.read(MAX_BYTES + 1)
            report = self._preview(intake) if options["preview"] else self._add(intake)
        except (InputError, OSError) as error:
            raise CommandError(error) from error
        self.stdout.write("\n".join(_lines(report, options)))
        read = report["sheet"] or {}
        if fault := read.get("fault"):
            raise CommandError(f"{fault} Use --column to say how a column is read.")
        faults = sum(row["is_conflict"] for row in read.get("rows", []))
        if options["wait"]:
            faults += self._analyse(report["film_ids"])
        if faults:
            raise CommandError(f"Films or rows that need your attention: {faults}. See above.")

    def _preview(self, intake: Intake) -> Report:
        plan = Plan(intake, roots=None)
        plan.preview()
        return report_of(plan)

    def _add(self, intake: Intake) -> Report:
        intake.save()
        while not (job := start_adding(intake, anywhere=True)):
            work_through(Job.objects.filter(subject=ADDING), self.worker_name)
        own = Job.objects.filter(pk=job.pk)
        try:
            work_through(own, self.worker_name)
            intake.refresh_from_db()
            if not intake.is_done:
                raise InputError(own.values_list("error", flat=True).first() or "It was cancelled.")
            return intake.report
        finally:  # the site must not go on with a folder that it is not allowed
            own.delete()
            Intake.objects.filter(pk=intake.pk).delete()

    def _analyse(self, film_ids: list[int]) -> int:
        """Beside any workers that are running. Returns how many films failed."""
        jobs = Job.objects.filter(movie__in=film_ids, kind__in=[ANALYSIS.name, FUSION.name])
        work_through(jobs, self.worker_name, lambda job: self.stdout.write(str(job)))
        failed = jobs.filter(state=State.FAILED).values_list("movie__file_name", "error")
        for file_name, error in failed:
            self.stderr.write(f"{file_name}: {error}")
        return len(failed)

    @property
    def worker_name(self) -> str:
        return f"ingest-{os.getpid()}@{socket.gethostname()}"


def _reading(text: str) -> tuple[str, str]:
    heading, _, way = text.rpartition("=")
    if not heading or way not in READINGS:
        raise ArgumentTypeError(f"write HEADING=WAY, where WAY is one of {', '.join(READINGS)}")
    return heading, way


def _pair(text: str) -> tuple[str, str]:
    line, _, file = text.partition("=")
    if not (line.isdecimal() and file):
        raise ArgumentTypeError("write a line's number and a file's name, as in 4=heat.mkv")
    return str(int(line)), file if file == NO_FILE else f"file {file}"


def _choices(options: dict[str, Any]) -> Choices:
    return Choices(
        readings=dict(options["column"]),
        version_of=0 if options["new_sheet"] else None,
        ticks={str(line): line in options["use"] for line in (*options["use"], *options["skip"])},
        pairs=dict(options["pair"]),
        **{name: [EVERY] for name in OPTIONS if options[name]},
    )


def _lines(report: Report, options: dict[str, Any]) -> Iterator[str]:
    yield report["summary"]
    lists = []
    if sheet := report["sheet"]:
        columns = [f"{own['heading']}: {READINGS[own['reading']]}" for own in sheet["columns"]]
        rows = [row for row in sheet["rows"] if options["preview"] or not row["is_matched"]]
        lists += [("How the columns are read", columns), ("Rows", list(map(_row, rows)))]
    lists += [(section["title"], section["lines"]) for section in report["sections"]]
    for name, items in report["offers"].items():
        option, text = OPTIONS[name]
        hint = f"with {option}" if options[name] else f"left as they are; {option} would {text}"
        lists.append((f"{OFFERS[name][0]} ({hint})", [item[1] for item in items]))
    for title, lines in lists:
        if lines:
            yield from (f"\n{title}", *(f"  {line}" for line in lines))


def _row(row: Report) -> str:
    near = " or ".join(name for _, name in row["suggested"])
    hint = f" Is it {near}? Say so with --pair." if near else ""
    return f"Line {row['line']}, {row['label']}: {row['outcome']}{hint}"
