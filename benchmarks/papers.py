"""Hebbar et al.'s tables 1 and 3, on constructed conversations of speakers not trained on."""

import statistics
from collections.abc import Sequence

import numpy as np

from benchmarks.bench import Bench, known, shown
from ml.arrays import Floats
from ml.scoring.scorecard import Scorecard
from ml.speech.system import DEFAULT, System
from ml.systems import HEBBAR, KUMAR, from_file
from ml.training.conversations import Line, adults, dialogue, frames_of, over_sound, reference
from ml.training.paper_systems import Trainer

FILMS = 4  # as many as the paper has
TABLE_1 = ["vad_accuracy", "vad_precision", "vad_recall", "vad_equal_error_rate", "vad_f1"]
TABLE_3 = ["gender_uwa", "gender_auc", "gender_uwa_oracle", "gender_auc_oracle"]

Talk = tuple[list[Line], Floats]


def main(bench: Bench) -> None:
    rng, speech = np.random.default_rng(0), bench.corpus.speech(bench.split)
    clips = adults(speech, "female") + adults(speech, "male")
    clips = [clips[index] for index in rng.permutation(len(clips))]
    films = [
        over_sound(clips[number::FILMS], bench.corpus, bench.split, rng, mean_pause=3)[::2]
        for number in range(FILMS)
    ]
    cards = {
        name: [_card(system, film) for film in films] for name, system in _systems(bench).items()
    }
    first, *_, default = cards.values()
    bench.table(
        "Table 1: speech detection, mean over four conversations",
        ["", "Accuracy", "Precision", "Recall", "Equal error rate", "F1", "Missed", "False alarms"],
        (
            [name, *(_mean(own, key) for key in [*TABLE_1, "miss_rate", "false_alarm_rate"])]
            for name, own in (("BLSTM", first), ("Default system", default))
        ),
    )
    bench.table(
        "Table 3: gender, mean and standard deviation over four conversations",
        ["", "UWA, own speech", "A', own speech", "UWA, reference's", "A', reference's"],
        (
            [name, *(_mean(own, key, spread="uwa" in key) for key in TABLE_3)]
            for name, own in cards.items()
        ),
    )

    clean = dialogue(clips, rng, mean_pause=1)
    for system in (KUMAR, HEBBAR):
        figures = _card(system, clean).figures()
        bench.target(f"{system.name}, clean: gender UWA", figures["gender_uwa"], ">=", 0.9, ".3f")
        bench.target(f"{system.name}, clean: speech F1", figures["vad_f1"], ">=", 0.85, ".3f")


def _systems(bench: Bench) -> dict[str, System]:
    """Two ship. The other two are trained on first use, and share the shipped recipe's BLSTM."""
    trainer = Trainer(bench.corpus, "cpu", print)
    b2, b3 = (bench.folder("papers") / f"{name}.safetensors" for name in ("b2", "b3"))
    if not b2.exists():
        trainer.save(trainer.transfer(diverse=False), b2)
    if not b3.exists():
        trainer.save(trainer.mixtures(diverse=True), b3)
    return {
        "B1: mixtures, clean (kumar2016)": KUMAR,
        "B2: transfer, clean": from_file(b2),
        "B3: mixtures, diverse": from_file(b3),
        "Proposed: transfer, diverse (hebbar2018)": HEBBAR,
        "Default system": DEFAULT,
    }


def _card(system: System, talk: Talk) -> Scorecard:
    lines, sound = talk
    frames = frames_of(sound, system)
    found = system.segmenter.segments(frames)
    return Scorecard.of(reference(lines), (0, frames.duration), found, frames=frames)


def _mean(cards: Sequence[Scorecard], measure: str, spread: bool = False) -> str:
    values = [known(card.figures()[measure]) for card in cards]
    mean = shown(statistics.fmean(values), ".3f")
    return f"{mean} ± {statistics.stdev(values):.3f}" if spread else mean
