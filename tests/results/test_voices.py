"""Voices in the site and on the command line."""

import csv
import json

import numpy as np
from django.core.management import call_command

from analysis.models import Movie, VoiceEmbeddings
from ml.voices.weights import FOLDER_VARIABLE
from tests.support.scene import SAMPLE
from tests.support.scene.adding import add_sample


def written(folder):
    with (folder / "sample.csv").open() as file:
        return list(csv.DictReader(file)), json.loads((folder / "sample.json").read_text())


def test_the_command_line_names_voices_unless_told_not_to(tmp_path):
    call_command("analyse", SAMPLE, out=tmp_path)
    rows, about = written(tmp_path)
    assert {(row["label"], row["voice"]) for row in rows} == {("male", "v1"), ("female", "v2")}
    assert (about["voices"], about["why_no_voices"]) == (2, "")

    call_command("analyse", SAMPLE, "--no-voices", out=tmp_path)
    rows, plain = written(tmp_path)
    assert {row["voice"] for row in rows} == {""}
    assert plain["voices"] is None
    assert plain["frames_identity"] == about["frames_identity"]
    assert plain["system_version"] != about["system_version"]
    assert plain["result_identity"] != about["result_identity"]


def test_voices_are_grouped_again_without_the_audio(browser_client, film, run_jobs):
    before = film.result.predictions.segments()
    assert {line.voice for line in before} == {1, 2}
    assert np.allclose(np.linalg.norm(film.result.embeddings.vectors, axis=1), 1)
    film.path.unlink()
    choices = {"method": "anchored", "alpha": 0.7, "silence_confidence": 0}
    browser_client.post(f"/films/{film.pk}/tracks/", choices)
    run_jobs()
    again = Movie.objects.get().result
    assert again != film.result
    assert again.predictions.segments() == before
    assert VoiceEmbeddings.objects.count() == 1


def test_without_the_model_a_film_gets_its_share_and_says_how_to_add_voices(
    browser_client, user, run_jobs, monkeypatch, tmp_path
):
    with monkeypatch.context() as patch:
        patch.setenv(FOLDER_VARIABLE, str(tmp_path))
        film = add_sample(user)
        run_jobs()
    film.refresh_from_db()
    assert 0.3 < film.result.female_share < 0.4
    assert FOLDER_VARIABLE in film.result.why_no_voices
    page = browser_client.get(film.get_absolute_url()).text
    assert film.result.why_no_voices in page
    assert "deployment.md#the-speaker-model" in page

    browser_client.post(f"/films/{film.pk}/analyse/")
    run_jobs()
    assert 'id="no-voices"' not in browser_client.get(film.get_absolute_url()).text
    assert Movie.objects.get().result.predictions.exclude(voice=None).exists()
