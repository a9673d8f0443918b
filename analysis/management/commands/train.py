import os
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError

from ml.errors import InputError
from ml.training.corpus import Corpus
from ml.training.default_system import train
from ml.training.loop import Recipe
from ml.voice.system import DEFAULT, has_gpu


class Command(BaseCommand):
    help = "Rebuilds the voice model's head from a corpus. Run it again to resume."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        corpus = os.environ.get("MEDIAGENDER_CORPUS")
        parser.add_argument("--corpus", type=Path, default=corpus, required=not corpus)
        parser.add_argument(
            "--out", type=Path, default=DEFAULT.head, help="default: the shipped head"
        )
        parser.add_argument(
            "--work", type=Path, default=settings.WORK_DIR, help="for downloads and checkpoints"
        )
        parser.add_argument("--seed", type=int, default=Recipe.seed)
        parser.add_argument("--rounds", type=int, default=Recipe.rounds)
        parser.add_argument("--device", default="cuda" if has_gpu() else "cpu")

    def handle(self, *args: Any, corpus: Path, work: Path, out: Path, **options: Any) -> None:
        recipe = Recipe(seed=options["seed"], rounds=options["rounds"])
        try:
            train(Corpus(corpus, work), recipe, options["device"], out, self._report)
        except InputError as error:
            raise CommandError(error) from error

    def _report(self, line: str) -> None:
        self.stdout.write(line)
        self.stdout.flush()
