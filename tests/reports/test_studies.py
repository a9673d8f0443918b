import io
import zipfile

from analysis.films.removal import delete_film
from analysis.models import Movie, Study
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
