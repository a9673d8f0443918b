"""Choosing a system in the browser, and training one."""

import hashlib
import json
from dataclasses import replace
from datetime import timedelta

import pytest
from django.core.management import CommandError, call_command
from django.utils import timezone

from analysis.evaluation.jobs import ask_for_scores
from analysis.intake.adding import add_film
from analysis.jobs import runner
from analysis.jobs.runner import work_through
from analysis.models import Analysis, Job, Movie, Result, TrainedSystem
from analysis.results.jobs import start_analysis
from analysis.training.jobs import start_training
from ml.clock import to_frames
from ml.cues import Cue
from ml.segments import Label
from ml.speech.system import DEFAULT
from ml.systems import from_file
from ml.training import adaptation
from ml.training.conversations import frames_of
from tests.labelling import approved_set, cells_of, scores_page
from tests.sounds import TRUTH, noise, scene
from tests.support.media_files import TrackToWrite, write_film
from tests.support.scene import SAMPLE

OTHER = {Label.FEMALE: Label.MALE, Label.MALE: Label.FEMALE}


def approve(movie, segments):
    return approved_set(movie, segments, (0, 38))


@pytest.fixture
def films(user, run_jobs, settings, monkeypatch):
    """Two takes of the sample, and a recipe that is quick."""
    quick = replace(adaptation.RECIPE, rounds=1, scenes_per_round=16, passes=12, batch_size=4)
    monkeypatch.setattr(adaptation, "RECIPE", replace(quick, learning_rate=2e-3))
    settings.MEDIA_ROOT.mkdir()
    for seed in (1, 2):
        sound = scene() + noise(len(scene()), 0.002, seed)
        path = write_film(settings.MEDIA_ROOT / f"{seed}.flac", [TrackToWrite(sound)])
        add_film(path.name, path.name, hashlib.sha256(path.read_bytes()).hexdigest(), user)
    run_jobs()
    return list(Movie.objects.order_by("pk"))


def train(client, **form):
    response = client.post("/systems/new/", {"name": "Ours", "source": "labels"} | form)
    work_through(Job.objects.filter(kind="training"), "test")
    return response


def test_a_comparison_leaves_the_figure_and_is_evaluated(browser_client, film, run_jobs):
    labels, page = approve(film, TRUTH), f"/films/{film.pk}/systems/"
    ask_for_scores([labels])
    run_jobs()
    for system in ("kumar2016", "hebbar2018"):
        browser_client.post(page, {"system": system})
        run_jobs()
    assert Movie.objects.get().result == film.result
    assert browser_client.get(page).text.count('<th scope="row">') == 3
    ask_for_scores([labels])
    run_jobs()
    for evaluation in (f"/films/{film.pk}/evaluation/", "/evaluation/"):
        text = browser_client.get(evaluation).text
        assert all(f"System {name}" in text for name in ("default", "kumar2016", "hebbar2018"))
    assert (
        "Nothing was started" in browser_client.post(page, {"system": "default"}, follow=True).text
    )


def test_each_system_fuses_its_own_way_and_stays_the_films(browser_client, film, run_jobs):
    def after(path, **form):
        browser_client.post(path, form)
        run_jobs()
        result = Movie.objects.get().result
        return result.analysis.system, result.settings["method"]

    kumar = ("kumar2016", "everything")
    assert after("/bulk/", chosen=film.pk, action="switch", system="kumar2016") == kumar
    assert after(f"/films/{film.pk}/analyse/") == kumar
    assert after(f"/films/{film.pk}/exclude/", spans="0:00 - 0:05") == kumar
    back = after(f"/films/{film.pk}/systems/", system="default", replace="")
    assert back == ("default", "anchored")
    assert Movie.objects.get().result.excluded_seconds == 5


def test_labels_teach_a_system_that_counts_once_accepted(browser_client, films, run_jobs, tmp_path):
    for movie in films:  # with the genders swapped, only learning can make the scores good
        approve(movie, [replace(s, label=OTHER[s.label]) for s in TRUTH])
    page = train(browser_client).url
    own = TrainedSystem.objects.get()
    (held_out,), (taught,) = own.held_out, own.trained_on
    assert sorted([held_out.title, taught.title]) == sorted(map(str, films))
    assert (held_out.labels, taught.labels) == ("Script, version 1",) * 2
    shown = browser_client.get(page).context
    ((_, cells),) = shown["rows"]
    assert (cells[0][0] > 0.9, cells[0][1] < 0.2) == (True, True)
    unseen = Movie.objects.exclude(sha256=taught.sha256).get()
    scores = scores_page(browser_client, f"/films/{unseen.pk}/evaluation/")
    for measure, (before, _) in zip(shown["measures"], cells, strict=True):
        assert cells_of(scores, measure.title)["MediaGender's result"].value == pytest.approx(
            before
        )
    assert bytes(own.weights)[8:10] == b'{"'  # safetensors' header, not a pickle

    first, choose = films[0], {"system": "Ours", "replace": ""}
    assert browser_client.post(f"/films/{first.pk}/systems/", choose).context["form"].errors
    browser_client.post(page, {"action": "accept"})
    browser_client.post(f"/films/{first.pk}/systems/", choose)
    run_jobs()
    new, untouched = (movie.result for movie in Movie.objects.order_by("pk"))
    assert new.analysis.model_hash == own.model_hash != first.result.analysis.model_hash
    assert new.female_share == pytest.approx(1 - first.result.female_share, abs=0.1)
    assert untouched == films[1].result

    browser_client.post(page, {"action": "discard"})  # in use, so it stays
    call_command("analyse", SAMPLE, out=tmp_path, system="ours")
    assert json.loads((tmp_path / "sample.json").read_text())["model_hash"] == own.model_hash
    with pytest.raises(CommandError, match="kumar2016, hebbar2018, Ours"):
        call_command("analyse", SAMPLE, out=tmp_path, system="theirs")


@pytest.mark.parametrize("source", ["cues", "aligned"])
def test_subtitles_alone_teach_speech_and_leave_gender(
    browser_client, films, run_jobs, source, tmp_path
):
    texts = {0: "The last ferry left an hour ago.", 1: "Then we will have to wait for the morning."}
    cues = [Cue(s.start, s.end + 0.3, texts.get(n, "Xylophone quiz")) for n, s in enumerate(TRUTH)]
    start, end, *_ = cues.pop(3)  # subtitles teach that a line without a cue is not speech
    for movie in films:
        movie.subtitles.create(name="cues.srt", cues=cues)
    browser_client.post(train(browser_client, source=source).url, {"action": "accept"})
    weights = tmp_path / "ours.safetensors"
    weights.write_bytes(TrainedSystem.objects.get().weights)
    before, after = (frames_of(scene(), system) for system in (DEFAULT, from_file(weights)))
    uncued = slice(to_frames(start), to_frames(end - 0.3))
    assert after.speech[uncued].mean() < before.speech[uncued].mean() - 0.5
    assert after.female == pytest.approx(before.female, abs=0.1)

    assert start_analysis(films[0], "Ours")
    run_jobs()
    adapted = Movie.objects.get(pk=films[0].pk).result
    assert adapted.analysis.system == "Ours"
    assert adapted.female_share == pytest.approx(films[0].result.female_share, abs=0.05)


def test_films_that_would_teach_the_wrong_thing_are_left_out(browser_client, films):
    late = [Cue(s.start + 2, s.end + 2, "Words") for s in TRUTH[:-1]]
    partial = [Cue(s.start, s.end, "Words") for s in (TRUTH[0], TRUTH[-1])]
    for movie, cues in zip(films, (late, partial), strict=True):
        movie.subtitles.create(name="cues.srt", cues=cues)
    text = browser_client.get(train(browser_client, source="cues").url).text
    assert all(why in text for why in ("two usable films", "out of time", "speech has no cue"))


def test_an_edition_is_never_held_out_against_its_own_film(browser_client, films):
    Movie.objects.filter(pk=films[1].pk).update(edition_of=films[0])
    for movie in films:
        approve(movie, TRUTH)
    assert "Another edition" in browser_client.get(train(browser_client).url).text


def test_the_form_names_what_is_wrong(browser_client, film):
    approve(film, TRUTH)
    assert "These films include 1." in train(browser_client).text
    TrainedSystem.objects.create(name="ours")
    for name in ("Ours", "Default"):
        assert "That name is taken" in train(browser_client, name=name).text


def test_training_starts_again_when_its_worker_dies(user):
    start_training(TrainedSystem(name="Ours"))
    Job.objects.claim_next("worker")
    Job.objects.update(heartbeat=timezone.now() - timedelta(minutes=1))
    runner.sweep()
    assert TrainedSystem.objects.get().stage == "Waiting"


def test_two_versions_of_one_system_are_told_apart(browser_client, film, run_jobs):
    Analysis.objects.update(frames_identity="older")
    Result.objects.update(system_version="0.1.0")
    assert start_analysis(film, "default", for_comparison=True)
    run_jobs()
    ask_for_scores([approve(film, TRUTH)])
    run_jobs()
    text = browser_client.get("/evaluation/").text
    versions = set(Result.objects.values_list("system_version", flat=True))
    assert len(versions) == 2
    assert all(f"System default {version}" in text for version in versions)
