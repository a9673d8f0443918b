"""Getting the speaker model's weights. A server on this machine stands in for their makers."""

import hashlib
import http.server
import threading

import pytest

from ml.voices import weights
from ml.voices.weights import FOLDER_VARIABLE, Download, UnavailableError, find_weights

WEIGHTS = bytes(range(256)) * 1000


@pytest.fixture
def makers(monkeypatch, tmp_path):
    """Gives the download from a server that answers in the way named, and what was asked for."""
    asked, released = [], threading.Event()

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            way = self.path.split("/")[1]
            self.send_response({"missing": 404, "moved": 302}.get(way, 200))
            self.send_header("Location", "/whole/model.pt")
            self.send_header("Content-Length", str(0 if way == "moved" else len(WEIGHTS)))
            self.end_headers()
            if way == "silent":
                released.wait()
            while way == "dripping" and not released.wait(0.02):
                self.wfile.write(b"x")
            self.wfile.write({"whole": WEIGHTS, "other": WEIGHTS[::-1], "cut": b"x"}.get(way, b""))

    monkeypatch.delenv(FOLDER_VARIABLE)
    monkeypatch.setenv("MEDIAGENDER_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "*")
    monkeypatch.setattr(weights, "_failures", {})
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()

        def download(way, **limits):
            url = f"http://127.0.0.1:{server.server_port}/{way}/model.pt"
            return Download(url, len(WEIGHTS), hashlib.sha256(WEIGHTS).hexdigest(), **limits)

        yield download, asked
        released.set()
        server.shutdown()


def test_they_are_downloaded_once_with_progress(makers):
    download, asked = makers
    fractions = []
    path = find_weights(download("moved"), fractions.append)
    assert path.read_bytes() == WEIGHTS
    assert fractions == sorted(fractions)
    assert fractions[-1] == 1
    assert find_weights(download("moved")) == path
    assert asked == ["/moved/model.pt", "/whole/model.pt"]


def test_a_damaged_copy_is_replaced(makers):
    download, _ = makers
    find_weights(download("whole")).write_bytes(WEIGHTS[::-1])
    assert find_weights(download("whole")).read_bytes() == WEIGHTS


@pytest.mark.parametrize(
    ("way", "limit", "cause"),
    [
        ("missing", 60, "error 404"),
        ("other", 60, "a different file"),
        ("cut", 60, "the connection failed"),
        ("silent", 0.3, "did not answer in time"),
        ("dripping", 1, "too long|in time"),
    ],
)
def test_a_failure_names_its_cause_keeps_nothing_and_is_not_waited_for_twice(
    makers, tmp_path, way, limit, cause
):
    download, asked = makers
    for _ in range(2):
        with pytest.raises(UnavailableError, match=cause):
            find_weights(download(way, time_limit=limit))
    assert len(asked) <= 1
    assert {path.suffix for path in (tmp_path / "cache").iterdir()} <= {".lock"}


def test_with_a_folder_nobody_is_asked(makers, monkeypatch, tmp_path):
    download, asked = makers
    monkeypatch.setenv(FOLDER_VARIABLE, str(tmp_path))
    with pytest.raises(UnavailableError, match=r"has no model\.pt"):
        find_weights(download("whole"))
    (tmp_path / "model.pt").write_bytes(WEIGHTS[:-1])
    with pytest.raises(UnavailableError, match="damaged"):
        find_weights(download("whole"))
    (tmp_path / "model.pt").write_bytes(WEIGHTS)
    assert find_weights(download("whole")) == tmp_path / "model.pt"
    assert asked == []
