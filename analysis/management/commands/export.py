from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand, call_command

from analysis.dashboards.export_tables import TABLES
from analysis.dashboards.selection import Selection
from analysis.pages.spreadsheets import csv_chunks
from analysis.snapshots import snapshot


class Command(BaseCommand):
    help = "Writes a tidy CSV table of the whole library to standard output."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("table", choices=TABLES)

    def handle(self, *args: Any, table: str, **options: Any) -> None:
        call_command("migrate", verbosity=0)
        with snapshot():
            for chunk in csv_chunks(TABLES[table](Selection())):
                self.stdout.write(chunk, ending="")
