"""How often subtitles are offered a shift, rightly and wrongly.

The rhythm of speech is real: Lehner et al.'s labels of four films. Cues and detected speech are
constructed from it, each with its own errors. The open films add real cues and real detection.
"""

from collections import Counter
from itertools import permutations
from pathlib import Path

import numpy as np

from benchmarks.bench import Bench, shown
from ml.formats.labels import read_label_files
from ml.formats.subtitles import read_subtitles
from ml.pipeline import analyse
from ml.scoring.sync import RATES, estimate_sync
from ml.segments import GENDERS, Label
from ml.timeline import Span, spans_of, union

FILMS = {
    "dev": ("the_bourne_identity", "i_am_legend"),
    "test": ("killbill1", "saving_private_ryan"),
}
MINUTES = (1, 2, 5, 10.5, 20, 45, 90, 120)
TRIALS = 150  # for each length
FEWEST_CUES = 3
TOLERANCE = 0.5  # s that a cue may lie from its place, once shifted


def main(bench: Bench) -> None:
    rng = np.random.default_rng(0)
    folder = bench.corpus.folder.parent / "labels" / "lehner"
    films = [_speech(folder, name) for name in FILMS[bench.split]]
    counts = {minutes: Counter[str]() for minutes in MINUTES}
    for minutes, count in counts.items():
        for _ in range(TRIALS):
            own, other = (_excerpt(films[i], minutes * 60, rng) for i in rng.permutation(2))
            count.update(_trial(_cues(own, rng), _cues(other, rng), _detected(own, rng), rng))
    outcomes = ("wrong fitted", "right changed", "right confirmed", "repaired", "misrepaired")
    bench.table(
        f"{TRIALS} excerpts of each length",
        ["Minutes", *outcomes],
        ([f"{m:g}", *(shown(c[o] / TRIALS) for o in outcomes)] for m, c in counts.items()),
    )

    def rate(outcome: str, over: float = 0) -> float:
        return float(np.mean([c[outcome] / TRIALS for m, c in counts.items() if m > over]))

    bench.target("Wrong subtitles offered a fit", rate("wrong fitted"), "<", 0.01, ".2%")
    bench.target("Right subtitles offered a change", rate("right changed"), "<", 0.01, ".2%")
    bench.target("Shifted ones repaired, over 10 min", rate("repaired", 10), ">=", 0.95, ".2%")
    _open_films(bench, rng)


def _trial(
    cues: list[Span], wrong: list[Span], speech: list[Span], rng: np.random.Generator
) -> list[str]:
    right = estimate_sync(cues, speech)
    rate = rng.choice(list(RATES.values())) if rng.random() < 0.5 else 1
    offset = rng.choice([-1, 1]) * np.exp(rng.uniform(np.log(1.5), np.log(120)))
    moved = ((start, (start - offset) / rate, (end - offset) / rate) for start, end in cues)
    kept = [times for times in moved if times[1] >= 0]
    repair = estimate_sync([(start, end) for _, start, end in kept], speech)
    error = max((abs(repair.moved(start) - truth) for truth, start, _ in kept), default=0)
    outcomes = {
        "wrong fitted": estimate_sync(wrong, speech).is_reliable,
        "right changed": right.is_needed,
        "right confirmed": right.is_reliable and not right.is_needed,
        "repaired": repair.is_needed and error <= TOLERANCE,
        "misrepaired": repair.is_needed and error > TOLERANCE,
    }
    return [outcome for outcome, happened in outcomes.items() if happened]


def _open_films(bench: Bench, rng: np.random.Generator) -> None:
    folders = sorted((bench.corpus.folder / "films").iterdir())
    rows = []
    for own, other in permutations(folders, 2):
        speech = spans_of(s for s in analyse(own / "film.mka").segments if s.label in GENDERS)
        for name in ("film.en.vtt", "film.fr.vtt"):
            cues, wrong = (
                [(c.start, c.end) for c in read_subtitles(path.read_bytes()) if c.is_dialogue]
                for path in (own / name, other / name)
            )
            count = Counter(o for _ in range(20) for o in _trial(cues, wrong, speech, rng))
            rows.append([own.name, name, ", ".join(f"{o} {n}" for o, n in count.items())])
    bench.table("Real cues and real detection", ["Film", "Cues", "Of 20 trials"], rows)


def _speech(folder: Path, name: str) -> list[Span]:
    labels = read_label_files({p.name: p.read_bytes() for p in folder.glob(f"{name}_*")})
    return spans_of(segment for segment in labels.segments if segment.label == Label.SPEECH)


def _excerpt(speech: list[Span], seconds: float, rng: np.random.Generator) -> list[Span]:
    """The whole film, if it is shorter."""
    while True:
        origin = rng.uniform(0, max(0, speech[-1][1] - seconds))
        inside = [
            (a - origin, b - origin) for a, b in speech if origin <= a < b <= origin + seconds
        ]
        if len(inside) >= FEWEST_CUES:
            return inside


def _cues(speech: list[Span], rng: np.random.Generator) -> list[Span]:
    """A cue holds several short lines, comes a little early and lingers. One in ten is missing."""
    joined: list[Span] = []
    for start, end in speech:
        if joined and start - joined[-1][1] < 1 and end - joined[-1][0] < 6:
            start = joined.pop()[0]
        joined.append((start, end))
    return [
        (max(0, start + rng.normal(-0.1, 0.2)), max(end + rng.uniform(0, 1), start + 1))
        for start, end in joined
        if rng.random() > 0.1
    ]


def _detected(speech: list[Span], rng: np.random.Generator) -> list[Span]:
    """Edges are loose, 15% of lines are missed, and as many are invented."""
    found = [
        (max(0, start + rng.uniform(-0.2, 0.05)), end + rng.uniform(0, 0.3))
        for start, end in speech
        if rng.random() > 0.15
    ]
    invented = rng.uniform(0, speech[-1][1], round(0.15 * len(speech)))
    return union(found + [(start, start + rng.uniform(0.3, 3)) for start in invented])
