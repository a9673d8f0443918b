"""Users analyse unreleased films, so nothing may leave their machine."""

import http.server
import ipaddress
import os
import re
import shutil
import subprocess
import sys
import threading

import pytest
from huggingface_hub.constants import HF_HUB_CACHE

from ml.baselines import alignment
from ml.hub import fetch
from ml.speech.graphs import cache_folder
from tests.support.running_site import Site, wait_for
from tests.support.scene import SAMPLE

ADDRESS = re.compile(r'port=htons\((\d+)\)[^}]*?"([^"]+)"')
DNS = 53


class Watched:
    """An empty home folder, and a log of every address that any process or thread sends to."""

    def __init__(self, folder):
        self.home, self._log = folder / "home", folder / "addresses.log"
        self.home.mkdir()
        calls = "trace=connect,sendto,sendmsg,sendmmsg"
        self.python = ["strace", "-DfqqA", "-s0", "--seccomp-bpf", "-e", calls, "-o", self._log]
        self.python.append(sys.executable)

    def addresses(self):
        found = ADDRESS.findall(self._log.read_text())
        return {(ipaddress.ip_address(host), int(port)) for port, host in found}

    def assert_nothing_left(self):
        assert [(h, port) for h, port in self.addresses() if port == DNS or not h.is_loopback] == []
        assert list(self.home.rglob("*")) == []


@pytest.fixture
def unprotected(monkeypatch):
    """A user's shell has none of the switches that this process has set, nor those of CI."""
    for name in list(os.environ):
        if re.search("TELEMETRY|OFFLINE|^CI$|^XDG_|^HF_|_PROXY$|_proxy$", name):
            monkeypatch.delenv(name)


@pytest.fixture
def watched(unprotected, tmp_path, monkeypatch):
    if not shutil.which("strace"):
        pytest.skip("strace is not installed")
    watched = Watched(tmp_path)
    monkeypatch.setenv("MEDIAGENDER_CACHE", str(cache_folder()))
    monkeypatch.setenv("HF_HUB_CACHE", HF_HUB_CACHE)
    monkeypatch.setenv("HOME", str(watched.home))
    return watched


@pytest.fixture
def fetched_aligner():
    fetch(alignment.REPOSITORY, alignment.REVISION, *alignment.FILES)


@pytest.fixture
def hub():
    """Stands in for the hub. It has no files, and keeps the headers of each request."""
    asked = []

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_HEAD(self):
            asked.append(self.headers)
            self.send_error(404)

        do_GET = do_HEAD  # noqa: N815

    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server.server_port, asked
        server.shutdown()


def test_the_site_its_workers_and_the_command_line_contact_nobody(watched, tmp_path):
    site = Site(tmp_path, [*watched.python, "-m", "mediagender"]).start()
    try:
        films, script = f"{site.url}/api/films", site.script()
        script.post(f"{films}?name=a.mp4", SAMPLE.read_bytes()).raise_for_status()
        wait_for(lambda: script.get(f"{films}/1").json()["result"], every=0.3)
    finally:
        site.stop()
    site.run("analyse", SAMPLE, "--out", "out")
    watched.assert_nothing_left()


def test_the_library_contacts_nobody_and_the_watch_would_see_it(watched, hub):
    port, _ = hub
    script = f"""
from pathlib import Path
import socket
from ml.pipeline import analyse
analyse(Path({str(SAMPLE)!r}))
socket.create_connection(("127.0.0.1", {port}))
"""
    subprocess.run([*watched.python, "-c", script], check=True)
    assert watched.addresses() == {(ipaddress.ip_address("127.0.0.1"), port)}
    watched.assert_nothing_left()


def test_the_aligner_asks_nobody_once_it_has_its_model(fetched_aligner, watched):
    script = "from ml.baselines.alignment import Aligner; Aligner()"
    subprocess.run([*watched.python, "-c", script], check=True)
    assert watched.addresses() == set()
    watched.assert_nothing_left()


def test_a_download_tells_the_hub_nothing_about_the_user(unprotected, hub, tmp_path):
    port, asked = hub
    (tmp_path / "token").write_text("hf_stored")
    mirror = {"HF_ENDPOINT": f"http://127.0.0.1:{port}", "HF_HUB_ETAG_TIMEOUT": "1500000000"}
    subprocess.run(
        [sys.executable, "-c", "from ml import hub; hub.fetch('some/model', 40 * 'a', 'weights')"],
        env=os.environ | mirror | {"HF_HOME": str(tmp_path)},
        capture_output=True,
    )
    (headers,) = asked
    assert "Authorization" not in headers
    assert "torch" not in headers["User-Agent"]


def test_pages_may_load_from_and_send_to_this_site_alone(client, db):
    policy = client.get("/login/").headers["Content-Security-Policy"]
    sources = {source for rule in policy.split("; ") for source in rule.split()[1:]}
    assert "default-src 'self'" in policy
    assert sources <= {"'self'", "'none'", "'unsafe-inline'", "data:", "blob:"}
