import gc
import threading
from argparse import ArgumentParser
from typing import Any

import waitress
from django.conf import settings
from django.core.management import BaseCommand, CommandError, call_command
from django.core.wsgi import get_wsgi_application

from analysis.first_account import setup_path
from mediagender.workers import OPTIONS, supervise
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
            "--web-only", action="store_true", help="start no workers, and do not migrate"
        )

    def handle(self, *args: Any, host: str, port: int, web_only: bool, **options: Any) -> None:
        # Behind an HTTPS proxy every request is secure, so no header has to be trusted for that.
        scheme = "https" if settings.HTTPS else "http"
        try:
            server = waitress.create_server(
                get_wsgi_application(), host=host, port=port, threads=8, url_scheme=scheme
            )
        except OSError as error:
            raise CommandError(
                f"Cannot listen on port {port}: {error.strerror}. Choose another with --port."
            ) from error
        if not web_only:
            call_command("migrate", verbosity=0)

        def open_the_site() -> None:
            gc.freeze()  # or every other view of a long film would wait for a scan of all modules
            threading.Thread(target=server.run, daemon=True).start()
            local = f"http://{'127.0.0.1' if host == '0.0.0.0' else host}:{port}"
            self._announce(f"https://{settings.ALLOWED_HOSTS[0]}" if settings.HTTPS else local)

        try:
            supervise([] if web_only else list(OPTIONS), open_the_site)
        except InputError as error:
            raise CommandError(error) from error

    def _announce(self, address: str) -> None:
        lines = [f"MediaGender is running at {address}/", f"Its data is in {settings.DATA_DIR}"]
        if path := setup_path():
            lines += [
                "",
                "Open this link to create the first account. It works once.",
                address + path,
            ]
        self.stdout.write("\n".join([*lines, "", "Press Ctrl-C to stop."]))
