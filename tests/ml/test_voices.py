import tracemalloc
from dataclasses import replace

import numpy as np
import pytest

from ml.clock import FRAME_RATE, to_frames, to_samples
from ml.fusion.settings import FusionSettings
from ml.pipeline import analyse, conclude, detect
from ml.scoring.voices import VoiceScores
from ml.segments import Label, Segment
from ml.speech.frames import Frames
from ml.speech.system import DEFAULT
from ml.timeline import spans_of, union
from ml.voices.embeddings import SIZE, Embeddings
from ml.voices.grouping import NO_VOICE, Grouper
from ml.voices.lines import cut_into_lines
from ml.voices.model import load_model
from ml.voices.vote import Vote
from tests.sounds import voice
from tests.support.scene import SAMPLE

F, M, C = Label.FEMALE, Label.MALE, Label.CHILD


def invented(pieces, speakers, recording=0, seed=0):
    """Embeddings of pieces of 1.6 s, and who speaks each. The nth speaks 1/n as much."""
    rng = np.random.default_rng(seed)
    shares = 1 / np.arange(1, speakers + 1)
    who = rng.choice(speakers, pieces, p=shares / shares.sum())
    vectors = rng.normal(size=(speakers, SIZE))[who] + 1.1 * rng.normal(size=(pieces, SIZE))
    vectors += recording * rng.normal(size=SIZE)  # what it adds to every speaker
    spans = to_frames(2) * np.arange(pieces)[:, None] + [0, to_frames(1.6)]
    return Embeddings(0, spans, np.round(12 * vectors).astype(np.int8), ""), who


def voted(*lines):
    """Each is a voice, and its line's log-odds of a woman and of a child. Lines last 2 s."""
    frames, segments = Frames.silent(to_frames(3 * len(lines))), []
    for place, (number, female, child) in enumerate(lines):
        span = slice(to_frames(3 * place), to_frames(3 * place + 2))
        frames.speech[span], frames.female[span], frames.child[span] = 6, female, child
        segments.append(Segment(3 * place, 3 * place + 2, F if female > 0 else M, voice=number))
    return [line.label for line in Vote().label(segments, frames, DEFAULT.segmenter)]


def test_the_network_tells_two_speakers_apart_whatever_their_loudness():
    length = to_samples(1.6)
    clips = np.concatenate([voice(label)[: 2 * length].reshape(2, -1) for label in (F, M)])
    vectors = load_model()(np.concatenate([clips, clips[:1] / 100]))
    vectors = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    alike = vectors @ vectors.T
    assert min(alike[0, 1], alike[2, 3]) > alike[:2, 2:4].max() + 0.2
    assert alike[0, 4] > 0.99


@pytest.mark.parametrize(
    ("pieces", "speakers", "recording"),
    [(1, 1, 0), (200, 1, 0), (60, 3, 0), (1500, 40, 0), (300, 10, 1.5)],
)
def test_speakers_are_found_without_their_number(pieces, speakers, recording):
    embeddings, who = invented(pieces, speakers, recording)
    voices = Grouper().group(embeddings)
    truth, found = (
        [(*span, own) for span, own in zip(embeddings.spans, side, strict=True)]
        for side in (who, voices)
    )
    assert VoiceScores.of(truth, found).wrong < 0.02


def test_a_long_film_is_heard_less_of_in_each_piece():
    short, long = (invented(pieces, 1)[0].heard_seconds for pieces in (100, 3000))
    assert (set(short), set(long)) == ({1.6}, {1})


def test_no_speech_has_no_voices():
    assert len(Grouper().group(invented(0, 1)[0])) == 0


def test_grouping_needs_no_matrix_of_every_piece_against_every_other():
    embeddings, _ = invented(8000, 60)
    tracemalloc.start()
    Grouper().group(embeddings)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8000**2 * 4 / 2


def test_speech_is_cut_where_the_voice_changes_and_voices_are_ranked():
    pieces = (FRAME_RATE * np.array([[0, 1], [1, 3], [3, 5], [6, 7]])).astype(int)
    segments = [Segment(0, 5, M), Segment(6, 7, F), Segment(8, 9, Label.SINGING)]
    lines = cut_into_lines(segments, pieces, np.array([0, 7, 7, NO_VOICE]))
    assert [(s.start, s.end, s.voice) for s in lines] == [
        (0, 1, 2),
        (1, 5, 1),
        (6, 7, None),
        (8, 9, None),
    ]


def test_an_excited_line_follows_its_voice_and_a_sure_one_overrules_it():
    calm = [(1, -5, -9)] * 6
    assert voted(*calm, (1, 2, -9), (1, 9, -9), (None, 2, -9)) == [M] * 7 + [F, F]


def test_only_a_whole_voice_makes_a_child():
    woman, girl = [(1, 5, -4)] * 4, [(2, 5, 4)] * 4
    assert voted(*woman, (1, 5, 8)) == [F] * 5
    assert voted(*girl, (2, 5, -1)) == [C] * 5
    assert voted((3, 5, 8), (None, 5, 8)) == [F, F]


def test_a_childs_time_is_beside_the_share_and_the_speech_stays_where_it_was():
    detection = detect(SAMPLE, DEFAULT)
    adults = conclude(detection, FusionSettings())
    plain = conclude(replace(detection, embeddings=None), FusionSettings())
    assert union(spans_of(adults.segments)) == union(spans_of(plain.segments))
    assert plain.segments == analyse(SAMPLE, voices=False).segments

    detection = detect(SAMPLE, DEFAULT)
    for frames in detection.tracks[0].frames.values():
        frames.child[:] = np.where(frames.female > 0, 5, -5)
    outcome = conclude(detection, FusionSettings())
    assert outcome.totals.child_seconds == adults.totals.female_seconds > 0
    assert outcome.totals.female_share == outcome.original_totals.female_share == 0
    assert outcome.channels[0].agreement == 1


def test_scores_match_each_speaker_with_one_voice():
    truth = [(0, 6, "Ann"), (6, 8, "Bea"), (8, 10, "Cy")]
    scores = VoiceScores.of(truth, [(0, 4, 1), (4, 7, 2), (7, 8, None), (20, 30, 2)])
    assert (scores.missed, scores.wrong, scores.purity) == (0.2, 3 / 8, 6 / 7)
    assert (scores + scores).wrong == scores.wrong
