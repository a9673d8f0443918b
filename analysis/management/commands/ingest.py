import os
import socket
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError, call_command

from analysis.intake.plan import Plan
from analysis.jobs.runner import work_through
from analysis.models import Job
from analysis.models.jobs import State
from analysis.results.jobs import ANALYSIS, FUSION
from ml.errors import InputError
from ml.formats.film_sheet import read_film_sheet
from ml.formats.text import MAX_BYTES


class Command(BaseCommand):
    help = "Adds a folder's films to the library, to be read where they are. Adds only what is new."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("folder", type=Path)
        parser.add_argument("--sheet", type=Path, help="a CSV or xlsx file about the films")
        parser.add_argument(
            "--dry-run", action="store_true", help="show the matches and change nothing"
        )
        parser.add_argument("--wait", action="store_true", help="analyse the films here and now")

    def handle(self, *args: Any, folder: Path, sheet: Path | None, **options: Any) -> None:
        call_command("migrate", verbosity=0)
        try:
            rows = []
            if sheet:
                with sheet.open("rb") as file:
                    rows = read_film_sheet(file.read(MAX_BYTES + 1))
            plan = Plan.of(folder, rows, None, None)
        except (InputError, OSError) as error:
            raise CommandError(error) from error
        if not options["dry_run"]:
            plan.carry_out()
        self._report(plan, list_matches=options["dry_run"])
        faults = len(plan.conflicts)
        if options["wait"] and not options["dry_run"]:
            faults += self._analyse([movie.pk for movie in plan.new + plan.known])
        if faults:
            raise CommandError(f"Films or rows that need your attention: {faults}. See above.")

    def _report(self, plan: Plan, list_matches: bool) -> None:
        lines = [
            f"New films: {len(plan.new)}. Already in the library: {len(plan.known)}.",
            *(f"An extra, so not added: {path}" for path in plan.extras),
            *(f"Changed, so analysed again: {movie.file_name}" for movie in plan.changed),
            *plan.problems,
        ]
        if plan.matches or plan.misses or plan.conflicts:
            lines.append(
                f"Rows matched: {len(plan.matches)}; with no film: {len(plan.misses)}; "
                f"in conflict: {len(plan.conflicts)}."
            )
        if list_matches:
            lines += [
                f"Line {row.line}: {film.file_name or film}, by {found.how}"
                for row, found in plan.matches
                for film in found.films
            ]
        lines += [
            f"Line {row.line}: no film for {row.title or row.file or row.imdb_id}"
            for row in plan.misses
        ]
        lines += [f"Line {row.line} is not applied: {why}" for row, why in plan.conflicts]
        lines += [f"No row for {movie.file_name}" for movie in plan.unlisted]
        self.stdout.write("\n".join(lines))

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
