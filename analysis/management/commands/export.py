from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand, call_command

from analysis.aggregates.spreadsheets import csv_chunks
from analysis.aggregates.table import FilmTable
from analysis.aggregates.tidy import TABLES
from analysis.models import Movie
from analysis.snapshots import snapshot


class Command(BaseCommand):
    help = "Writes a tidy CSV table of the whole library to standard output."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("table", choices=TABLES)

    def handle(self, *args: Any, table: str, **options: Any) -> None:
        call_command("migrate", verbosity=0)
        with snapshot():
            for chunk in csv_chunks(TABLES[table](FilmTable(Movie.objects.all()))):
                self.stdout.write(chunk, ending="")
