"""Ours beside the peer, on voices, songs and films that the model was not trained on."""

import csv
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from benchmarks.accuracy_material import Conversation, Material, Spans, material
from benchmarks.bench import Bench, known, shown
from benchmarks.peer import Peer
from ml.formats.labels import read_labels
from ml.pipeline import analyse
from ml.scoring.confusion import Confusion
from ml.scoring.cues import CueScores
from ml.segments import GENDERS, SPEECH_LABELS, Label, Segment
from ml.timeline import Span, spans_of, without
from ml.training.calibration import are_right
from ml.training.conversations import Line, reference

COLLAR = 0.3
TRUE_SHARES = (0.1, 0.3, 0.5, 0.7)
OURS, PEER = "MediaGender", "inaSpeechSegmenter"

Outputs = Mapping[Path, list[Segment]]  # each file's speech
Chosen = Callable[[Line, float], bool]  # by a line and the level of its background


@dataclass(frozen=True)
class Figure:
    value: float
    goal: tuple[str, float] | None = None
    form: str = ".1%"


def main(bench: Bench) -> None:
    made = material(bench)
    systems = {OURS: {path: _speech(analyse(path).segments) for path in made.files}}
    if bench.with_peer:
        theirs, _, _ = Peer(bench.corpus.work).run(made.files)
        systems[PEER] = dict(zip(made.files, theirs, strict=True))

    found = {name: figures(made, outputs) for name, outputs in systems.items()}
    ours = found[OURS]
    rows = ([name, *(shown(f[name].value, f[name].form) for f in found.values())] for name in ours)
    bench.table("Accuracy", ["", *systems], rows)
    _by_background(bench, made.actors, systems)

    for name, figure in ours.items():
        if figure.goal:
            bench.target(name, figure.value, *figure.goal, figure.form)
    talks = made.actors + made.readers
    error = calibration_error(talks, systems[OURS])
    bench.target("Expected calibration error", error, "<=", 0.03, ".3f")


def figures(made: Material, outputs: Outputs) -> dict[str, Figure]:
    def over(talks: Sequence[Conversation], chosen: Chosen = _any_line) -> Confusion:
        return _over_lines(talks, outputs, chosen)

    acted, read = over(made.actors), over(made.readers)
    women, men = (known(acted.recall(gender)) for gender in GENDERS)
    children = over(made.children, lambda line, _: line.clip.is_child)
    adults = over(made.children, lambda line, _: line.clip.is_adult) + acted + read
    found = {
        "Actors: identification error": Figure(known(acted.identification_error), ("<=", 0.025)),
        "Actors: missed": Figure(known(acted.miss_rate)),
        "Actors: invented": Figure(known(acted.invented)),
        "Actors: women's recall": Figure(women),
        "Actors: men's recall": Figure(men),
        "Actors: gap between the recalls": Figure(abs(women - men), ("<=", 0.02)),
        "Actors: worst error in the share": Figure(
            _share_error(made.actors, outputs), ("<=", 0.01)
        ),
        "Readers: identification error": Figure(known(read.identification_error), ("<=", 0.025)),
        "Readers: worst error in the share": Figure(
            _share_error(made.readers, outputs), ("<=", 0.01)
        ),
        "Talk over a beat: missed": Figure(known(over(made.over_a_beat).miss_rate), ("<=", 0.025)),
        "Songs called speech": Figure(_called_speech(made.songs, outputs), ("<=", 0.02)),
        "Rap called speech": Figure(_called_speech(made.rap, outputs), ("<=", 0.1)),
        "Cries called speech": Figure(_called_speech(made.cries, outputs), ("<=", 0.02)),
        "Children called children": Figure(_called_child(children, GENDERS), (">=", 0.8)),
        "Women called children": Figure(_called_child(adults, [Label.FEMALE]), ("<", 0.01)),
    }
    if made.stress:
        stress = over(made.stress)
        found["ASED: identification error"] = Figure(known(stress.identification_error))
        found["ASED: women's recall"] = Figure(known(stress.recall(Label.FEMALE)))
        found["ASED: men's recall"] = Figure(known(stress.recall(Label.MALE)))
    return found | (_on_real_recordings(made, outputs) if made.films else {})


def _on_real_recordings(made: Material, outputs: Outputs) -> dict[str, Figure]:
    cues, invented, meetings = CueScores(), 0.0, Confusion()
    for film in made.films:
        labels = _read_labels(film.with_name("labels.csv"))
        cues += CueScores.of(labels, outputs[film])
        near = [(start - 0.5, end + 0.5) for start, end in spans_of(labels) + _ignored(film)]
        invented += _seconds(without(outputs[film], near))
    for path in made.meetings:
        labels = _read_labels(path.with_suffix(".csv"))
        meetings += Confusion.of(labels, outputs[path], (0, 30), COLLAR)
    return {
        "Films: cues right of 34": Figure(cues.right, (">=", 32), ".0f"),
        "Films: speech invented, s": Figure(invented, ("<=", 4), ".1f"),
        # The goal is the peer's figure.
        "Meetings: identification error": Figure(
            known(meetings.identification_error), ("<", 0.305)
        ),
    }


def _share_error(talks: Sequence[Conversation], outputs: Outputs) -> float:
    """The largest at `TRUE_SHARES`. Every line counts, weighted to give that true share."""
    women, men = (_over_lines(talks, outputs, _spoken_by(g), collar=0) for g in GENDERS)
    per_second = [own.matrix / own.seconds(GENDERS) for own in (women, men)]
    return max(
        abs(known(Confusion(truth * per_second[0] + (1 - truth) * per_second[1]).share_error))
        for truth in TRUE_SHARES
    )


def _by_background(
    bench: Bench, talks: Sequence[Conversation], systems: Mapping[str, Outputs]
) -> None:
    rows = []
    for low in (-15, -9, -3):
        ours, *theirs = (_over_lines(talks, o, _at_level(low, low + 6)) for o in systems.values())
        recalls = (shown(ours.recall(gender)) for gender in GENDERS)
        errors = (shown(confusion.identification_error) for confusion in (ours, *theirs))
        minutes = f"{ours.seconds(GENDERS) / 60:.1f}"
        rows.append([f"{low} to {low + 6} dB", minutes, *recalls, *errors])
    header = ["", "Minutes", "Women's recall", "Men's recall", *(f"Error, {s}" for s in systems)]
    bench.table("Actors, by the background's level over the voice", header, rows)


def _any_line(line: Line, level: float) -> bool:
    return True


def _spoken_by(gender: Label) -> Chosen:
    return lambda line, _: line.clip.facts["gender"] == gender


def _at_level(low: float, high: float) -> Chosen:
    return lambda _, level: low <= level < high


def _over_lines(
    conversations: Sequence[Conversation],
    outputs: Outputs,
    chosen: Chosen,
    collar: float = COLLAR,
) -> Confusion:
    """Scores the chosen lines, each with half of the pause on either side."""
    total = Confusion()
    for talk in conversations:
        middles = [(a.end + b.start) / 2 for a, b in zip(talk.lines, talk.lines[1:], strict=False)]
        edges = [0, *middles, talk.lines[-1].end + 1]
        others = [
            Segment(edges[i], edges[i + 1], Label.IGNORE)
            for i, line in enumerate(talk.lines)
            if not chosen(line, talk.levels[i])
        ]
        total += Confusion.of(
            reference(talk.lines) + others, outputs[talk.path], (0, edges[-1]), collar
        )
    return total


def _called_speech(spans: Spans, outputs: Outputs) -> float:
    called = sum(
        _seconds(outputs[path]) - _seconds(without(outputs[path], own))
        for path, own in spans.items()
    )
    return called / sum(end - start for own in spans.values() for start, end in own)


def _called_child(confusion: Confusion, truths: Sequence[Label]) -> float:
    return confusion.seconds(truths, [Label.CHILD]) / confusion.seconds(truths)


def calibration_error(talks: Sequence[Conversation], outputs: Outputs) -> float:
    """Over all segments, in ten bins of confidence."""
    confidence = np.array([segment.confidence for talk in talks for segment in outputs[talk.path]])
    right = np.concatenate([are_right(outputs[talk.path], reference(talk.lines)) for talk in talks])
    bins = np.minimum((confidence * 10).astype(int), 9)
    return float(np.abs(np.bincount(bins, right - confidence)).sum() / len(right))


def _read_labels(path: Path) -> list[Segment]:
    return read_labels(path.read_bytes()).segments


def _ignored(film: Path) -> list[Span]:
    with film.with_name("ignore.csv").open() as file:
        return [(float(row["start"]), float(row["end"])) for row in csv.DictReader(file)]


def _speech(segments: Sequence[Segment]) -> list[Segment]:
    return [segment for segment in segments if segment.label in SPEECH_LABELS]


def _seconds(segments: Sequence[Segment]) -> float:
    return sum(segment.duration for segment in segments)
