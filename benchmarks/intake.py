"""Adding a folder again, when its 10,000 files are in the library and have not changed."""

import resource
import subprocess
import sys
import tempfile
from pathlib import Path

import django

from benchmarks.bench import Bench, run_measured
from ml.hashes import sha256_of
from tests.support.running_site import Site

FILES = 10_000


def main(bench: Bench) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        site, drive = Site(Path(scratch)), Path(scratch, "drive").resolve()
        code = f"from benchmarks.intake import _invent; _invent({str(drive)!r})"
        subprocess.run([sys.executable, "-c", code], env=site.environment, check=True)
        rows = (f"Film {n},{_year(n)},Drama|Crime,Ireland|France\n" for n in range(FILES))
        (sheet := Path(scratch, "a.csv")).write_text("Title,Year,Genres,Country\n" + "".join(rows))
        runs = {
            "The folder again": _ingest(site, drive),
            "A preview with a sheet": _ingest(site, drive, "--sheet", sheet, "--preview"),
        }
        assert f"New films: 0. Already in the library: {FILES}." in site.run("ingest", drive)
    lines = ([name, *(f"{figure:.1f}" for figure in own)] for name, own in runs.items())
    bench.table(f"Intake of {FILES:,} files", ["", "Seconds", "CPU seconds", "Peak MB"], lines)
    for name, (seconds, _, _) in runs.items():
        bench.cost(f"{name}: seconds", seconds, "<", 30, ".1f")


def _year(number: int) -> int:
    return 1950 + number % 70


def _invent(drive: str) -> None:
    """Small files, each with the film and the hash that a first intake and analysis leave."""
    django.setup()
    from django.core.management import call_command

    from analysis.films.contents import stamp_of
    from analysis.models import KnownHash, Movie

    call_command("migrate", verbosity=0)
    films, hashes = [], []
    for number in range(FILES):
        title, year = f"Film {number}", _year(number)
        path = Path(drive, str(year), f"{title} ({year}).mkv")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(title)
        status, sha256 = path.stat(), sha256_of(path)
        file: dict[str, object] = {"file": str(path), "file_name": path.name, "sha256": sha256}
        file |= {"size": status.st_size, "modified": status.st_mtime_ns}
        films.append(Movie(title=title, year=year, **file))
        hashes.append(KnownHash(path=str(path), stamp=stamp_of(status), sha256=sha256))
    Movie.objects.bulk_create(films)
    KnownHash.objects.bulk_create(hashes)


def _ingest(site: Site, *arguments: str | Path) -> tuple[float, float, float]:
    before = _cpu_seconds()
    command = [sys.executable, "-m", "mediagender", "ingest", *arguments]
    seconds, peak = run_measured(command, site.environment)
    return seconds, _cpu_seconds() - before, peak


def _cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime
