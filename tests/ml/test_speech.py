"""The shipped model, and the way from its frames to segments."""

import csv
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from ml.arrays import sigmoid
from ml.clock import SAMPLES_PER_FRAME, to_samples
from ml.errors import InputError
from ml.media.decode import read_mono
from ml.pipeline import analyse
from ml.scoring.confusion import Confusion
from ml.scoring.cues import CueScores
from ml.segments import GENDERS, Label, Segment
from ml.speech import runtime
from ml.speech.frames import COLUMNS, Frames
from ml.speech.network import Encoder, Head, pretrained
from ml.speech.segmenter import Segmenter
from ml.speech.spectrum import WINDOW_SAMPLES
from ml.speech.system import DEFAULT
from ml.speech.system_file import SystemFile
from ml.speech.windows import WindowRunner
from ml.training.conversations import frames_of
from ml.training.loop import save_system
from tests.sounds import TRUE_SHARE, TRUTH, noise, scene, silence, voice
from tests.strategies import settings

F, M = Label.FEMALE, Label.MALE
any_frames = arrays(
    np.float32, st.tuples(st.integers(1, 300), st.just(len(COLUMNS))), elements=st.integers(-10, 10)
)


def segments_of(samples):
    return DEFAULT.segmenter.segments(frames_of(samples, DEFAULT))


def test_the_sample(sample_result):
    assert Confusion.of(TRUTH, sample_result.segments, (0, 60), 0.3).identification_error < 0.01
    assert sample_result.totals.female_share == pytest.approx(TRUE_SHARE, abs=0.01)


def test_sintel(corpus):
    folder = corpus / "audio" / "films" / "sintel"
    with (folder / "labels.csv").open() as file:
        labels = {"F": F, "M": M}
        cues = [
            Segment(float(r["start"]), float(r["end"]), labels[r["label"]])
            for r in csv.DictReader(file)
        ]
    result = analyse(folder / "film.mka")
    assert CueScores.of(cues, result.segments).right >= 20
    credits = [s for s in result.segments if s.start > 744]
    assert sum(s.duration for s in credits if s.label in GENDERS) < 4
    assert sum(s.duration for s in credits if s.label is Label.SINGING) > 30


@pytest.mark.parametrize("frames_later", [37, 111, 200])
def test_where_windows_fall_hardly_matters(frames_later):
    moved = segments_of(np.concatenate([silence(frames_later / 25), scene()]))
    back = [Segment(s.start - frames_later / 25, s.end - frames_later / 25, s.label) for s in moved]
    assert Confusion.of(segments_of(scene()), back, (0, 60), 0.2).identification_error < 0.005


@pytest.mark.parametrize("level", [1 / 128, 4])
def test_loudness_changes_nothing(level):
    assert (
        Confusion.of(
            segments_of(scene()), segments_of(scene() * level), (0, 60)
        ).identification_error
        < 0.003
    )


def test_a_change_of_speaker_without_a_pause_is_found():
    sound = np.concatenate(
        [silence(1), voice(M)[:48_000], voice(F)[:32_000], voice(M)[48_000:80_000]]
    )
    segments = segments_of(sound)
    assert [s.label for s in segments] == [M, F, M]
    assert [s.start for s in segments] == pytest.approx([1, 4, 6], abs=0.25)


def test_the_8_bit_graph_agrees_with_the_torch_network():
    exact = runtime.from_module(pretrained(DEFAULT.weights), "cpu")
    ours, theirs = (Frames(model(scene()[:WINDOW_SAMPLES])) for model in (DEFAULT.model, exact))
    assert np.abs(sigmoid(ours.speech) - sigmoid(theirs.speech)).mean() < 0.01
    spoken = theirs.speech > 2
    assert ((ours.female > 0) == (theirs.female > 0))[spoken].all()


def test_a_wrong_or_missing_encoder_is_refused(tmp_path, monkeypatch):
    monkeypatch.setenv("MEDIAGENDER_ENCODER", str(tmp_path))
    with pytest.raises(InputError, match="could not be fetched"):
        Encoder.pretrained()
    (tmp_path / "model.safetensors").write_bytes(b"another model")
    with pytest.raises(InputError, match="is not openai/whisper-tiny"):
        Encoder.pretrained()


@settings(max_examples=20)
@given(st.lists(st.integers(0, 200_000), min_size=1, max_size=6))
def test_every_frame_comes_back_in_its_place_however_the_stream_is_cut(block_lengths):
    total = sum(block_lengths)
    ramp = (1 + np.arange(total) // SAMPLES_PER_FRAME % 9).astype(np.float32)

    def echo(window):
        return window[::SAMPLES_PER_FRAME, None].repeat(len(COLUMNS), axis=1)

    with ThreadPoolExecutor(2) as pool:
        runner = WindowRunner(echo, pool, backlog=2)
        for block in np.split(ramp, np.cumsum(block_lengths)[:-1]):
            runner.feed(block)
        heard = runner.finish().speech
    assert heard.tolist() == ramp[SAMPLES_PER_FRAME - 1 :: SAMPLES_PER_FRAME].tolist()


@given(any_frames)
def test_segments_are_orderly_whatever_the_frames(log_odds):
    frames = Frames.from_bytes(Frames(log_odds).to_bytes())
    assert (frames.log_odds == log_odds).all()
    segments = DEFAULT.segmenter.segments(frames)
    assert all(0 <= s.start < s.end <= frames.duration and 0 <= s.confidence <= 1 for s in segments)
    assert all(a.end <= b.start for a, b in pairwise(segments))


def test_a_loop_is_told_from_the_same_sounds_at_random_times():
    def repetition(times):
        sound = noise(WINDOW_SAMPLES, 0.001)
        for number, time in enumerate(times):
            sound[to_samples(time) :][:800] += noise(800, 0.2, seed=number % 4)
        return Frames(DEFAULT.window_model()(sound)).column("repetition")

    assert (repetition(np.arange(0, 10, 0.3)) > 3).all()
    assert (repetition(np.random.default_rng(0).uniform(0, 10, 34)) < 0).all()


@pytest.mark.parametrize(
    ("repetition", "pauses", "label"), [(8, 0, Label.SINGING), (8, 40, F), (-8, 0, F)]
)
def test_doubtful_speech_is_rap_only_when_unbroken_and_over_a_loop(repetition, pauses, label):
    frames = Frames.named(
        np.tile([1.0, -1, 4, repetition], (1500, 1)), ("speech", "singing", "female", "repetition")
    )
    frames.log_odds[np.arange(1500) % 100 < pauses, :2] = -10
    found = DEFAULT.segmenter.segments(frames)
    assert {s.label for s in found if s.start < 50 and s.end > 10} == {label}


def test_a_head_without_the_branch_for_age_hears_the_rest_alike(tmp_path):
    head = Head.load(DEFAULT.weights)
    head.age = None
    save_system(head, SystemFile(Segmenter()), tmp_path / "older.safetensors")
    older, newer = (
        runtime.from_module(pretrained(path), "cpu")(scene()[:WINDOW_SAMPLES])
        for path in (tmp_path / "older.safetensors", DEFAULT.weights)
    )
    np.testing.assert_array_equal(older, newer[:, :3])


def test_children_are_told_from_women_who_were_recorded_alike(corpus):
    with (corpus / "audio" / "speech" / "manifest.csv").open() as file:
        rows = [r for r in csv.DictReader(file) if r["split"] == "dev" and "ocean" in r["path"]]

    def child_log_odds(chosen):
        lines = [read_mono(corpus / "audio" / "speech" / row["path"]) for row in chosen[::10]]
        frames = frames_of(np.concatenate(lines), DEFAULT)
        return frames.child[frames.speech > 0].mean()

    assert child_log_odds([r for r in rows if float(r["age"]) <= 12]) > 0
    assert child_log_odds([r for r in rows if float(r["age"]) >= 18 and r["gender"] == F]) < -1


def test_short_pauses_are_speech_and_a_flicker_of_gender_is_not_a_turn():
    log_odds = Frames.silent(200).log_odds
    log_odds[25:75, :3] = log_odds[80:125, :3] = log_odds[140:175, :3] = (10, -10, 4)
    log_odds[50:54, 2] = -4
    found = Segmenter().segments(Frames(log_odds))
    assert [(s.start, s.end, s.label) for s in found] == [(1, 5, F), (5.6, 7, F)]
