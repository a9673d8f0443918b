import json
import unicodedata
from argparse import ArgumentParser
from collections import Counter
from pathlib import Path
from typing import Any

import django
from django.core.management import BaseCommand, CommandError, call_command

from ml.errors import InputError
from ml.formats.summary import summary
from ml.formats.writers import speech_only, write_lines
from ml.fusion.settings import FusionSettings, Method
from ml.media.layouts import Layout
from ml.pipeline import NOT_ASKED, analyse
from ml.speech.system import System
from ml.systems import SYSTEMS, from_file, usual_method


class Command(BaseCommand):
    help = "Analyses files without a server, writing STEM.csv and STEM.json for each."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
        parser.add_argument("--out", required=True, type=Path, metavar="DIR")
        parser.add_argument(
            "--system",
            default="default",
            help=f"{', '.join(SYSTEMS)}, one of your own, or a file of weights",
        )
        parser.add_argument("--track", type=int, help="hear only this audio track, counted from 0")
        parser.add_argument(
            "--fusion", choices=[m.value for m in Method], help="default: the system's own"
        )
        parser.add_argument(
            "--layout",
            choices=[layout.value for layout in Layout],
            default=Layout.AUTOMATIC,
            help="how the file's channels make up tracks; default: worked out from the file",
        )
        parser.add_argument(
            "--every-channel", action="store_true", help="analyse a long film's dubs whole"
        )
        parser.add_argument(
            "--no-voices",
            action="store_true",
            help="do not tell speakers apart: faster, and less accurate",
        )

    def handle(self, *args: Any, files: list[Path], out: Path, **options: Any) -> None:
        files = list(dict.fromkeys(files))
        stems = _output_stems(files)
        try:
            system = _system(options["system"])
            out.mkdir(parents=True, exist_ok=True)
        except InputError as error:
            raise CommandError(error) from error
        except OSError as error:
            raise CommandError(f"Cannot make the folder {out}: {error.strerror}.") from error
        failures = 0
        for file in files:
            try:
                self._analyse(file, system, out, stems[file], options)
            except Exception as error:  # whatever one file does, the others still get their turn
                failures += 1
                self.stderr.write(
                    f"{file}: {error if isinstance(error, InputError) else repr(error)}"
                )
        if failures:
            raise CommandError(f"{failures} of {len(files)} files could not be analysed.")

    def _analyse(
        self, file: Path, system: System, out: Path, stem: str, options: dict[str, Any]
    ) -> None:
        settings = FusionSettings(
            Method(options["fusion"] or usual_method(system.name)),
            layout=Layout(options["layout"]),
            every_channel=options["every_channel"],
        )
        fusion = analyse(file, system, options["track"], settings, voices=not options["no_voices"])
        about = {
            "file": file.name,
            "system": system.name,
            "model_hash": system.model_hash,
            "system_version": fusion.system_version,
            "frames_identity": fusion.frames_identity,
            "result_identity": fusion.identity,
        }
        (out / f"{stem}.csv").write_text(write_lines(speech_only(fusion.segments)))
        (out / f"{stem}.json").write_text(json.dumps(about | summary(fusion), indent=2) + "\n")
        share = fusion.totals.female_share
        verdict = "no speech found" if share is None else f"women's share {share:.1%}"
        self.stdout.write(
            f"{file}: {verdict}" + (f" (written as {stem}.csv)" if stem != file.stem else "")
        )
        if fusion.why_no_voices not in ("", NOT_ASKED):
            self.stderr.write(f"{file}: warning: It has no voices. {fusion.why_no_voices}")
        for warning in fusion.warnings:
            self.stderr.write(f"{file}: warning: {warning}")


def _system(name: str) -> System:
    if name.endswith(".safetensors"):
        return from_file(Path(name))
    if name in SYSTEMS:
        return SYSTEMS[name]
    django.setup()  # only a trained system needs the site and its database
    from analysis.results.systems import system_named

    call_command("migrate", verbosity=0)
    return system_named(name)


def _output_stems(files: list[Path]) -> dict[Path, str]:
    """Files that share a stem are numbered, so that no result overwrites another."""

    def key(stem: str) -> str:  # as macOS and Windows compare names
        return unicodedata.normalize("NFC", stem).casefold()

    own = Counter(key(file.stem) for file in files)
    stems: dict[Path, str] = {}
    taken: set[str] = set()
    for file in files:
        stem, number = file.stem, 1
        while key(stem) in taken or (number > 1 and key(stem) in own):
            number += 1
            stem = f"{file.stem}-{number}"
        stems[file] = stem
        taken.add(key(stem))
    return stems
