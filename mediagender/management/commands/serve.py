import signal
import threading
import time
from argparse import ArgumentParser
from typing import Any

import waitress
from django.conf import settings
from django.core.management import BaseCommand, CommandError, call_command
from django.core.wsgi import get_wsgi_application

from analysis.first_account import setup_path
from analysis.models import Analysis
from mediagender.celery import app
from mediagender.workers import OPTIONS, Worker
from ml.errors import InputError
from ml.voice.system import DEFAULT


class Command(BaseCommand):
    help = "Migrates, then runs the site and its workers until Ctrl-C."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--port", type=int, default=8000)
        parser.add_argument(
            "--host",
            default="127.0.0.1",
            help="the address to listen on (default: this machine only)",
        )

    def handle(self, *args: Any, host: str, port: int, **options: Any) -> None:
        try:
            DEFAULT.prepare()
            server = waitress.create_server(get_wsgi_application(), host=host, port=port, threads=8)
        except InputError as error:
            raise CommandError(error) from error
        except OSError as error:
            raise CommandError(
                f"Cannot listen on port {port}: {error.strerror}. Choose another with --port."
            ) from error
        call_command("migrate", verbosity=0)
        if settings.EMBEDDED_QUEUE:
            with app.connection_for_write() as connection:  # or the workers race to make its tables
                for queue in OPTIONS:
                    connection.default_channel.queue_declare(queue)

        stopping = threading.Event()
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            signal.signal(number, lambda *_: stopping.set())
        workers = [Worker(queue) for queue in OPTIONS]
        try:
            threading.Thread(target=server.run, daemon=True).start()
            self._announce(f"http://{'127.0.0.1' if host == '0.0.0.0' else host}:{port}")
            while not stopping.is_set():
                for worker in workers:
                    worker.keep_running()
                time.sleep(0.5)
        finally:
            for worker in workers:
                worker.stop()
            Analysis.objects.hand_back([worker.name for worker in workers])

    def _announce(self, address: str) -> None:
        lines = [f"MediaGender is running at {address}/", f"Its data is in {settings.DATA_DIR}"]
        if path := setup_path():
            lines += [
                "",
                "Open this link to create the first account. It works once.",
                address + path,
            ]
        self.stdout.write("\n".join([*lines, "", "Press Ctrl-C to stop."]))
        self.stdout.flush()
