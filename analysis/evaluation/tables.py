"""Scores as pages show them: for one film, or pooled over several."""

import statistics
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

import numpy as np
from django.utils.translation import gettext, gettext_lazy

from analysis.evaluation import charts
from analysis.evaluation.scores import RESULT
from analysis.models import Evaluation
from analysis.models.evaluation import Scored
from analysis.pages.lanes import MEANINGS
from ml.scoring.confusion import ANY, NOT_SPEECH, Confusion
from ml.scoring.pooling import FilmScore, Pool, paired_differences
from ml.scoring.scorecard import CUES, DEFAULT_COLLAR, GENDER, MEASURES, SPEECH, TIME, Measure
from ml.segments import GENDERS, Label
from ml.statistics import Estimate

LITTLE_SPEECH = 60  # s of one gender; scores on less are mostly chance
_NOTES = {
    TIME: gettext_lazy(
        "The identification error adds up the speech that was missed, invented or given the "
        "wrong gender, as a share of the speech in the reference. For all of these scores, "
        "nearer to zero is better."
    ),
    SPEECH: gettext_lazy(
        "Accuracy is the share of the time that was rightly called speech or no speech. "
        "Precision is how much of the speech that was found is real, recall is how much of "
        "the real speech was found, and F1 combines the two. For these, higher is better. "
        "The miss rate is the share of the speech that was not found, and the false alarm "
        "rate is the share of the other sound that was called speech. The equal error rate "
        "is what both would be if the model were set to make them equal. For these, lower is "
        "better."
    ),
    GENDER: gettext_lazy(
        "UWA is the average of two figures: how much of the women's speech gets the right "
        "gender, and how much of the men's does. The area under ROC is how often a moment of "
        "a woman's speech is rated as more female than a moment of a man's. Higher is "
        "better, and guessing gives one half. The first two columns are scored on the speech "
        "that the output found, and the last two on all speech in the reference."
    ),
    CUES: gettext_lazy(
        "Here each subtitle cue, or row of the reference, counts once, whatever its length. "
        "UWA is the average of how many of the women's cues and of the men's get the right "
        "gender, so higher is better. A cue is missed when no speech was found in it."
    ),
}
_COMPARED = {
    gettext_lazy("Identification error"): MEASURES["identification_error"],
    gettext_lazy("F1 of speech detection"): MEASURES["vad_f1"],
    gettext_lazy("Gender UWA"): MEASURES["gender_uwa"],
    gettext_lazy("Subtitle-level UWA"): MEASURES["cue_uwa"],
}


class Cell(NamedTuple):
    value: float | None
    films: int  # whose references can test it
    mean: float | None = None
    deviation: float | None = None
    is_withheld: bool = False


@dataclass
class Row:
    """One output, on every film that has it."""

    output: Scored
    scores: list[FilmScore] = field(default_factory=list)
    ours: list[FilmScore | None] = field(default_factory=list)  # our result on the same time
    learnt: int = 0  # films that are left out

    @cached_property
    def pool(self) -> Pool:
        return Pool(self.scores)

    @property
    def seconds(self) -> float:
        return sum(score.card.whole.seconds(ANY) for score in self.scores)

    def cell(self, measure: Measure) -> Cell:
        if self.pool.is_withheld(measure.protocol):
            return Cell(None, 0, is_withheld=True)
        cards = self.pool.cards(measure.protocol)
        values = [value for card in cards if (value := measure.read(card)) is not None]
        cell = Cell(self.pool.read(measure), len(cards))
        if len(values) < 2:
            return cell
        return cell._replace(mean=statistics.fmean(values), deviation=float(np.std(values, ddof=1)))


class Difference(NamedTuple):
    name: str
    title: str
    films: int
    theirs: float | None
    ours: float | None
    estimate: Estimate


def rows_of_film(evaluation: Evaluation) -> list[Row]:
    return [Row(output, [_score(evaluation, output)]) for output in evaluation.outputs]


def rows_over_films(evaluations: Sequence[Evaluation]) -> list[Row]:
    """A trained system's row leaves out the films that it learnt from."""
    rows: dict[tuple[bool, str], Row] = {}
    for evaluation in evaluations:
        for output in (output for output in evaluation.outputs if output.pools):
            row = rows.setdefault((output.is_tool, output.name), Row(output))
            if output.has_learnt_the_film:
                row.learnt += 1
            else:
                row.scores.append(_score(evaluation, output))
                row.ours.append(result_of(evaluation, beside=output))
    return sorted(
        rows.values(), key=lambda row: (row.output.is_tool, row.output.name != str(RESULT))
    )


def result_of(evaluation: Evaluation, beside: Scored | None = None) -> FilmScore | None:
    """Our result's score, unless there is none or it has learnt the film."""
    ours = {o.beside: o for o in evaluation.outputs if o.name == str(RESULT) and not o.is_tool}
    found = ours.get(beside.name if beside and beside.is_tool else "") or ours.get("")
    return _score(evaluation, found) if found and not found.has_learnt_the_film else None


def differences(rows: Sequence[Row]) -> list[Difference]:
    """Each system and tool against our result, on the films and the time that both cover."""
    found = []
    for row in (row for row in rows if row.output.is_system or row.output.is_tool):
        pairs = [(a, b) for a, b in zip(row.scores, row.ours, strict=True) if b]
        theirs, ours = (Pool([pair[side] for pair in pairs]) for side in (0, 1))
        if row.output.is_system and all(
            np.array_equal(a.card.whole.matrix, b.card.whole.matrix) for a, b in pairs
        ):
            continue  # it is the system that gave our result
        estimates = paired_differences(theirs, ours, list(_COMPARED.values()))
        for (title, measure), estimate in zip(_COMPARED.items(), estimates, strict=True):
            if estimate:
                scores = theirs.read(measure), ours.read(measure)
                films = len(ours.cards(measure.protocol))
                found.append(Difference(row.output.name, str(title), films, *scores, estimate))
    return found


def lead(row: Row) -> dict[str, Confusion]:
    """For evaluation/_lead.html"""
    protocols = {"speech": SPEECH, "gender": GENDER, "shares": TIME}
    return {name: row.pool.totals[protocol].whole for name, protocol in protocols.items()}


def tables(rows: Sequence[Row]) -> dict[str, object]:
    """For evaluation/_scores.html"""
    protocols = [list(own) for _, own in groupby(MEASURES.values(), lambda m: m.protocol)]
    first, timed = (rows[0].pool.totals[protocol].whole for protocol in (GENDER, SPEECH))
    answers = {gettext("Called a woman"): [Label.FEMALE], gettext("Called a man"): [Label.MALE]}
    if timed.seconds(ANY, [Label.CHILD]):
        answers[gettext("Called a child")] = [Label.CHILD]
    answers[gettext("Called no speech")] = list(NOT_SPEECH)
    truths = {
        MEANINGS[label]: [label] for label in (*GENDERS, Label.BOTH, Label.CHILD, Label.SPEECH)
    }
    truths[MEANINGS[Label.NONE]] = list(NOT_SPEECH)
    return {
        "tables": [
            (
                own[0].protocol,
                _NOTES[own[0].protocol],
                own,
                [(row, [row.cell(measure) for measure in own]) for row in rows],
            )
            for own in protocols
        ],
        "collar": DEFAULT_COLLAR,
        "first_name": rows[0].output.name,
        "answers": list(answers),
        "matrix": [
            (name, [timed.seconds(truth, answer) for answer in answers.values()])
            for name, truth in truths.items()
            if timed.seconds(truth)
        ],
        "scarce": [
            (gender, first.seconds([gender]))
            for gender in GENDERS
            if first.seconds(GENDERS) and first.seconds([gender]) < LITTLE_SPEECH
        ],
        "speech_roc": charts.roc_curves(
            {row.output.name: row.pool.totals[SPEECH].speech for row in rows if _has_curve(row)},
            gettext("Other sound called speech"),
            gettext("Speech found"),
        ),
        "gender_roc": charts.roc_curves(
            {
                row.output.name: row.pool.totals[GENDER].gender_where_spoken
                for row in rows
                if _has_curve(row)
            },
            gettext("Men called women"),
            gettext("Women called women"),
        ),
    }


def _has_curve(row: Row) -> bool:
    return not (row.output.is_tool or row.output.beside)


def _score(evaluation: Evaluation, output: Scored) -> FilmScore:
    return FilmScore(output.card, evaluation.has_model_times)
