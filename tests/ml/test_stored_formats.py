"""What one system stored reads rightly beside another, with other outputs or settings."""

import json
import shutil
from dataclasses import asdict, replace

import numpy as np
import pytest
from safetensors.numpy import load_file, save_file

from ml.errors import InputError
from ml.fusion.settings import FusionSettings
from ml.pipeline import analyse, conclude, detect
from ml.records import from_mapping
from ml.scoring.confusion import Confusion
from ml.segments import Label, Segment
from ml.speech import frames as frames_module
from ml.speech.frames import COLUMNS, Frames
from ml.speech.segmenter import Segmenter
from ml.speech.system import DEFAULT
from ml.systems import from_file
from tests.support.scene import SAMPLE


@pytest.fixture(scope="module")
def detection():
    return detect(SAMPLE, DEFAULT)


def test_stored_frames_give_the_same_segments_under_other_columns(detection, monkeypatch):
    (frames,) = detection.tracks[0].frames.values()
    stored, segments = frames.to_bytes(), detection.segmenter.segments(frames)
    monkeypatch.setattr(
        frames_module, "COLUMNS", {"laughter": -9, **dict(reversed(COLUMNS.items()))}
    )
    read = Frames.from_bytes(stored)
    assert (read.column("laughter") == -9).all()
    assert segments
    assert detection.segmenter.segments(read) == segments


def test_a_systems_outputs_are_taken_by_name():
    frames = Frames.named(np.array([[1.0, 2, 3]]), ["female", "laughter", "speech"])
    assert (frames.speech[0], frames.female[0]) == (3, 1)
    assert frames.singing[0] < -10


def test_settings_of_another_version_still_segment(detection):
    (frames,) = detection.tracks[0].frames.values()
    stored = asdict(detection.segmenter) | {"since_removed": 1, "calibration": [0, 1]}
    found = from_mapping(Segmenter, stored).segments(frames)
    assert [(s.start, s.label) for s in found] == [
        (s.start, s.label) for s in detection.segmenter.segments(frames)
    ]


@pytest.mark.parametrize(
    ("stated", "why"),
    [
        ({"encoder": "another of equal width"}, "another of equal width"),
        ({"format": 99}, "newer version"),
        ({"columns": ["speech"]}, "no output for female"),
    ],
)
def test_a_system_that_needs_something_else_is_refused(stated, why, tmp_path):
    metadata = DEFAULT.file.metadata() | {key: json.dumps(value) for key, value in stated.items()}
    save_file(load_file(DEFAULT.weights), tmp_path / "other.safetensors", metadata)
    with pytest.raises(InputError, match=why):
        from_file(tmp_path / "other.safetensors")


def test_identities_follow_what_shapes_a_result(detection):
    plain = conclude(detection, FusionSettings())
    excluding = conclude(detection, FusionSettings(excluded_spans=[(0, 1)]))
    stricter = replace(detection, segmenter=replace(detection.segmenter, speech_threshold=2))
    other_rules = conclude(stricter, FusionSettings())
    assert plain.system_version == excluding.system_version != other_rules.system_version
    assert len({plain.identity, excluding.identity, other_rules.identity}) == 3
    assert plain.frames_identity == other_rules.frames_identity == DEFAULT.frames_identity


def test_a_part_of_a_film_is_cut_short_whoever_analyses_it(tmp_path):
    assert analyse(shutil.copy(SAMPLE, tmp_path / "Heat CD1.mp4")).cut_short


def test_a_confusion_is_stored_by_its_labels_names():
    confusion = Confusion.of([Segment(0, 3, Label.FEMALE)], [Segment(1, 3, Label.MALE)], (0, 3))
    stored = json.loads(json.dumps(confusion.to_json()))
    assert stored["female"] == {"male": 2, "none": 1}
    assert (Confusion.from_json(stored).matrix == confusion.matrix).all()
