from typing import Any

from django.core.management import BaseCommand, CommandError

from analysis.operations.verifying import faults_in_files


class Command(BaseCommand):
    help = (
        "Reads every film's file, and lists missing, changed and orphaned files. Changes nothing."
    )

    def handle(self, *args: Any, **options: Any) -> None:
        faults = list(faults_in_files())
        self.stdout.write("\n".join(faults) or "All files are as they should be.")
        if faults:
            raise CommandError(f"Files at fault: {len(faults)}.")
