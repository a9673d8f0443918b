import io
import re
import zipfile

import pytest
from django.test import Client

from analysis.evaluation.jobs import keep_scores_current
from analysis.models import Field, Genre, Movie, Token, User
from analysis.results.jobs import start_analysis
from ml.formats.writers import write_csv
from tests.labelling import approved_set
from tests.sounds import TRUE_SHARE, TRUTH
from tests.spotchecks.test_checks import agree_with_the_model, draw
from tests.support.invented_library import invent_films
from tests.support.scene import SAMPLE

FILE = "application/octet-stream"


def test_a_repeated_upload_says_so(script):
    first, second = (
        script.post("/api/films?name=a.mp4", SAMPLE.read_bytes(), FILE).json() for _ in "12"
    )
    assert (first["was_duplicate"], second["was_duplicate"], second["id"]) == (
        False,
        True,
        first["id"],
    )


def test_a_result_names_its_system_and_a_comparison_holds_nothing_up(script, film, run_jobs):
    start_analysis(film, "hebbar2018", for_comparison=True)
    script.post(f"/api/films/{film.pk}/analyse")
    waiting = script.get("/api/jobs?state=queued").json()["items"]
    assert [job["kind"] for job in waiting].count("analysis") == 2
    assert script.post(f"/api/jobs/{waiting[-1]['id']}/cancel").json()["state"] == "cancelled"
    run_jobs()
    answer = script.get(f"/api/films/{film.pk}").json()
    assert (answer["latest_analysis"]["system"], answer["result"]["system"]) == (
        "hebbar2018",
        "default",
    )
    assert script.post(f"/api/jobs/{waiting[-1]['id']}/retry").json()["state"] == "queued"


def test_details_and_fields_are_changed_and_filtered(script, film):
    Field.named("Country")
    address = f"/api/films/{film.pk}"
    changes = {"year": 1999, "genres": ["drama"], "field_values": {"country": ["France"]}}
    answer = script.patch(address, changes, "application/json").json()
    assert (answer["title"], answer["year"], answer["genres"]) == (film.title, 1999, ["Drama"])
    assert answer["field_values"] == {"Country": ["France"]}
    refused = script.patch(address, {"field_values": {"Land": ["France"]}}, "application/json")
    assert 'no field "Land"' in refused.json()["detail"]

    (field,) = script.get("/api/fields").json()
    for query, count in (
        ("genre=drama", 1),
        (f"genre={Genre.named('Comedy').pk}", 0),
        (f"where=field-{field['id']}:France", 1),
        ("q=&genre=&year_from=&year_to=&sort=title&page=1", 1),
    ):
        assert script.get(f"/api/films?{query}").json()["count"] == count
    assert script.delete(address).status_code == 204
    assert not Movie.objects.exists()


def test_labels_are_imported_and_scored(script, film, run_jobs):
    made = script.post(f"/api/films/{film.pk}/labels?file_name=a.csv", write_csv(TRUTH), "text/csv")
    assert (made.status_code, made.json()["state"]) == (201, "draft")
    rows = script.get(f"/api/labels/{made.json()['id']}/rows").json()
    assert [(row["start"], row["label"]) for row in rows] == [(s.start, s.label) for s in TRUTH]

    approved_set(film, TRUTH, (0, 38))
    assert script.get("/api/evaluation").status_code == 409
    keep_scores_current()
    run_jobs()
    for address in (f"/api/films/{film.pk}/evaluation", "/api/evaluation"):
        ours = script.get(address).json()["outputs"][0]
        assert ours["scores"]["identification_error"] < 0.05
        assert ours["scores"]["share_error"] == pytest.approx(
            film.result.female_share - TRUE_SHARE, abs=0.002
        )


def test_a_repeated_request_with_a_key_acts_once(script, film):
    address, key = f"/api/films/{film.pk}/labels?file_name=a.csv", {"Idempotency-Key": "one"}
    first, second = (script.post(address, write_csv(TRUTH), "text/csv", headers=key) for _ in "12")
    assert (first.json(), film.annotation_sets.count()) == (second.json(), 1)


def test_grouped_figures_checks_and_reports(script, user):
    invent_films(12, segments_each=900)
    Movie.objects.update(year=2001)
    counted = Movie.objects.filter(result__cut_short=False)
    shares = counted.values_list("result__female_share", flat=True)
    (row,) = script.get("/api/figures/groups?by=decade").json()["rows"]
    assert pytest.approx(sum(shares) / len(shares)) in row.values()

    assert script.get("/api/corrected-share").json()["share"] is None
    check = draw(list(counted.values_list("pk", flat=True)), 0.1)
    agree_with_the_model(check, user)
    (listed,) = script.get("/api/checks").json()["items"]
    assert listed["heard"] == check.size
    assert listed["share"]["value"] == pytest.approx(1 / 3)
    assert script.get("/api/corrected-share").json()["share"]["value"] == pytest.approx(1 / 3)

    assert script.get("/api/report/pdf?year_from=2000").content.startswith(b"%PDF")
    word = zipfile.ZipFile(io.BytesIO(script.get("/api/report/docx").content))
    assert "word/document.xml" in word.namelist()


@pytest.mark.parametrize(
    ("method", "address", "status", "named"),
    [
        ("GET", "/api/films/one", 404, "Nothing matches"),
        ("GET", "/api/films/" + "9" * 20, 404, "Not Found"),
        ("GET", "/api/films?limit=" + "9" * 20, 422, "limit"),
        ("GET", "/api/films?yaer_from=2000", 400, "yaer_from"),
        ("GET", "/api/figures/groups?by=nothing", 400, "Group by"),
        ("GET", "/exports/films.csv?genre=99", 400, "genre"),
        ("GET", "/exports/films.csv?gnere=1", 400, "gnere"),
        ("POST", "/api/jobs", 405, "method is invalid"),
    ],
)
def test_every_error_is_json_of_one_shape(script, method, address, status, named):
    invent_films(1)
    answer = script.generic(method, address)
    assert (answer.status_code, list(answer.json())) == (status, ["detail"])
    assert named in answer.json()["detail"]


@pytest.mark.parametrize("role", User.Role)
def test_each_operation_takes_its_role(script, role):
    secret = Token.issue(User.objects.create_user("bea", role=role), "script")
    own = Client(headers={"Authorization": f"Bearer {secret}"})
    for path, operations in script.get("/api/openapi.json").json()["paths"].items():
        for method in operations:
            is_import = path.endswith("/labels")
            needed = (
                User.Role.VIEWER
                if method == "get"
                else User.Role.ANNOTATOR
                if is_import
                else User.Role.MANAGER
            )
            answer = own.generic(method.upper(), re.sub(r"\{\w+\}", "1", path))
            assert (answer.status_code == 403) == (role < needed), (method, path)
            assert answer.status_code != 403 or needed.name.lower() in answer.json()["detail"]
