"""Corrections, conversations and the review, on invented lines."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ml.characters.bechdel import find_exchanges
from ml.characters.cast import cast_of
from ml.characters.conversations import find_conversations
from ml.characters.corrections import Action, Corrected, Correction
from ml.characters.likeness import Sounds
from ml.characters.review import Review
from ml.segments import GENDERS, Label, Segment
from ml.timeline import CODES, label_codes, spans_of
from tests.strategies import timelines

F, M = GENDERS
TIMES = np.arange(9000) / 100 + 0.005


@st.composite
def voiced(draw):
    return [replace(s, voice=draw(st.sampled_from([None, 1, 2, 3]))) for s in draw(timelines())]


def in_turn(*turns, pause=0.5):
    """Lines of 2 s, each given as (label, voice) or (label, voice, confidence)."""
    return [
        Segment(place * (2 + pause), place * (2 + pause) + 2, label, *sureness or [0.99], voice)
        for place, (label, voice, *sureness) in enumerate(turns)
    ]


def characters_of(segments):
    """Each voice as a character of the same number."""
    voices = {s.voice for s in segments} - {None}
    return {voice: spans_of(s for s in segments if s.voice == voice) for voice in voices}


def labels_of(corrected):
    return label_codes([line.segment for line in corrected.lines], TIMES)


@given(voiced(), timelines(labels=(F, M, Label.NONE, Label.CHILD), overlapping=True), st.randoms())
def test_at_each_moment_the_latest_fix_holds(segments, fixes, random):
    random.shuffle(fixes)
    expected = label_codes(segments, TIMES)
    for fix in fixes:
        expected[(fix.start < TIMES) & (fix.end > TIMES)] = CODES[fix.label]
    corrections = [Correction(Action.FIX, spans_of([fix]), label=fix.label) for fix in fixes]
    corrected = Corrected(segments, {}, corrections)
    assert (labels_of(corrected) == expected).all()
    assert all(a.end <= b.start + 1e-6 for a, b in pairwise(corrected.lines))


@given(voiced(), st.data())
def test_a_new_grouping_changes_no_line_of_a_labelled_voice(segments, data):
    characters = characters_of(segments)
    labels = {own: data.draw(st.sampled_from([F, M, Label.IGNORE])) for own in characters}
    corrections = [Correction(Action.LABEL, character=own, label=labels[own]) for own in labels]
    regrouped = [replace(s, voice=data.draw(st.sampled_from([None, 1, 2, 7]))) for s in segments]
    lines = Corrected(regrouped, characters, corrections).lines
    for segment, line in zip(segments, lines, strict=True):
        assert segment.voice is None or line.label == labels[segment.voice]
    pairs = {(s.voice, line.voice) for s, line in zip(segments, lines, strict=True) if s.voice}
    assert len(pairs) == len({key for _, key in pairs}) == len(characters)


def test_a_line_that_is_newly_found_follows_its_voice():
    before, after = in_turn((M, 1), (M, 1)), in_turn((M, 4), (M, 4), (M, 4), (M, 2))
    labelled = Correction(Action.LABEL, character=1, label=F)
    lines = Corrected(after, characters_of(before), [labelled]).lines
    assert [line.label for line in lines] == [F, F, F, M]


def test_a_correction_whose_lines_are_gone_is_reported():
    before = in_turn((M, 1), (F, 2))
    corrections = [Correction(Action.NAME, character=own, name="Bo") for own in (1, 2)]
    assert Corrected(before[:1], characters_of(before), corrections).applied == [True, False]


@pytest.mark.parametrize(("voice_is", "lines"), [(M, 2), (F, 3), (Label.IGNORE, 2)])
def test_a_line_that_was_heard_keeps_its_label_and_finds_its_voice(voice_is, lines):
    segments = in_turn((M, 1), (M, 1), (M, 1))
    corrections = [
        Correction(Action.FIX, spans_of(segments[:1]), label=F),
        Correction(Action.LABEL, character=1, label=voice_is),
    ]
    corrected = Corrected(segments, characters_of(segments), corrections)
    assert [line.label for line in corrected.lines] == [F, voice_is, voice_is]
    assert len(cast_of(corrected)[0].lines) == lines


def test_a_merge_keeps_the_name_and_label_that_a_person_gave():
    segments = in_turn((M, 1), (M, 1), (M, 2))
    corrections = [
        Correction(Action.NAME, character=2, name="Ada"),
        Correction(Action.LABEL, character=2, label=F),
        Correction(Action.MERGE, character=2, into=1),
    ]
    (ada,) = cast_of(Corrected(segments, characters_of(segments), corrections))
    assert (ada.name, ada.label, ada.seconds) == ("Ada", F, 6)


@pytest.mark.parametrize(
    ("turns", "pause", "conversations", "exchanges"),
    [
        ([(F, 1), (F, 2)], 0.5, ["among women"], 1),
        ([(F, 1), (F, 2)], 5, [], 0),
        ([(F, 1), (F, 1)], 0.5, [], 0),
        ([(F, 1), (F, None)], 0.5, [], 1),
        ([(F, 1), (M, 3), (F, 2)], 0.5, ["mixed"], 0),
        ([(F, 1), (M, 3, 0.6), (F, 2)], 0.5, ["mixed"], 1),
        ([(F, 1), (F, 1), (M, 3), (F, 2)], 0.5, ["mixed"], 1),
        ([(M, 3, 0.6), (F, 2)], 0.5, ["mixed"], 1),
        ([(M, 3, 0.6), (M, 2, 0.6)], 0.5, ["among men"], 0),
        ([(M, 3), (F, 1), (F, 2), (M, 3)], 0.5, ["mixed"], 1),
        ([(M, 1), (Label.IGNORE, 2), (M, 3)], 0.5, ["among men"], 0),
    ],
)
def test_conversations_and_exchanges(turns, pause, conversations, exchanges):
    corrected = Corrected(in_turn(*turns, pause=pause))
    found = find_conversations(corrected.lines, cast_of(corrected))
    assert [talk.company for talk in found] == conversations
    assert len(find_exchanges(corrected.lines)) == exchanges


def test_a_long_exchange_is_likelier_than_a_short_one_or_one_about_a_man():
    (short,), (long,) = (
        find_exchanges(Corrected(in_turn(*[(F, 1), (F, 2)] * n)).lines) for n in (1, 4)
    )
    assert short.promise() < long.promise("The boat has gone.", ["Tom"])
    assert long.promise("Tom has gone.", ["Tom"]) < long.promise("The boat has gone.", ["Tom"])


@given(voiced())
def test_the_range_holds_the_present_share(segments):
    review = Review(Corrected(segments).lines)
    stakes = [question.stake for question in review.questions()]
    assert stakes == sorted(stakes, reverse=True)
    if segments:
        low, high = review.range()
        women = sum(s.duration for s in segments if s.label == F)
        assert (
            0 <= low - 1e-9 * (low > 0) <= women / sum(s.duration for s in segments) <= high + 1e-9
        )
    else:
        assert review.range() is None


def test_a_large_childs_voice_is_asked_about_however_sure_the_model_is():
    segments = in_turn(*[(Label.CHILD, 1, 0.99), (M, 2, 0.9), (F, 3, 0.9)] * 10)
    corrected = Corrected(segments)
    first = next(Review(corrected.lines).questions())
    assert {line.label for line in first.lines} == {Label.CHILD}


def test_a_voice_that_sounds_like_the_other_genders_is_asked_about_first():
    labels = [F] * 6 + [M] * 6
    segments = in_turn(*[(label, n, 0.9) for n, label in enumerate(labels, 1)] * 4)
    lines, rng = Corrected(segments).lines, np.random.default_rng(0)
    vectors = rng.normal(size=(12, 192))
    vectors += np.outer([1] * 6 + [-1, -1, 1, -1, -1, -1], rng.normal(size=192))
    sounds = Sounds(lines, np.array([line.span for line in lines]), np.tile(vectors, (4, 1)))
    assert next(Review(lines, sounds=sounds).questions()).voices == (lines[8].voice,)


def test_answers_narrow_the_range_and_a_wrong_voice_casts_doubt_on_others():
    segments = in_turn(*[(M, voice, 0.8) for voice in (1, 2, 3, 4)] * 20)

    def after(*answers):
        made = [Correction(Action.LABEL, character=n, label=a) for n, a in enumerate(answers, 1)]
        corrected = Corrected(segments, characters_of(segments), made)
        return Review(corrected.lines, corrected.labels)

    assert np.ptp(after(M, M, M, M).range()) < np.ptp(after().range()) / 2
    assert next(after(F, F).questions()).stake > 2 * next(after(M, M).questions()).stake
