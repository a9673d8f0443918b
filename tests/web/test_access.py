import re
import uuid

import pytest
from django.urls import URLResolver, get_resolver

from analysis.first_account import setup_path
from analysis.models import User

PUBLIC = {"/login/", "/admin/login/", "/setup/1/"}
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


def test_every_route_needs_a_login(client, film):
    paths = set(all_paths(get_resolver().url_patterns))
    assert PUBLIC | {"/films/1/media"} <= paths
    for path in paths - PUBLIC:
        for method in ("GET", "POST"):
            response = client.generic(method, path)
            if path.startswith("/api/films"):
                assert response.status_code == 401, path
                continue
            assert response.status_code == 302, path
            assert response.url.split("?")[0] in PUBLIC, path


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
    assert list(User.objects.values_list("username", "is_superuser")) == [("ada", True)]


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
