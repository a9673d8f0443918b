import socket
from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand, CommandError

from analysis.models import Worker
from mediagender.processes import supervise
from mediagender.workers import ANYWHERE, workers
from ml.errors import InputError


class Command(BaseCommand):
    help = "Runs workers without the site, on this or another machine, until Ctrl-C."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--queue", choices=ANYWHERE, help="only this queue (default: both)")
        parser.add_argument("--check", action="store_true", help="fail unless one is alive here")

    def handle(self, *args: Any, queue: str | None, **options: Any) -> None:
        if options["check"]:
            if (
                not Worker.objects.alive()
                .filter(name__endswith=f"@{socket.gethostname()}")
                .exists()
            ):
                raise CommandError("No worker on this machine has reported lately.")
            return
        try:
            with workers([queue] if queue else ANYWHERE) as children:
                self.stdout.write("Press Ctrl-C to stop.")
                supervise(children)
        except InputError as error:
            raise CommandError(error) from error
