"""Speech on the wrong voice in constructed films, beside senko, and what voices do for gender."""

import time
from typing import NamedTuple

from benchmarks import casts
from benchmarks.bench import Bench, known, shown
from benchmarks.senko import Senko
from ml.fusion.settings import FusionSettings
from ml.pipeline import Outcome, conclude, detect, with_embeddings
from ml.scoring.confusion import Confusion
from ml.scoring.voices import Turn, VoiceScores
from ml.segments import SPEECH_LABELS, Segment
from ml.speech.system import DEFAULT

SETTINGS = FusionSettings()


class Row(NamedTuple):
    film: casts.CastFilm
    turns: list[Turn]
    gender: Confusion
    gender_alone: Confusion  # without voices
    cost: float  # the processor's time with voices, over that without


def main(bench: Bench) -> None:
    rows = [_analysed(film) for film in casts.films(bench)]
    ours = _show_voices(bench, "MediaGender", [row.turns for row in rows], rows)
    bench.target("Purity", ours.purity, ">=", 0.92, ".1%")
    bench.target("Speech on the wrong voice", ours.wrong, "<=", 0.14, ".1%")
    if bench.with_peer:
        turns = Senko(bench.corpus.work).turns([row.film.path for row in rows])
        theirs = _show_voices(bench, "senko", turns, rows)
        part = known(ours.wrong) / known(theirs.wrong)
        bench.target("Speech on the wrong voice, over senko's", part, "<=", 2 / 3, ".2f")
    _show_gender(bench, rows)
    bench.cost("The feature's time with voices, over that without", rows[0].cost, "<=", 2, ".2f")


def _analysed(film: casts.CastFilm) -> Row:
    def confusion(outcome: Outcome) -> Confusion:
        truth = [Segment(turn.start, turn.end, turn.label) for turn in film.turns]
        return Confusion.of(truth, outcome.segments, (0, outcome.duration))

    started = time.process_time()
    detection = detect(film.path, DEFAULT, voices=False)
    detected = time.process_time()
    alone = conclude(detection, SETTINGS)
    between = time.process_time()
    outcome = conclude(with_embeddings(film.path, detection, SETTINGS), SETTINGS)
    cost = (detected - started + time.process_time() - between) / (between - started)
    turns = [(s.start, s.end, s.voice) for s in outcome.segments if s.label in SPEECH_LABELS]
    return Row(film, [*turns], confusion(outcome), confusion(alone), cost)


def _show_voices(
    bench: Bench, system: str, outputs: list[list[Turn]], rows: list[Row]
) -> VoiceScores:
    def cells(scores: VoiceScores) -> list[str]:
        return [shown(scores.wrong), shown(scores.purity), shown(scores.missed)]

    table, total = [], VoiceScores()
    for (film, *_), output in zip(rows, outputs, strict=True):
        truth = [(turn.start, turn.end, turn.speaker) for turn in film.turns]
        scores = VoiceScores.of(truth, output)
        counts = (len({who for *_, who in own} - {None}) for own in (truth, output))
        table.append([film.name, *map(str, counts), *cells(scores)])
        total += scores
    header = ["", "Speakers", "Voices", "On the wrong voice", "Purity", "Speech missed"]
    bench.table(system, header, [*table, ["All", "", "", *cells(total)]])
    return total


def _show_gender(bench: Bench, rows: list[Row]) -> None:
    def confused(own: Confusion) -> float:
        return own.confused_seconds / own.spoken_seconds

    pairs = {row.film.name: (row.gender_alone, row.gender) for row in rows}
    alone, voiced = (sum(side, Confusion()) for side in zip(*pairs.values(), strict=True))
    bench.table(
        "Gender, without and with voices",
        ["", "Confused without", "Confused with", "Share's error without", "Share's error with"],
        [
            [
                name,
                *(shown(confused(own), ".2%") for own in pair),
                *(shown(own.share_error, "+.1%") for own in pair),
            ]
            for name, pair in (pairs | {"All": (alone, voiced)}).items()
        ],
    )
    part = confused(voiced) / confused(alone)
    bench.target("Confused gender with voices, over that without", part, "<=", 0.4, ".2f")
