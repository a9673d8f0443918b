import os
import re
import subprocess
import sys
import uuid

import pytest
from django.urls import URLResolver, get_resolver

from analysis.accounts.first_account import setup_path
from analysis.models import User

PUBLIC = {"/login/", "/admin/login/", "/setup/1/", "/password/1/1/", "/health"}
ACCOUNT = {"username": "ada", "password1": "a long password", "password2": "a long password"}


def all_paths(patterns, prefix="/"):
    for entry in patterns:
        route = re.sub(r"<uuid:\w+>", str(uuid.uuid4()), str(entry.pattern))
        route = re.sub(r"\(\?P<\w+>(\w*)[^)]*\)", r"\1", route)
        route = re.sub(r"<[^>]+>", "1", route).strip("^$")
        if isinstance(entry, URLResolver):
            yield from all_paths(entry.url_patterns, prefix + route)
        else:
            yield prefix + route


def is_an_operation(path):
    """Of the API, whose roles have a test of their own."""
    return path.startswith("/api/") and path not in ("/api/", "/api/docs", "/api/openapi.json")


def test_every_route_needs_a_login(client, film):
    paths = set(all_paths(get_resolver().url_patterns))
    assert PUBLIC | {"/films/1/media"} <= paths
    for path in paths - PUBLIC:
        for method in ("GET", "POST"):
            response = client.generic(method, path)
            if is_an_operation(path):
                assert response.status_code == 401, path
                continue
            assert response.status_code == 302, path
            assert response.url.split("?")[0] in PUBLIC, path


LOOKING = """
    /help/ /help/1.md /help/pictures/1.png
    /older-results/
    / /limits/ /queue/ /status/ /report /exports/1.1 /evaluation/ /labels/1/ /labels/1/export.1
    /labels/1/versions/1.1
    /report.1 /reports/ /reports/1/ /reports/1.1 /reports/1/logo /reports/sections/1/
    /films/1/report.1 /dashboards/compare/ /dashboards/ranking/ /dashboards/views/
    /subtitles/1/ /dashboards/ /dashboards/trend/ /dashboards/groups/ /dashboards/periods/ /films/1/
    /films/1/status/ /films/1/report /films/1/segments.1 /films/1/labels/ /films/1/labels/compare/
    /films/1/evaluation/ /films/1/peaks /films/1/picture/1-1 /films/1/player/ /films/1/media
    /films/1/preview /api/ /api/docs /api/openapi.json
    /films/1/listen/ /results/1/tracks/1/1.wav
    /checks/ /checks/1/ /studies/1.zip /systems/ /systems/1/ /films/1/systems/ /queue/1/
    /films/1/corrections/ /films/1/characters/ /films/1/characters/1/ /films/1/conversations/
    /films/1/bechdel/ /films/1/still/1 /series/1/ /series/1/report /words.js
"""
OWN_ACCOUNT = "/password/ /tokens/"
ASKING_FOR_SCORES = " /evaluation/ /films/1/evaluation/"
LABELLING = """
    /labels/1/ /labels/1/workbench/ /labels/1/rows/ /subtitles/1/ /films/1/subtitles/
    /films/1/correct/ /films/1/labels/import/ /films/1/labels/start/ /films/1/labels/combine/
    /films/1/labels/compare/ /checks/new/ /checks/1/listen/ /films/1/check/
    /dashboards/views/new/ /reports/new/ /reports/add-view/ /reports/1/details/ /reports/1/again/
    /reports/1/add/ /reports/sections/1/edit/
"""
CORRECTING = {
    "GET": "/films/1/review/",
    "POST": """
        /films/1/corrections/1/remove/ /films/1/corrections/1/reuse/ /films/1/change/voice/
        /films/1/change/names/ /films/1/change/merge/ /films/1/change/move/
    /films/1/change/split/ /films/1/change/answer/ /films/1/change/line/
        /films/1/change/bechdel/ /dashboards/views/1/delete/ /reports/1/delete/
        /reports/sections/1/move/ /reports/sections/1/delete/
    """,
}
NOT_BY = {"GET": "/films/1/correct/ /films/1/labels/start/", "POST": "/labels/1/workbench/"}


@pytest.mark.parametrize("role", User.Role)
def test_every_route_needs_the_right_role(client, user, role):
    client.force_login(User.objects.create_user("bea", role=role))
    paths = set(all_paths(get_resolver().url_patterns)) - PUBLIC - {"/logout/"}
    paths -= set(filter(is_an_operation, paths))
    site = {path for path in paths if not path.startswith("/admin/")}
    for method, open_to_viewers in (
        ("GET", LOOKING + OWN_ACCOUNT),
        ("POST", OWN_ACCOUNT + ASKING_FOR_SCORES),
    ):
        expected = set(open_to_viewers.split())
        expected |= set(LABELLING.split()) if role >= User.Role.ANNOTATOR else set()
        if role >= User.Role.ANNOTATOR:
            expected |= set(CORRECTING[method].split())
        asked = paths if role == User.Role.VIEWER else site
        answers = {path: client.generic(method, path).status_code for path in asked}
        allowed = {path for path, status in answers.items() if status not in (403, 405)}
        if role >= User.Role.MANAGER:
            refused = {path for path, status in answers.items() if status == 403}
            assert refused == ({"/people/", "/people/1/"} if role == User.Role.MANAGER else set())
        else:
            assert allowed == expected - set(NOT_BY[method].split())


@pytest.mark.parametrize(
    ("role", "approves"), [(User.Role.ANNOTATOR, False), (User.Role.MANAGER, True)]
)
def test_roles_in_the_admin(client, film, role, approves):
    labels = film.annotation_sets.create(name="Labels", span_end=9)
    labels.annotations.create(start=1, end=2, label="male")
    client.force_login(User.objects.create_user("bea", role=role))
    client.post(
        "/admin/analysis/annotationset/", {"action": "approve", "_selected_action": labels.pk}
    )
    assert film.annotation_sets.references().exists() == approves
    assert client.get("/admin/analysis/annotation/add/").status_code == 200
    assert client.get("/admin/analysis/allowedfolder/").status_code == 403


def test_guessing_a_password_is_throttled(client, user):
    answers = [
        client.post("/login/", {"username": "ada", "password": guess}).status_code
        for guess in ["wrong"] * 8 + ["a long password"]
    ]
    assert answers == [200] * 7 + [429] * 2


def test_the_production_settings_pass_djangos_checks():
    environment = os.environ | {
        "MEDIAGENDER_HTTPS": "true",
        "DJANGO_SETTINGS_MODULE": "mediagender.settings",
    }
    command = [sys.executable, "-m", "mediagender", "check", "--deploy", "--fail-level=WARNING"]
    assert subprocess.run(command, env=environment, check=False).returncode == 0


def test_scripts_are_told_that_they_are_signed_out(client, db):
    assert client.post("/uploads/", headers={"Tus-Resumable": "1.0.0"}).status_code == 401
    assert client.get("/films/1/status/", headers={"HX-Request": "true"})["HX-Refresh"] == "true"


def test_the_first_account_link_works_once(client, db):
    assert b"No account exists yet" in client.get("/login/").content
    link = setup_path()
    assert client.post("/setup/guess/", ACCOUNT).status_code == 404
    assert client.post(link, ACCOUNT).url == "/"
    client.logout()
    assert client.post(link, ACCOUNT | {"username": "eve"}).url == "/login/"
    assert list(User.objects.values_list("username", "role")) == [("ada", User.Role.ADMINISTRATOR)]


@pytest.mark.parametrize("password", ["short", "password123"])
def test_a_weak_password_is_refused(client, db, password):
    client.post(setup_path(), ACCOUNT | {"password1": password, "password2": password})
    assert not User.objects.exists()


def test_every_admin_page_opens(browser_client, film):
    pages = [
        p for p in all_paths(get_resolver().url_patterns) if re.fullmatch(r"/admin/\w+/\w+/", p)
    ]
    pages += [
        f"/admin/analysis/movie/{film.pk}/change/",
        f"/admin/analysis/result/{film.result_id}/change/",
    ]
    assert len(pages) > 6
    assert {browser_client.get(page).status_code for page in pages} == {200}
