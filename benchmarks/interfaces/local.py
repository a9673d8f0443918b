"""Python and the command line. Commands are timed whole, with their start."""

import os
import subprocess
import tempfile
from pathlib import Path

from benchmarks.bench import MEDIAGENDER
from benchmarks.interfaces.timings import CLIP, DISC, FEATURE, MANY, Timings
from ml.formats.labels import read_labels
from ml.fusion.settings import FusionSettings
from ml.media.probe import probe
from ml.pipeline import analyse, conclude, detect
from ml.scoring.scorecard import Scorecard
from ml.speech.system import DEFAULT
from ml.systems import HEBBAR, KUMAR
from tests.support.running_site import NO_SERVICES

ANALYSE = "Command: analyse"


def time_commands(timings: Timings) -> Path:
    """Returns the folder of what `analyse` wrote."""
    out = timings.bench.folder("analysed")
    with tempfile.TemporaryDirectory() as scratch:

        def run(feature: str, given: str, *arguments: str | Path, data: str = "first") -> None:
            own = {"MEDIAGENDER_DATA": f"{scratch}/{data}", **NO_SERVICES}
            environment = os.environ | own | {"DATABASE_URL": "", "CELERY_BROKER_URL": ""}
            with timings.of(f"Command: {feature}", given):
                subprocess.check_output([*MEDIAGENDER, *arguments], env=environment)

        for given, film in timings.films.items():
            run("analyse", given, "analyse", film, "--out", out)
            labels = out / f"{film.stem}.csv"
            run("evaluate", given, "evaluate", labels, labels, "--json")
        run("analyse", MANY, "analyse", *timings.drive.glob("*.m4a"), "--out", scratch)
        for system in (KUMAR.name, HEBBAR.name):
            for given in (CLIP, FEATURE):
                options = ("--out", scratch, "--system", system)
                run(f"analyse with {system}", given, "analyse", timings.films[given], *options)
        run("ingest --wait", MANY, "ingest", timings.drive, "--sheet", timings.sheet, "--wait")
        run("export segments", MANY, "export", "segments")
        run("backup", MANY, "backup", f"{scratch}/backup.zip")
        run("restore", MANY, "restore", f"{scratch}/backup.zip", data="second")
        run("verify", MANY, "verify")
    return out


def time_python(timings: Timings, analysed: Path) -> None:
    """With the model loaded."""
    analyse(timings.films[CLIP])
    for given, film in timings.films.items():
        with timings.of("Python: probe", given):
            probe(film)
        if given != DISC:  # which the command and the browser time
            with timings.of("Python: hear", given):
                detection = detect(film, DEFAULT)
            with timings.of("Python: fuse", given):
                conclude(detection, FusionSettings())
        with timings.of("Python: read and score labels", given):
            labels = read_labels((analysed / f"{film.stem}.csv").read_bytes())
            Scorecard.of(labels.segments, labels.span, labels.segments)
