from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError

from analysis.operations.backups import restore
from ml.errors import InputError


class Command(BaseCommand):
    help = "Fills an empty installation from a backup, on SQLite or PostgreSQL."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        try:
            restore(file)
        except (InputError, OSError) as error:
            raise CommandError(error) from error
        self.stdout.write("Restored.")
