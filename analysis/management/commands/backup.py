from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError

from analysis.operations.backups import back_up
from ml.errors import InputError


class Command(BaseCommand):
    help = "Writes the database and the uploaded films to one zip file. The site can keep running."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--without-films", action="store_true", help="leave out the uploads")

    def handle(self, *args: Any, file: Path, without_films: bool, **options: Any) -> None:
        try:
            missing = back_up(file, with_media=not without_films)
        except (InputError, OSError) as error:
            raise CommandError(error) from error
        if missing:
            raise CommandError(
                f"Wrote {file}, but without these missing files:\n" + "\n".join(missing)
            )
        self.stdout.write(f"Wrote {file}")
