from dataclasses import replace

import numpy as np
import pytest
import scipy.signal
import torch

from ml.baselines.transfer import EncoderEmbedder
from ml.segments import Label, Segment
from ml.speech.graphs import load_network
from ml.speech.network import Head
from ml.speech.spectrum import WINDOW_FRAMES, WINDOW_SAMPLES
from ml.speech.system import DEFAULT
from ml.training import paper_systems
from ml.training.calibration import are_right
from ml.training.corpus import Recording, voice_activity
from ml.training.default_system import fine_tune, train_head
from ml.training.ingredients import Ingredients, Pool
from ml.training.loop import Recipe, Training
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
    man = voices["male"]
    return Ingredients(
        *(voices, man, man, hiss, hiss, hiss, hiss),
        restyled_speech=voices,
        vocoded_songs=voices,
        raps={("male", 0.16): man},
        children=voices["female"],
        words=man,
        drums=hiss,
    )


def test_scenes_are_sound_and_hold_every_kind_of_label(ingredients):
    scenes = [Scene(ingredients, np.random.default_rng(seed)) for seed in range(80)]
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


def test_a_corpus_of_few_sentences_is_capped():
    read = [clip_of(gender, f"read/{gender}") for gender in ("female", "male")]
    acted = [clip_of("female", f"acted/{number}") for number in range(40)]
    acted = [replace(clip, facts=clip.facts | {"emotion": "anger"}) for clip in acted]
    pool, rng = Pool.of_speakers(read + acted, "female"), np.random.default_rng(0)
    assert 0.15 < np.mean([pool.draw(rng).source == "acted" for _ in range(2000)]) < 0.26


def test_the_head_learns_what_it_is_shown(ingredients):
    recipe = Recipe(rounds=1, scenes_per_round=8, passes=12, batch_size=4, learning_rate=2.5e-3)
    head = train_head(ingredients, Training(recipe))
    seen = Scene(ingredients, np.random.default_rng((0, 0, 0)))
    truth = torch.from_numpy(seen.truth)[None]
    scores = head(torch.tensor(load_network(None)(seen.samples))[None])
    assert head_loss(scores, truth) < head_loss(torch.zeros_like(scores), truth) / 2


def test_fine_tuning_starts_from_the_given_head(ingredients):
    start = Head.load(DEFAULT.weights)
    start.age = None
    recipe = Recipe(rounds=1, scenes_per_round=2, passes=1, batch_size=1, learning_rate=1e-5)
    tuned = fine_tune(start, ingredients, Training(recipe)).state_dict()
    kept = {name: weights for name, weights in tuned.items() if not name.startswith("age.")}
    torch.testing.assert_close(kept, dict(start.state_dict()), atol=1e-4, rtol=0)
    assert len(kept) < len(tuned)


def test_a_rooms_rumble_is_not_speech():
    spoken = np.concatenate([silence(2), voice("male")[:32_000], silence(2)])
    rumble = scipy.signal.sosfilt(
        scipy.signal.butter(4, 200, fs=16_000, output="sos"), noise(len(spoken), 1)
    )
    active = voice_activity(spoken / spoken.std() + rumble / rumble.std() / 2)
    assert not active[:48].any()
    assert not active[102:].any()
    assert active[50:100].mean() > 0.7


def test_a_checkpoint_resumes_only_its_own_recipe_and_data(tmp_path):
    recipe = Recipe(rounds=3, scenes_per_round=8, passes=20, batch_size=4, learning_rate=0.1)

    def train(slope, work, report, recipe=recipe):
        def draw(rng):
            x = rng.integers(-3, 4, 1)
            return x.astype(np.float32), slope * x

        torch.manual_seed(0)
        line = torch.nn.Linear(1, 1)
        training = Training(recipe).resumable("line", slope, work, report)
        training.fit(line, draw, lambda found, wanted: (found - wanted).square().mean())
        return line.weight.item()

    def interrupt(line):
        raise KeyboardInterrupt

    whole, lines = train(2, tmp_path / "whole", print), []
    with pytest.raises(KeyboardInterrupt):
        train(2, tmp_path, interrupt)
    assert train(2, tmp_path, lines.append) == whole == pytest.approx(2, abs=0.1)
    assert len(lines) == 2
    assert train(-1, tmp_path, print) == pytest.approx(-1, abs=0.1)
    assert train(2, tmp_path, print, replace(recipe, learning_rate=1e-4)) < 1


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
