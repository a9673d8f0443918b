"""Bad settings are named at the start, and good ones reach the containers."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from mediagender import environment
from mediagender.data_folder import ROOT
from mediagender.web_server import Address


def test_every_bad_setting_is_named_and_nothing_starts(tmp_path):
    bad = {
        "MEDIAGENDER_MEMORY_GB": "8GB",
        "MEDIAGENDER_TIME_HOURS": "0",
        "MEDIAGENDER_HTTPS": "ture",
        "MEDIAGENDER_HOSTS": "https://films.example",
        "MEDIAGENDER_TIME_ZONE": "Paris",
        "MEDIAGENDER_LOG_LEVEL": "loud",
        "MEDIAGENDER_MEDIA": __file__,
        "DATABASE_URL": "postgres://ada:top#secret@127.0.0.1/films",
        "CELERY_BROKER_URL": "127.0.0.1:6379",
    }
    own = {"MEDIAGENDER_DATA": str(tmp_path), "MEDIAGENDER_HOST": "films.example"}
    done = subprocess.run(
        [sys.executable, "-m", "mediagender", "serve"],
        env=os.environ | bad | own | {"DJANGO_SETTINGS_MODULE": "mediagender.settings"},
        capture_output=True,
        text=True,
        timeout=100,
    )
    assert done.returncode == 1
    assert [name for name in bad if f"{name} must be" not in done.stderr] == []
    assert "Did you mean MEDIAGENDER_HOSTS?" in done.stderr
    assert "secret" not in done.stderr
    assert "Traceback" not in done.stderr


def test_the_manuals_settings_are_all_known(monkeypatch):
    manual = (ROOT / "docs" / "deployment.md").read_text().replace("`", " ").split()
    for name in filter(str.isidentifier, manual):
        if name.startswith("MEDIAGENDER_"):
            monkeypatch.setenv(name, "")
    assert environment.check() == []


@pytest.mark.parametrize(
    ("listen", "hosts", "https", "url"),
    [
        ("127.0.0.1:8000", [], False, "http://127.0.0.1:8000"),
        ("9000", [], False, "http://127.0.0.1:9000"),
        ("[::1]:9000", [], False, "http://[::1]:9000"),
        ("0.0.0.0:80", ["*", "films.example"], False, "http://films.example:80"),
        ("127.0.0.1:9000", ["films.example"], True, "https://films.example"),
    ],
)
def test_the_first_link_is_where_people_reach_the_site(settings, listen, hosts, https, url):
    settings.HOSTS, settings.HTTPS = hosts, https
    assert Address.published(listen).url == url


def compose(folder, **settings):
    if not shutil.which("docker-compose"):
        pytest.skip("docker-compose is not installed")
    shutil.copy(ROOT / "docker-compose.yml", folder)
    lines = (f"{name}={value}\n" for name, value in settings.items())
    (folder / ".env").write_text("POSTGRES_PASSWORD=abc\n" + "".join(lines))
    command = ["docker-compose", "config", "--format", "json"]
    found = subprocess.check_output(command, cwd=folder, env={"PATH": os.environ["PATH"]})
    return {name: json.loads(found)["services"][name] for name in ("web", "worker", "short")}


def test_compose_passes_on_every_setting_and_keeps_the_data_beside_a_film_drive(tmp_path):
    services = compose(
        tmp_path,
        MEDIAGENDER_MEMORY_GB=12,
        MEDIAGENDER_FILMS="/mnt/my films",
        MEDIAGENDER_LISTEN="0.0.0.0:9000",
        MEDIAGENDER_DATA="/somewhere/on/the/host",
    )
    for service in services.values():
        assert service["environment"]["MEDIAGENDER_MEMORY_GB"] == "12"
        assert service["environment"]["MEDIAGENDER_DATA"] == "/data"
        assert [(v["source"], v["target"], "read_only" in v) for v in service["volumes"]] == [
            ("data", "/data", False),
            ("/mnt/my films", "/mnt/my films", True),
        ]
    assert services["web"]["command"][-2:] == ["--published", "0.0.0.0:9000"]


def test_by_default_compose_shows_nothing_of_the_host_and_listens_on_it_alone(tmp_path):
    web = compose(tmp_path)["web"]
    assert {volume["type"] for volume in web["volumes"]} == {"volume"}
    assert [port["host_ip"] for port in web["ports"]] == ["127.0.0.1"]
