from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError

from analysis import storage
from analysis.operations.verifying import names_in_use


class Command(BaseCommand):
    help = (
        "Moves uploads and previews from the media folder to MEDIAGENDER_BUCKET. "
        "The site can keep running, and it can be run again after an interruption."
    )

    def handle(self, *args: Any, **options: Any) -> None:
        if not settings.BUCKET:
            raise CommandError("Set MEDIAGENDER_BUCKET first, for the site and for this command.")
        names = sorted(filter(storage.awaits_bucket, names_in_use()))
        for number, name in enumerate(names, 1):
            self.stdout.write(f"{number} of {len(names)}: {name}")
            storage.move_to_bucket(name)
        self.stdout.write(f"Files moved to {settings.BUCKET}: {len(names)}.")
