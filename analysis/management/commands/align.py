from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError

from ml.baselines.alignment import Aligner
from ml.cue_labels import with_unknown
from ml.errors import InputError
from ml.formats.subtitles import read_subtitles
from ml.formats.writers import write_csv
from ml.speech.detection import find_tracks
from ml.timeline import flattened


class Command(BaseCommand):
    help = "Makes speech labels for a film from its English subtitles, by forced alignment."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("film", type=Path)
        parser.add_argument("subtitles", type=Path)
        parser.add_argument("--out", required=True, type=Path, metavar="FILE.csv")
        parser.add_argument("--track", type=int, default=0, help="counted from 0")

    def handle(self, *args: Any, film: Path, subtitles: Path, out: Path, **options: Any) -> None:
        try:
            (track,) = find_tracks(film).only(options["track"]).tracks
            cues = read_subtitles(subtitles.read_bytes())
            found = list(Aligner().align(film, track, cues))
            if not any(found):
                raise InputError(
                    "No cue's words were heard. Are the subtitles English and in time?"
                )
            speech = [span for spans in found for span in spans]
            out.write_text(write_csv(flattened(with_unknown(speech, cues))))
        except (InputError, OSError) as error:
            raise CommandError(error) from error
        dialogue = sum(cue.is_dialogue for cue in cues)
        self.stdout.write(f"Aligned {sum(map(bool, found))} of {dialogue} cues. Wrote {out}")
