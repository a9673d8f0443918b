"""Ours beside the peer, on voices, songs and films that the model was not trained on."""

import csv
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from benchmarks.bench import Bench, known, shown
from benchmarks.peer import Peer
from ml.arrays import Floats
from ml.clock import SAMPLE_RATE
from ml.formats.labels import read_labels
from ml.pipeline import analyse
from ml.scoring.confusion import Confusion
from ml.scoring.cues import CueScores
from ml.segments import GENDERS, Label, Segment
from ml.timeline import Span, spans_of, without
from ml.totals import seconds_by_label
from ml.training.calibration import are_right
from ml.training.conversations import Line, adults, over_sound, reference
from ml.training.corpus import Recording
from tests.support.media_files import TrackToWrite, write_film

COLLAR = 0.3
LINES_PER_FILE = 130  # the peer's memory grows with a file's length
TRUE_SHARES = (0.1, 0.3, 0.5, 0.7)
SINTEL_SONG = ((744.0, 823.0), (876.0, 888.0))  # the credits, less their missing audio
OURS, PEER = "MediaGender", "inaSpeechSegmenter"

Outputs = Mapping[Path, list[Segment]]


@dataclass(frozen=True)
class Conversation:
    path: Path
    lines: list[Line]
    levels: Floats


@dataclass(frozen=True)
class Material:
    conversations: list[Conversation]
    children: Conversation
    films: list[Path]
    meetings: list[Path]
    songs: dict[Path, Sequence[Span]]
    cries: dict[Path, Sequence[Span]]

    @property
    def files(self) -> list[Path]:
        made = [conversation.path for conversation in (*self.conversations, self.children)]
        return list(dict.fromkeys([*made, *self.films, *self.meetings, *self.songs, *self.cries]))


def main(bench: Bench) -> None:
    material = _material(bench)
    found = [[s for s in analyse(path).segments if s.label in GENDERS] for path in material.files]
    systems = {OURS: dict(zip(material.files, found, strict=True))}
    if bench.with_peer:
        theirs, _, _ = Peer(bench.corpus.work).run(material.files)
        systems[PEER] = dict(zip(material.files, theirs, strict=True))

    figures = {name: _figures(material, outputs) for name, outputs in systems.items()}
    ours = figures[OURS]
    rows = ([name, *(shown(f[name], _form(name)) for f in figures.values())] for name in ours)
    bench.table("Accuracy", ["", *systems], rows)
    _by_group(bench, material, systems)

    error = "Conversations: identification error"
    limits = {
        error: 0.04,
        "Films: speech invented, s": 4,
        "Songs called speech": 0.05,
        "Cries called speech": 0.02,
    }
    for name, limit in limits.items():
        bench.target(name, ours[name], "<=", limit, _form(name))
    gap = ours["Conversations: women's recall"] - ours["Conversations: men's recall"]
    bench.target("Gap between the recalls", abs(gap), "<=", 0.02, ".1%")
    for truth in TRUE_SHARES:
        off = abs(ours[f"Share when the truth is {truth:.0%}"] - truth)
        bench.target(f"Error in a share of {truth:.0%}", off, "<=", 0.01, ".2%")
    bench.target("Films: cues right of 34", ours["Films: cues right of 34"], ">=", 32, ".0f")
    bench.target(
        "Expected calibration error", _calibration_error(material, systems[OURS]), "<", 0.03, ".3f"
    )
    if PEER in figures:
        bench.target(
            "Conversations: error over the peer's",
            ours[error] / figures[PEER][error],
            "<=",
            1 / 3,
            ".2f",
        )
        meetings = "Meetings: identification error"
        bench.target(meetings, ours[meetings], "<", figures[PEER][meetings], ".1%")


def _material(bench: Bench) -> Material:
    corpus, split, rng = bench.corpus, bench.split, np.random.default_rng(0)
    folder = bench.folder("accuracy")

    def conversation(name: str, clips: Sequence[Recording]) -> Conversation:
        lines, levels, sound = over_sound(clips, corpus, split, rng, mean_pause=1)
        return Conversation(
            write_film(folder / f"{name}.flac", [TrackToWrite(sound)]), lines, levels
        )

    speech = corpus.speech(split) + (corpus.speech("outside") if split == "test" else [])
    grown = adults(speech, "female") + adults(speech, "male")
    order = rng.permutation(len(grown)).tolist()
    parts = [order[at : at + LINES_PER_FILE] for at in range(0, len(order), LINES_PER_FILE)]
    children = [
        clip for clip in speech if float(clip.facts["age"] or 99) <= 12 and clip.active.any()
    ]

    def whole(clips: list[Recording]) -> dict[Path, Sequence[Span]]:
        return {
            corpus.folder / "sounds" / c.name: [(0, len(c.samples) / SAMPLE_RATE)] for c in clips
        }

    # Cries are too short for the peer on their own, so they follow each other in one file.
    cries = [np.pad(clip.samples, SAMPLE_RATE // 2) for clip in corpus.sounds(split, "vocal")]
    ends = np.cumsum([len(cry) / SAMPLE_RATE for cry in cries]).tolist()
    cry_spans = [(start + 0.5, end - 0.5) for start, end in zip([0, *ends], ends, strict=False)]
    return Material(
        conversations=[
            conversation(f"adults-{n}", [grown[i] for i in part]) for n, part in enumerate(parts)
        ],
        children=conversation("children", children),
        films=sorted(corpus.folder.glob("films/*/film.mka")),
        meetings=sorted(corpus.folder.glob("meetings/*.opus")),
        songs=whole(corpus.sounds(split, "singing"))
        | {corpus.folder / "films/sintel/film.mka": SINTEL_SONG},
        cries={write_film(folder / "cries.flac", [TrackToWrite(np.concatenate(cries))]): cry_spans},
    )


def _figures(material: Material, outputs: Outputs) -> dict[str, float]:
    talk = _over_lines(material.conversations, outputs)
    figures = {
        "Conversations: identification error": known(talk.identification_error),
        "Conversations: missed": known(talk.miss_rate),
        "Conversations: invented": known(talk.invented),
        "Conversations: women's recall": known(talk.recall(Label.FEMALE)),
        "Conversations: men's recall": known(talk.recall(Label.MALE)),
    }
    women, men = (
        _over_lines(material.conversations, outputs, _spoken_by(g), collar=0) for g in GENDERS
    )
    for truth in TRUE_SHARES:  # every line counts, weighted so that the true share is this
        parts = ((women, truth), (men, 1 - truth))
        mixed = Confusion(
            sum((c.matrix * w / c.seconds(GENDERS) for c, w in parts), Confusion().matrix)
        )
        figures[f"Share when the truth is {truth:.0%}"] = known(mixed.output_share)

    cues, invented = CueScores(), 0.0
    for film in material.films:
        labels = _read_labels(film.with_name("labels.csv"))
        cues += CueScores.of(labels, outputs[film])
        near = [(start - 0.5, end + 0.5) for start, end in spans_of(labels) + _ignored(film)]
        invented += sum(segment.duration for segment in without(outputs[film], near))
    meetings = sum(
        (
            Confusion.of(_read_labels(m.with_suffix(".csv")), outputs[m], (0, 30), COLLAR)
            for m in material.meetings
        ),
        Confusion(),
    )
    girls, boys = (_over_lines([material.children], outputs, _spoken_by(g)) for g in GENDERS)
    return figures | {
        "Films: cues right of 34": cues.right,
        "Films: speech invented, s": invented,
        "Meetings: identification error": known(meetings.identification_error),
        "Songs called speech": _called_speech(material.songs, outputs),
        "Cries called speech": _called_speech(material.cries, outputs),
        "Children: missed": known((girls + boys).miss_rate),
        "Girls' found speech called women's": known(girls.output_share),
        "Boys' found speech called women's": known(boys.output_share),
    }


def _by_group(bench: Bench, material: Material, systems: Mapping[str, Outputs]) -> None:
    groups: dict[str, Callable[[Line, float], bool]] = {
        f"Background {low} to {low + 6} dB": _at_level(low, low + 6) for low in (-15, -9, -3)
    }
    lines = [line for conversation in material.conversations for line in conversation.lines]
    common = [
        code for code, _ in Counter(line.clip.facts["language"] for line in lines).most_common(4)
    ]
    groups |= {f"Language {code}": _in_language(code) for code in common}
    groups["Other languages"] = lambda line, _: line.clip.facts["language"] not in common
    rows = []
    for name, chosen in groups.items():
        ours, *theirs = (_over_lines(material.conversations, o, chosen) for o in systems.values())
        recalls = (shown(ours.recall(gender)) for gender in GENDERS)
        errors = (shown(confusion.identification_error) for confusion in (ours, *theirs))
        rows.append([name, f"{ours.seconds(GENDERS) / 60:.1f}", *recalls, *errors])
    header = [
        "",
        "Minutes scored",
        "Women's recall",
        "Men's recall",
        *(f"Error, {s}" for s in systems),
    ]
    bench.table("Conversations by group", header, rows)


def _spoken_by(gender: Label) -> Callable[[Line, float], bool]:
    return lambda line, _: line.clip.facts["gender"] == gender


def _at_level(low: float, high: float) -> Callable[[Line, float], bool]:
    return lambda _, level: low <= level < high


def _in_language(code: str) -> Callable[[Line, float], bool]:
    return lambda line, _: line.clip.facts["language"] == code


def _over_lines(
    conversations: Sequence[Conversation],
    outputs: Outputs,
    chosen: Callable[[Line, float], bool] = lambda line, level: True,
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


def _called_speech(spans: Mapping[Path, Sequence[Span]], outputs: Outputs) -> float:
    called = sum(
        sum(
            seconds_by_label(outputs[path])[gender]
            - seconds_by_label(without(outputs[path], own))[gender]
            for gender in GENDERS
        )
        for path, own in spans.items()
    )
    return called / sum(end - start for own in spans.values() for start, end in own)


def _calibration_error(material: Material, outputs: Outputs) -> float:
    """Over all segments, in ten bins of confidence."""
    talks = material.conversations
    confidence = np.array([segment.confidence for talk in talks for segment in outputs[talk.path]])
    right = np.concatenate([are_right(outputs[talk.path], reference(talk.lines)) for talk in talks])
    bins = np.minimum((confidence * 10).astype(int), 9)
    return float(np.abs(np.bincount(bins, right - confidence)).sum() / len(right))


def _read_labels(path: Path) -> list[Segment]:
    return read_labels(path.read_bytes()).segments


def _ignored(film: Path) -> list[Span]:
    with film.with_name("ignore.csv").open() as file:
        return [(float(row["start"]), float(row["end"])) for row in csv.DictReader(file)]


def _form(name: str) -> str:
    return ".0f" if "cues" in name else ".1f" if name.endswith(", s") else ".1%"
