"""Two people's labels, and the time that a set of labels speaks for."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import cohen_kappa_score

from ml.scoring.agreement import Comparison, cohens_kappa
from ml.scoring.labelled import LabelledTime, has_edges_of
from ml.segments import Label, Segment
from ml.timeline import with_genders
from tests.strategies import timelines

F, M = Label.FEMALE, Label.MALE
ANY_LABELS = timelines(labels=tuple(Label), overlapping=True)


def compare(first, second, collar=0.3, spans=((0, 40), (0, 40))):
    return Comparison.of(LabelledTime(first, spans[0]), LabelledTime(second, spans[1]), collar)


def figures(comparison):
    return pytest.approx([*comparison.speech, *comparison.gender], abs=1e-6)


def test_kappa_agrees_with_scikit_learn():
    rng = np.random.default_rng(0)
    first = rng.choice(["female", "male", "none"], 200, p=(0.2, 0.7, 0.1))
    second = np.where(rng.random(200) < 0.8, first, "both")
    assert cohens_kappa(zip(first, second, strict=True)) == pytest.approx(
        cohen_kappa_score(first, second)
    )
    assert cohens_kappa([(M, M)] * 3) is cohens_kappa([]) is None


def test_speech_and_gender_are_compared_apart_second_by_second():
    found = compare(
        [Segment(0, 10, F), Segment(10, 20, M)], [Segment(0, 6, F), Segment(6, 25, M)], 0
    )
    speech = cohen_kappa_score([1] * 20 + [0] * 20, [1] * 25 + [0] * 15)
    gender = cohen_kappa_score([0] * 10 + [1] * 10, [0] * 6 + [1] * 14)
    assert figures(found) == [40, 35 / 40, speech, 20, 16 / 20, gender]
    assert found.disputes == [(6, 10, F, M), (20, 25, Label.NONE, M)]


@given(ANY_LABELS, ANY_LABELS)
def test_the_order_of_the_two_does_not_matter(first, second):
    spans = (0, 30), (1, 40)
    one, other = compare(first, second, spans=spans), compare(second, first, spans=spans[::-1])
    assert [*one.speech, *one.gender] == figures(other)
    assert one.stretches == [(start, end, b, a) for start, end, a, b in other.stretches]


@given(ANY_LABELS.filter(bool), ANY_LABELS, st.data())
def test_splitting_a_row_changes_nothing(first, second, data):
    row = first[index := data.draw(st.integers(0, len(first) - 1))]
    at = row.start + row.duration * data.draw(st.floats(0.1, 0.9))
    split = [*first[:index], replace(row, end=at), replace(row, start=at), *first[index + 1 :]]
    whole, halves = compare(first, second), compare(split, second)
    assert [*whole.speech, *whole.gender] == figures(halves)
    assert whole.disputes == halves.disputes


def test_tighter_times_are_no_disagreement_and_meet_halfway():
    loose = [Segment(2 + 4 * n, 5 + 4 * n, (F, M)[n % 2]) for n in range(8)]
    tight = [replace(s, start=s.start + 0.25, end=s.end - 0.25) for s in loose]
    found = compare(loose, tight)
    assert (found.speech.kappa, found.gender.kappa, found.disputes) == (1, 1, [])
    assert [s[:3] for s in found.stretches if s.settled != Label.NONE] == [
        (s.start + 0.125, s.end - 0.125, s.label) for s in loose
    ]


def test_a_short_line_and_time_that_one_left_out_are_settled_by_a_person():
    first = [Segment(1, 1.2, F), Segment(5, 6, Label.SPEECH), Segment(35, 36, M)]
    found = compare(first, [Segment(5, 6, M)], spans=((0, 40), (0, 30)))
    assert found.disputes == [(1, 1.2, F, Label.NONE), (35, 36, M, Label.IGNORE)]
    assert [s.settled for s in found.stretches if s.start == 5] == [M]


def test_only_time_that_someone_has_heard_is_labelled():
    done, waiting = [Segment(0, 2, F), Segment(4, 6, M)], [(8, 9), (12, 14)]
    assert LabelledTime.so_far(done, waiting, (0, 20)).unknown == [(6, 20)]
    assert LabelledTime.so_far([], waiting, (0, 20)).seconds == 0
    assert LabelledTime.so_far(done, [], (0, 20)).leaving_out([(15, 30)]).seconds == 15


def test_labels_that_began_as_an_output_are_recognised():
    rng = np.random.default_rng(0)
    output = [Segment(4 * n + rng.integers(25) / 25, 4 * n + 3.04, F) for n in range(40)]
    corrected = [replace(s, label=M) for s in output[:30]] + [Segment(200, 201, F)]
    # A careful person, in an editor that snaps to the same 25 frames a second.
    by_ear = [
        Segment(*(round(rng.normal(time, 0.06) * 25) / 25 for time in (s.start, s.end)), F)
        for s in output
    ]
    assert (has_edges_of(corrected, output), has_edges_of(by_ear, output)) == (True, False)


def test_combined_labels_take_gender_from_the_second_set_alone():
    combined = with_genders([Segment(0, 4, F)], [Segment(2, 6, M)])
    assert combined == [Segment(0, 2, Label.SPEECH), Segment(2, 4, M)]
