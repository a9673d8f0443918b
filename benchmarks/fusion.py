"""Kumar et al.'s tables 2 to 4 on constructed films, and the default fusion beside them."""

import time
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from benchmarks import dubbed_films
from benchmarks.bench import Bench, known, shown
from benchmarks.dubbed_films import DubbedFilm
from ml.fusion.rover import rover
from ml.fusion.settings import FusionSettings, Method
from ml.media.probe import probe
from ml.pipeline import analyse, conclude, detect
from ml.scoring.confusion import Confusion
from ml.scoring.cues import CueScores
from ml.segments import GENDERS, Label, Segment
from ml.speech.system import DEFAULT
from ml.training.conversations import reference
from tests.support.media_files import TrackToWrite, write_film

MONO, CENTRE, FUSED = "Original's mono", "Original's centre", "Default fusion"
STEREO_ROWS = {
    MONO: FusionSettings(Method.ORIGINAL_MONO),
    "ROVER, all languages, alpha 0": FusionSettings(Method.ALL_MONO, alpha=0),
    "ROVER, all languages, alpha 0.4": FusionSettings(Method.ALL_MONO),
    FUSED: FusionSettings(),
}
SURROUND_ROWS = {
    MONO: FusionSettings(Method.ORIGINAL_MONO),
    CENTRE: FusionSettings(Method.ORIGINAL_CENTRE),
    "ROVER, mono and centre": FusionSettings(Method.ORIGINAL_BOTH),
    "ROVER, all languages' mono": FusionSettings(Method.ALL_MONO),
    "ROVER, all languages' centres": FusionSettings(Method.ALL_CENTRES),
    "ROVER, everything": FusionSettings(Method.EVERYTHING),
    FUSED: FusionSettings(),
}


@dataclass(frozen=True)
class Scores:
    cues: CueScores
    collared: Confusion
    whole: Confusion

    def __add__(self, other: Scores) -> Scores:
        return Scores(
            self.cues + other.cues, self.collared + other.collared, self.whole + other.whole
        )

    @property
    def error(self) -> float:
        return known(self.collared.identification_error)

    @property
    def time_error(self) -> float:
        return known(self.whole.invented) - known(self.whole.miss_rate)


def main(bench: Bench) -> None:
    rng = np.random.default_rng(0)
    by_film: dict[str, dict[str, Scores]] = {}
    for title, surround, rows in (
        ("Stereo films with dubs (the paper's table 2)", False, STEREO_ROWS),
        ("5.1 films with dubs (tables 3 and 4)", True, SURROUND_ROWS),
    ):
        scripts = {
            f"{code} acted": dubbed_films.real_dubs(bench, code, rng) for code in ("cs", "nl")
        }
        scripts |= {f"read {n}": dubbed_films.matched_speakers(bench, rng) for n in (1, 2)}
        layout = "5.1" if surround else "stereo"
        films = [
            dubbed_films.build(bench, f"{layout} {name}", s, surround, rng)
            for name, s in scripts.items()
        ]
        scores = {film.name: _score(bench, film, rows) for film in films}
        by_film |= scores
        first, *rest = scores.values()
        pooled = {row: sum((film[row] for film in rest), first[row]) for row in rows}
        share_errors = {
            row: np.mean([abs(known(f[row].whole.share_error)) for f in scores.values()])
            for row in rows
        }
        header = [
            "",
            "Cue UWA",
            "Cues missed",
            "Missed",
            "Invented",
            "Identification error",
            "Speaking time",
            "Share error",
        ]
        bench.table(
            title, header, ([row, *_cells(pooled[row]), f"{share_errors[row]:.1%}"] for row in rows)
        )
        over_mono = pooled[FUSED].error / pooled[MONO].error
        if surround:
            bench.target("5.1: error over the mono mix's", over_mono, "<=", 0.7, ".2f")
            bench.target(
                "5.1: error over the centre's",
                pooled[FUSED].error / pooled[CENTRE].error,
                "<",
                1,
                ".2f",
            )
        else:
            bench.target("Stereo: error over the original's", over_mono, "<", 1, ".2f")

    per_film = (
        [
            n,
            *(shown(f[r].error) for r in (MONO, FUSED)),
            *(shown(f[r].time_error, "+.1%") for r in (MONO, FUSED)),
        ]
        for n, f in by_film.items()
    )
    bench.table(
        "By film", ["", "Error, mono", "Error, default", "Time, mono", "Time, default"], per_film
    )
    worst = max(film[FUSED].error - film[MONO].error for film in by_film.values())
    bench.target("Worst film: error beyond the mono mix's", worst, "<=", 0.005, "+.1%")
    excess = max(
        abs(f[FUSED].time_error) - max(abs(f[MONO].time_error), 0.03) for f in by_film.values()
    )
    bench.target("Worst film: time error beyond the mono mix's, or 3%", excess, "<=", 0, "+.1%")
    _commentary(bench, films[0], rng)
    _scaling(bench, rng)


def _score(bench: Bench, film: DubbedFilm, rows: Mapping[str, FusionSettings]) -> dict[str, Scores]:
    path = write_film(bench.folder("fusion") / f"{film.name}.mkv", film.tracks)
    detection = detect(path, DEFAULT, FusionSettings(every_channel=True))
    truth, span = reference(film.lines), (0, probe(path).estimated_duration)
    cues = [Segment(line.start, line.end, Label(line.clip.facts["gender"])) for line in film.lines]
    scores = {}
    for row, settings in rows.items():
        output = conclude(detection, settings).segments
        confusions = (Confusion.of(truth, output, span, collar) for collar in (0.3, 0))
        scores[row] = Scores(CueScores.of(cues, output), *confusions)
    return scores


def _cells(scores: Scores) -> list[str]:
    rates = (
        scores.cues.uwa,
        scores.cues.missed,
        scores.collared.miss_rate,
        scores.collared.invented,
    )
    return [*map(shown, rates), shown(scores.error), shown(scores.time_error, "+.1%")]


def _commentary(bench: Bench, film: DubbedFilm, rng: np.random.Generator) -> None:
    def share_with(*extra: TrackToWrite) -> float:
        path = write_film(bench.folder("fusion") / "commentary.mkv", [*film.tracks, *extra])
        return known(analyse(path).totals.female_share)

    talk, before = dubbed_films.commentary(bench, film, rng), share_with()
    for name, flags in (("a tagged", ("comment",)), ("an untagged", ())):
        moved = abs(share_with(TrackToWrite(talk, flags=flags)) - before)
        bench.target(f"Share moved by {name} commentary", moved, "<", 0.01, ".2%")


def _scaling(bench: Bench, rng: np.random.Generator) -> None:
    def seconds(count: int) -> float:
        """With no pause that all channels share, which is the hard case."""
        channels = [
            [
                Segment(start, start + 2.7, GENDERS[rng.choice(2)], 0.9)
                for start in (np.arange(count) * 3 + rng.normal(k, 0.1, count)).tolist()
            ]
            for k in range(3)
        ]
        started = time.process_time()
        rover(channels)
        return time.process_time() - started

    small, large = seconds(3000), seconds(30_000)
    bench.table(
        "ROVER on three channels",
        ["Segments each", "Seconds"],
        [["3,000", f"{small:.2f}"], ["30,000", f"{large:.2f}"]],
    )
    bench.cost("ROVER's time for ten times the segments", large / small, "<", 15, ".1f")
