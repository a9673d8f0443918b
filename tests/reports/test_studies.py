import io
import json
import zipfile

from analysis.films.removal import delete_film
from analysis.models import Analysis, Movie, Study, TrainedSystem
from analysis.models.training import LearntFrom
from analysis.reports import studies
from analysis.results.jobs import start_analysis
from tests.spotchecks.test_checks import check, listen  # noqa: F401


def test_a_frozen_study_never_changes(browser_client, film, check, run_jobs):  # noqa: F811
    listen(browser_client, check)
    browser_client.post("/studies/new/", {"name": "Ferries"})
    run_jobs()
    url = f"/studies/{Study.objects.get().pk}.zip"
    frozen = browser_client.get(url).content
    archive = zipfile.ZipFile(io.BytesIO(frozen))
    assert f"{film.result.female_share:.1%}" in archive.read("report.html").decode()
    assert archive.read("spot-check-clips.csv").count(b"\n") == check.size + 1
    assert film.sha256.encode() in archive.read("runs.json")

    browser_client.post(f"/films/{film.pk}/exclude/", {"spans": "0 - 20"})
    run_jobs()
    start_analysis(film)
    run_jobs()
    assert Movie.objects.get().result.female_share != film.result.female_share
    assert browser_client.get(url).content == frozen
    delete_film(film)
    assert browser_client.get(url).content == frozen
    assert browser_client.get(check.get_absolute_url()).status_code == 200


def test_a_study_names_the_labels_that_its_system_learnt_from(film):
    taught = LearntFrom("Harbour", "0" * 64, "Script, version 2")
    for name in ("Ours", "Unused"):
        TrainedSystem.objects.create(name=name, trained_on=[taught], model_hash="1" * 64)
    Analysis.objects.update(system="Ours")
    archive = zipfile.ZipFile(io.BytesIO(studies.frozen("Ferries", "", None).archive))
    (system,) = json.loads(archive.read("trained-systems.json"))
    assert (system["name"], system["trained_on"]) == ("Ours", [taught._asdict()])
