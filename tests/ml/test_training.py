from dataclasses import replace

import numpy as np
import pytest
import torch

from ml.baselines.transfer import EncoderEmbedder
from ml.errors import InputError
from ml.segments import Label, Segment
from ml.speech.graphs import load_network
from ml.speech.spectrum import WINDOW_FRAMES, WINDOW_SAMPLES
from ml.training import paper_systems
from ml.training.calibration import are_right
from ml.training.corpus import Recording, voice_activity
from ml.training.default_system import train_head
from ml.training.ingredients import Ingredients, Pool
from ml.training.loop import Recipe, Training, resumable
from ml.training.scenes import Scene
from ml.training.truth import Truth, head_loss, truth_of
from tests.sounds import TRUTH, noise, scene, silence, voice


def clip_of(gender, name="read/1"):
    samples = np.concatenate([silence(0.3), voice(gender)[:64_000], silence(0.3)])
    facts = {"gender": gender, "speaker": name, "emotion": "", "category": "song"}
    return Recording(name, samples, facts, voice_activity(samples))


@pytest.fixture(scope="module")
def ingredients():
    voices = {gender: Pool([clip_of(gender)]) for gender in ("female", "male")}
    hiss = Pool([Recording("hiss", noise(80_000, 0.1))])
    return Ingredients(
        voices, voices, voices, voices["male"], voices["male"], hiss, hiss, hiss, hiss
    )


def test_scenes_are_sound_and_hold_every_kind_of_label(ingredients):
    scenes = [Scene(ingredients, np.random.default_rng(seed)) for seed in range(60)]
    assert all(
        s.samples.shape == (WINDOW_SAMPLES,) and np.isfinite(s.samples).all() for s in scenes
    )
    assert set(np.concatenate([scene.truth for scene in scenes])) == set(Truth) - {Truth.UNKNOWN}


def test_a_source_is_as_likely_for_women_as_for_men():
    clips = [clip_of("female", "a/0"), clip_of("female", "b/0"), clip_of("male", "a/1")]
    clips += [clip_of("male", f"b/{number}") for number in range(1, 8)]
    rng = np.random.default_rng(0)
    pools = [Pool.of_speakers(clips, gender) for gender in ("female", "male")]
    women, men = (np.mean([pool.draw(rng).source == "a" for _ in range(4000)]) for pool in pools)
    assert women == pytest.approx(men, abs=0.04)


def test_training_learns_and_resumes_to_the_same_weights(ingredients, tmp_path):
    encoder = load_network(None)
    recipe = Recipe(rounds=2, scenes_per_round=8, passes=8, batch_size=4, learning_rate=2.5e-3)

    def train(name, report, recipe=recipe):
        return train_head(ingredients, resumable(name, recipe, tmp_path, "cpu", report))

    def interrupt(line):
        raise KeyboardInterrupt

    whole = train("whole", print)
    with pytest.raises(KeyboardInterrupt):
        train("resumed", interrupt)
    lines = []
    resumed = train("resumed", lines.append)
    assert len(lines) == 1
    torch.testing.assert_close(resumed.state_dict(), whole.state_dict())

    seen = Scene(ingredients, np.random.default_rng((0, 1, 0)))
    truth = torch.from_numpy(seen.truth)[None]
    guessing = head_loss(torch.zeros(1, WINDOW_FRAMES, 4), truth)
    assert head_loss(whole(torch.tensor(encoder(seen.samples))[None]), truth) < guessing / 2
    with pytest.raises(InputError, match="another recipe"):
        train("whole", print, replace(recipe, passes=1))


def test_the_papers_parts_learn_what_they_are_shown():
    window, truth = scene()[:WINDOW_SAMPLES], truth_of(TRUTH, 0, WINDOW_FRAMES)
    training = Training(Recipe(1, 8, passes=12, batch_size=2, learning_rate=3e-3))
    spoken = truth != Truth.NONE

    def source(rng):
        return window + noise(len(window), 0.001, rng.integers(99)), truth

    detector = paper_systems.train_detector(source, training)
    mixtures = paper_systems.train_mixtures(source, seed=0, windows=3)
    transfer = paper_systems.train_transfer(source, EncoderEmbedder(), training)
    with torch.inference_mode():
        assert ((detector.speech(window) > 0) == spoken).mean() > 0.85
        for model in (mixtures, transfer):
            right = (model.female(window, spoken) > 0) == (truth == Truth.FEMALE)
            assert right[spoken].mean() > 0.85


def test_a_segment_is_right_when_its_label_holds_for_most_of_it():
    reference = [Segment(0, 3, Label.MALE), Segment(3, 5, Label.FEMALE)]
    found = [Segment(0, 2, Label.FEMALE), Segment(2.5, 5, Label.FEMALE), Segment(7, 8, Label.MALE)]
    assert are_right(found, reference).tolist() == [0, 1, 0]
