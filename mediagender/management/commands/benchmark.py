import importlib
import os
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError

from mediagender.data_folder import IS_CHECKOUT
from ml.errors import InputError

NAMES = [
    "accuracy",
    "adaptation",
    "alignment",
    "all",
    "coverage",
    "dashboards",
    "faults",
    "fusion",
    "intake",
    "reading",
    "papers",
    "review",
    "speed",
    "sync",
    "team",
    "voices",
]


class Command(BaseCommand):
    help = "Measures the figures in the docs. Fails when one is worse than its baseline."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", choices=NAMES)
        corpus = os.environ.get("MEDIAGENDER_CORPUS")
        parser.add_argument("--corpus", type=Path, default=corpus, required=not corpus)
        parser.add_argument(
            "--split", choices=["test", "dev"], default="test", help="tune on dev only"
        )
        parser.add_argument("--no-peer", action="store_true", help="leave the peer out")
        parser.add_argument("--record", action="store_true", help="make this run the baseline")

    def handle(self, *args: Any, name: str, corpus: Path, **options: Any) -> None:
        if not IS_CHECKOUT:
            raise CommandError("Benchmarks are not in the wheel. Run them from a checkout.")
        from benchmarks.bench import Bench
        from benchmarks.targets import Baselines
        from ml.training.corpus import Corpus
        from tests.support.speaker_model import provide_speaker_model

        provide_speaker_model()
        try:
            bench = Bench(
                Corpus(corpus, settings.WORK_DIR), options["split"], not options["no_peer"]
            )
            importlib.import_module(f"benchmarks.{name}").main(bench)
        except InputError as error:
            raise CommandError(error) from error
        baselines = Baselines(name, options["split"])
        failed = bench.conclude(baselines)
        if options["record"]:
            baselines.record(bench.targets)
        elif failed:
            raise CommandError("These figures fail:\n" + "\n".join(failed))
