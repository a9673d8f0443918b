import json
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError

from ml.errors import InputError
from ml.formats.labels import Labels, read_label_files
from ml.formats.text import MAX_BYTES
from ml.scoring.labelled import has_edges_of
from ml.scoring.scorecard import MEASURES, Scorecard

_NOT_LABELS = (".json", ".md")  # `analyse` writes a summary beside each table


class Command(BaseCommand):
    help = (
        "Scores labels against a reference: two files, or two folders matched by stem and pooled."
    )
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("reference", type=Path)
        parser.add_argument("output", type=Path)
        parser.add_argument(
            "--collar",
            type=float,
            default=0,
            metavar="S",
            help="the whole width left unscored around each edge of the reference's speech",
        )
        parser.add_argument("--recording", default="", help="for files that hold several")
        parser.add_argument("--json", action="store_true")

    def handle(
        self, *args: Any, reference: Path, output: Path, collar: float, **options: Any
    ) -> None:
        if not 0 <= collar <= 10:
            raise CommandError("The collar is in seconds, from 0 to 10.")
        pairs, total = _pairs(reference, output), Scorecard()
        for paths in pairs:
            truth, answer = (_read(path, options["recording"] or paths[1].stem) for path in paths)
            if has_edges_of(truth.segments, answer.segments):
                self.stderr.write(
                    f"{paths[0]} has the times of {paths[1]}. If it was made from that output, "
                    "its scores say nothing about how well speech is found."
                )
            total += Scorecard.of(truth.segments, truth.span, answer.segments, collar)
        # Here the collar that was asked for holds for every score over time.
        figures = Scorecard(total.collared, total.collared, total.cues).figures()
        figures["share_error"] = total.whole.share_error
        if options["json"]:
            about = {"files": len(pairs), "collar": collar}
            shares = {
                "reference_share": total.whole.reference_share,
                "output_share": total.whole.output_share,
            }
            self.stdout.write(json.dumps(about | figures | shares, indent=2))
            return
        protocol = None
        for name, measure in MEASURES.items():
            if measure.protocol != protocol:
                self.stdout.write(protocol := measure.protocol)
            value = figures[name]
            self.stdout.write(
                f"  {measure.title:30}{'undefined' if value is None else f'{value:.1%}':>10}"
            )


def _pairs(reference: Path, output: Path) -> list[tuple[Path, Path]]:
    if reference.is_dir() != output.is_dir():
        raise CommandError("Give two files or two folders, both of which exist.")
    if not reference.is_dir():
        return [(reference, output)]
    references, outputs = _by_stem(reference), _by_stem(output)
    if not references:
        raise CommandError(f"{reference} has no label files.")
    # Leaving them out would flatter a system that fails on hard files.
    if lacking := sorted(references.keys() - outputs.keys()):
        raise CommandError(
            f"{output} has no file for {len(lacking)} references: {', '.join(lacking[:5])}"
        )
    return [(path, outputs[stem]) for stem, path in references.items()]


def _by_stem(folder: Path) -> dict[str, Path]:
    files: dict[str, Path] = {}
    for path in sorted(folder.glob("[!.]*.*")):
        if path.suffix not in _NOT_LABELS and files.setdefault(path.stem, path) != path:
            raise CommandError(
                f"{files[path.stem]} and {path.name} have the same stem. Remove one."
            )
    return files


def _read(path: Path, recording: str) -> Labels:
    try:
        with path.open("rb") as file:
            return read_label_files({str(path): file.read(MAX_BYTES + 1)}, recording)
    except OSError as error:
        raise CommandError(f"{path}: {error.strerror}.") from error
    except InputError as error:
        raise CommandError(error) from error
