import os
from argparse import ArgumentParser
from dataclasses import replace
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError

from ml.baselines.system import PaperSystem
from ml.errors import InputError
from ml.speech.graphs import best_device
from ml.speech.system import DEFAULT
from ml.systems import HEBBAR, SYSTEMS, from_file
from ml.training import default_system, paper_systems
from ml.training.corpus import Corpus
from ml.training.labelled_films import films_in


class Command(BaseCommand):
    help = "Rebuilds a system's weights from a corpus. Run it again to resume."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        corpus = os.environ.get("MEDIAGENDER_CORPUS")
        parser.add_argument("--corpus", type=Path, default=corpus, required=not corpus)
        parser.add_argument("--system", choices=SYSTEMS, default=DEFAULT.name)
        parser.add_argument("--out", type=Path, help="default: the system's shipped weights")
        parser.add_argument(
            "--work", type=Path, default=settings.WORK_DIR, help="for downloads and checkpoints"
        )
        parser.add_argument("--seed", type=int, default=0)
        parser.add_argument("--rounds", type=int, help="of the default head, or of the BLSTM")
        parser.add_argument("--device", default=best_device())
        parser.add_argument(
            "--from", type=Path, metavar="FILE", help="default system: fine-tune these weights"
        )
        parser.add_argument(
            "--films",
            type=Path,
            metavar="DIR",
            help="train the BLSTM on these films, each with a STEM.csv from `align`",
        )
        parser.add_argument(
            "--vggish", type=Path, metavar="FILE", help="hebbar2018: embed with these weights"
        )

    def handle(self, *args: Any, system: str, out: Path | None, **options: Any) -> None:
        films, vggish, device = options["films"], options["vggish"], options["device"]
        if (films and system == DEFAULT.name) or (vggish and system != HEBBAR.name):
            raise CommandError(f"--films is for the papers' systems, --vggish for {HEBBAR.name}.")
        first = options["from"]
        if first and system != DEFAULT.name:
            raise CommandError("--from is for the default system.")
        if (films or vggish) and not out:
            raise CommandError("Give --out, as this would no longer be the shipped system.")
        out = out or SYSTEMS[system].weights
        if not out.parent.is_dir():
            raise CommandError(f"There is no folder {out.parent}.")
        recipe = default_system.FINE_TUNING if first else default_system.RECIPE
        recipe = recipe if system == DEFAULT.name else paper_systems.DETECTOR
        recipe = replace(recipe, seed=options["seed"], rounds=options["rounds"] or recipe.rounds)
        try:
            if first and isinstance(from_file(first), PaperSystem):
                raise InputError(f"{first} is one of the papers' systems, not the default.")
            corpus = Corpus(options["corpus"], options["work"])
            if system == DEFAULT.name:
                default_system.train(corpus, recipe, device, out, self._report, first)
            else:
                own_films = films_in(films) if films else ()  # before the slow parts
                trainer = paper_systems.Trainer(corpus, device, self._report, recipe)
                gender = trainer.transfer(vggish) if system == HEBBAR.name else trainer.mixtures()
                trainer.save(gender, out, own_films)
        except InputError as error:
            raise CommandError(error) from error

    def _report(self, line: str) -> None:
        self.stdout.write(line)
        self.stdout.flush()
