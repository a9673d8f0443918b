import numpy as np
import pytest
from hypothesis import given
from pyannote.core import Annotation, Timeline
from pyannote.core import Segment as Span
from pyannote.metrics import detection
from scipy.stats import ttest_rel
from sklearn.metrics import roc_auc_score

from ml.scoring.mistakes import mistakes
from ml.scoring.pooling import FilmScore, Pool, paired_differences
from ml.scoring.roc import Roc
from ml.scoring.scorecard import MEASURES, Scorecard
from ml.segments import Label, Segment
from ml.speech.frames import Frames
from tests.strategies import timelines

F, M = Label.FEMALE, Label.MALE


@given(timelines(overlapping=True).filter(bool), timelines().filter(bool))
def test_speech_detection_agrees_with_pyannote(reference, output):
    annotations = [Annotation(), Annotation()]
    for annotation, segments in zip(annotations, (reference, output), strict=True):
        for number, segment in enumerate(segments):
            annotation[Span(segment.start, segment.end), number] = segment.label
    ours = Scorecard.of(reference, (0, 99), output).figures()
    for name, metric in {
        "vad_accuracy": detection.DetectionAccuracy,
        "vad_precision": detection.DetectionPrecision,
        "vad_recall": detection.DetectionRecall,
        "vad_f1": detection.DetectionPrecisionRecallFMeasure,
    }.items():
        assert ours[name] == pytest.approx(metric()(*annotations, uem=Timeline([Span(0, 99)])))


def test_roc_agrees_with_scikit_learn_and_with_theory():
    rng = np.random.default_rng(0)
    positive = rng.random(100_000) < 0.3
    scores = rng.normal(np.where(positive, 2, -2), 2)
    roc = Roc.of(scores, ~positive, positive)
    assert roc.area == pytest.approx(roc_auc_score(positive, scores), abs=0.001)
    assert (roc.equal_error_rate, roc.uwa) == pytest.approx((0.1587, 0.8413), abs=0.004)


def test_the_two_protocols_treat_missed_speech_differently():
    # reference  FFFFFFFF    MMMMMMMM  (scored to 10 s)   MMMM
    # output     FFFF        MMMMFFFF
    reference = [Segment(0, 2, F), Segment(2, 4, F), Segment(6, 10, M), Segment(12, 14, M)]
    output = [Segment(0, 2, F), Segment(6, 9, M), Segment(9, 10, F)]
    log_odds = np.zeros((400, 3))
    log_odds[:100, 2], log_odds[150:, 2] = 3, -3
    card = Scorecard.of(reference, (0, 10), output, 0, Frames(log_odds))
    figures = Scorecard.from_json((card + card).to_json()).figures()
    assert (figures["gender_uwa"], figures["gender_uwa_oracle"]) == (0.875, 1)
    assert (figures["cue_uwa"], figures["cues_missed"]) == (0.75, 1 / 3)
    assert (figures["identification_error"], figures["female_missed"]) == (3 / 8, 0.5)
    assert mistakes(reference, output, (0, 10), 0.3) == {
        "missed": [(2, 4)],
        "invented": [],
        "confused": [(9, 10)],
    }


def test_gender_scores_are_undefined_for_a_reference_of_speech_alone():
    figures = Scorecard.of([Segment(1, 5, Label.SPEECH)], (0, 9), [Segment(1, 6, M)]).figures()
    assert figures["vad_recall"] == 1
    assert {
        figures[name] for name in ("identification_error", "gender_uwa", "cue_uwa", "share_error")
    } == {None}


def test_a_cue_in_time_that_is_left_out_is_not_scored():
    reference = [Segment(0, 2, F), Segment(4, 6, M), Segment(3, 9, Label.IGNORE)]
    assert Scorecard.of(reference, (0, 9), []).cues.total == 1


def test_the_interval_of_a_difference_is_that_of_a_paired_t_test():
    def card(wrong):
        output = [Segment(0, wrong, F), Segment(wrong, 100, M)]
        return Scorecard.of([Segment(0, 100, M)], (0, 100), output, collar=0)

    first, second = [10, 40, 25, 60, 5], [8, 35, 24, 51, 6]
    # A reference with a system's own times says nothing about identification error.
    pools = [
        Pool([*(FilmScore(card(wrong)) for wrong in own), FilmScore(card(own[1]), True)])
        for own in (first, second)
    ]
    measures = [MEASURES["identification_error"], MEASURES["cue_uwa"]]
    error, uwa = paired_differences(*pools, measures)
    low, high = ttest_rel(first, second).confidence_interval()
    assert (error, uwa) == (pytest.approx((0.032, low / 100, high / 100)), None)
    assert paired_differences(*(Pool(pool.films[:1]) for pool in pools), measures)[0].low is None
