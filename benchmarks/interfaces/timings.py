"""The inputs, and the table that the interfaces fill."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from benchmarks.bench import Bench
from benchmarks.long_films import disc, stereo_film

CLIP, FEATURE, DISC, MANY = "10 s clip", "2 h stereo MP4", "3 h MKV, five 5.1", "300 films of 20 s"
LIBRARY = "10,000 more, invented"
SHORT_FILMS, EPISODES, INVENTED_FILMS = 300, 60, 10_000


class Timings:
    def __init__(self, bench: Bench) -> None:
        self.bench = bench
        self.films = {
            CLIP: stereo_film(bench, 10),
            FEATURE: stereo_film(bench, 2 * 3600),
            DISC: disc(bench, 3 * 3600, tracks=5),
        }
        self.drive, self.sheet = _drive(bench)
        self.seconds: dict[str, dict[str, float]] = {}  # by feature, then by input

    @contextmanager
    def of(self, feature: str, given: str) -> Iterator[None]:
        started = time.perf_counter()
        yield
        self.seconds.setdefault(feature, {})[given] = time.perf_counter() - started

    def target(self, feature: str, given: str, limit: float) -> None:
        self.bench.cost(f"{feature}, {given}, s", self.seconds[feature][given], "<", limit, ".2f")

    def show(self) -> None:
        inputs = [CLIP, FEATURE, DISC, MANY, LIBRARY]
        rows = (
            [feature, *(_rounded(own[given]) if given in own else "" for given in inputs)]
            for feature, own in sorted(self.seconds.items(), key=lambda row: row[0].split(":")[0])
        )
        self.bench.table("Seconds", ["", *inputs], rows)


def _rounded(seconds: float) -> str:
    return f"{seconds:.2f}" if seconds < 1 else f"{seconds:.1f}"


def _drive(bench: Bench) -> tuple[Path, Path]:
    """A folder of short films, and a spreadsheet about them."""
    folder, rows = bench.folder("drive"), ["File;Title;Year;Genres;Country;Series;Episode"]
    for number in range(SHORT_FILMS):
        path = folder / f"short {number}.m4a"
        if not path.exists():
            os.link(stereo_film(bench, 20, start=2 * number, picture=False), path)
        genres = ("Drama", "Comedy|Drama", "War")[number % 3]
        details = f"Short {number};{1950 + number // 4};{genres};Land {number % 7}"
        episode = f"Harbour {number // 20};{1 + number % 20}" if number < EPISODES else ";"
        rows.append(f"{path.name};{details};{episode}")
    (folder / "films.csv").write_text("\n".join(rows))
    return folder, folder / "films.csv"
