from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError, call_command

from analysis.accounts.first_account import setup_path
from mediagender.processes import supervise
from mediagender.web_server import Address, WebServer
from mediagender.workers import ANYWHERE, workers
from ml.errors import InputError


class Command(BaseCommand):
    help = "Migrates, then runs the site and its workers until Ctrl-C."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--port", type=int, default=8000)
        parser.add_argument(
            "--host",
            default="127.0.0.1",
            help="the address to listen on (default: this machine only)",
        )
        parser.add_argument(
            "--published",
            type=Address.published,
            metavar="HOST:PORT",
            help="where people reach it, if a container's port is published elsewhere",
        )
        parser.add_argument(
            "--processes", type=int, choices=[1, 2, 3], default=1, help="that serve pages"
        )
        parser.add_argument(
            "--web-only", action="store_true", help="start no workers, and do not migrate"
        )

    def handle(self, *args: Any, host: str, port: int, web_only: bool, **options: Any) -> None:
        if not 0 < port < 65536:
            raise CommandError("--port must be a number from 1 to 65535.")
        public = options["published"] or Address(host, port)
        try:
            server = WebServer(Address(host, port), public, options["processes"])
        except OSError as error:
            raise CommandError(
                f"Cannot listen on port {port} of {host}: {error.strerror}. "
                "Choose another with --port or --host."
            ) from error
        if not web_only:
            call_command("migrate", verbosity=0)
        queues = ([] if web_only else ANYWHERE) + (["site"] if settings.BUCKET else [])
        try:
            with workers(queues) as children:
                supervise([server, *children], lambda: self._announce(server, public.url))
        except InputError as error:
            raise CommandError(error) from error

    def _announce(self, server: WebServer, address: str) -> bool:
        if not server.is_listening():
            return False
        lines = [f"MediaGender is running at {address}/", f"Its data is in {settings.DATA_DIR}"]
        if path := setup_path():
            lines += [
                "",
                "Open this link to create the first account. It works once.",
                address + path,
            ]
        self.stdout.write("\n".join([*lines, "", "Press Ctrl-C to stop."]))
        return True
