from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pyannote.core import Annotation, Timeline
from pyannote.core import Segment as Span
from pyannote.metrics.identification import IdentificationErrorRate

from ml.scoring.confusion import Confusion
from ml.scoring.cues import CueScores
from ml.segments import Label, Segment
from ml.timeline import covered, one_at_a_time, seconds_by_bin, spans_of, union, without
from ml.totals import Totals, seconds_by_label
from tests.strategies import timelines

F, M = Label.FEMALE, Label.MALE


def length(segments):
    return sum(end - start for start, end in union(spans_of(segments)))


def test_totals():
    # 0    2    4    6    8    10   12   14   16   18   20
    #      MMMMM MMMMFFFFF               FFFFF~~~~~
    segments = [
        Segment(2, 4, M),
        Segment(4.5, 6, M, 0.6),
        Segment(6, 8, F),
        Segment(14, 16, F),
        Segment(16, 18, Label.SINGING),
    ]
    assert Totals.of(segments, 20) == Totals(4, 3.5, 2, 1.5, 2, 1, 6, "male")
    assert Totals.of(segments, 20).female_share == 4 / 7.5
    assert Totals.of(segments[-1:], 20).female_share is None


def test_overlaps_count_once_and_two_genders_make_both():
    seconds = seconds_by_label([Segment(0, 4, M), Segment(1, 5, M), Segment(4, 7, F)])
    assert (seconds[M], seconds[Label.BOTH], seconds[F]) == (4, 1, 2)


@given(timelines(overlapping=True), st.lists(st.floats(-5, 100)), st.booleans())
def test_a_span_covers_its_start_and_not_its_end(segments, times, in_order):
    times += [edge for span in spans_of(segments) for edge in span]
    times = sorted(times) if in_order else times
    expected = [any(s.start <= time < s.end for s in segments) for time in times]
    assert covered(spans_of(segments), np.array(times)).tolist() == expected


@given(timelines(), timelines(overlapping=True))
def test_cutting_spans_out_removes_exactly_what_they_share(segments, holes):
    assert length(without(segments, spans_of(holes))) == pytest.approx(
        length(segments + holes) - length(holes)
    )


@given(timelines(overlapping=True))
def test_one_at_a_time_keeps_all_the_time_and_no_overlap(segments):
    flat = one_at_a_time(segments)
    assert all(a.end <= b.start for a, b in pairwise(flat))
    assert length(flat) == pytest.approx(length(segments))


@given(timelines(overlapping=True))
def test_bins_add_up(segments):
    total = seconds_by_bin(segments, F, np.linspace(0, 100, 37)).sum()
    assert total == pytest.approx(length(s for s in segments if s.label == F))


@pytest.mark.parametrize("collar", [0, 0.3])
@given(timelines(overlapping=True), timelines(overlapping=True))
def test_identification_error_agrees_with_pyannote(collar, reference, output):
    def annotation(segments):
        annotated = Annotation()
        for number, segment in enumerate(segments):
            annotated[Span(segment.start, segment.end), number] = segment.label
        return annotated.support()

    metric = IdentificationErrorRate(collar=collar)
    theirs = metric(
        annotation(reference), annotation(output), uem=Timeline([Span(1, 30)]), detailed=True
    )
    ours = Confusion.of(reference, output, (1, 30), collar).identification_error
    assert ours == (pytest.approx(theirs[metric.name]) if theirs["total"] else None)


def test_cues_are_judged_by_their_surest_and_longest_speech_and_a_miss_is_wrong():
    cues = [Segment(0, 4, F), Segment(5, 8, M), Segment(9, 11, M), Segment(12, 13, Label.BOTH)]
    output = [
        Segment(0, 2.5, M, 0.55),
        Segment(2.5, 4, F, 0.99),
        Segment(5, 6, M),
        Segment(12, 13, F),
    ]
    scores = CueScores.of(cues, output)
    assert (scores.right, scores.total, scores.missed, scores.uwa) == (2, 3, 1 / 3, 0.75)
