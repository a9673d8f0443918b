"""The web server, with clients that are idle, slow or cut off."""

import socket
import subprocess
from contextlib import ExitStack

import pytest
import requests

from tests.support.running_site import Site, has_ended, wait_for


class WebOnly(Site):
    def start(self):
        self.command.append("--web-only")
        self.run("migrate")
        return super().start()

    def send(self, text):
        connection = socket.create_connection(("127.0.0.1", self.port), timeout=30)
        connection.sendall(text.replace("\n", "\r\n").encode())
        return connection


@pytest.fixture(scope="module")
def web(tmp_path_factory):
    site = WebOnly(tmp_path_factory.mktemp("site"), MEDIAGENDER_HOSTS="a.example, B.example")
    yield site.start()
    site.stop()


def test_idle_and_slow_clients_hold_up_nobody(web):
    slow = (
        "GET /static/plotly/plotly.min.js HTTP/1.1\nHost: localhost\n\n",
        "POST /login/ HTTP/1.1\nHost: localhost\nContent-Length: 100\n\nhalf",
        "GET /login/ HTTP/1.1\nHo",
    )
    with ExitStack() as stack:
        for text in [""] * 600 + [*slow] * 30:
            stack.enter_context(web.send(text))
        assert requests.get(f"{web.url}/login/", timeout=20).status_code == 200


def test_each_listed_host_is_served_and_no_other(web):
    answers = [
        requests.get(f"{web.url}/login/", headers={"Host": host}).status_code
        for host in ("a.example", "b.example", "c.example")
    ]
    assert answers == [200, 200, 400]


def test_a_body_of_unknown_length_is_refused_with_the_reason(web):
    answer = requests.post(f"{web.url}/api/films?name=a.wav", iter([b"RIFF"]))
    assert (answer.status_code, "Content-Length" in answer.text) == (411, True)


def test_a_refusal_reaches_a_client_that_sends_its_whole_chunk_first(web):
    size = 16 << 20
    head = f"POST /api/films HTTP/1.1\nHost: localhost\nAuthorization: Bearer no\nContent-Length: {size}\n\n"  # noqa: E501
    with web.send(head) as connection:
        connection.sendall(bytes(size))
        assert connection.recv(12) == b"HTTP/1.1 401"


def test_a_second_site_cannot_take_the_same_port(web):
    second = subprocess.run(web.command, env=web.environment, capture_output=True, text=True)
    assert second.returncode == 1
    assert "Choose another with --port" in second.stderr


def test_a_killed_server_is_replaced_and_nothing_outlives_a_killed_launcher(tmp_path):
    site = WebOnly(tmp_path)
    site.command += ["--published", "192.0.2.7:9000"]  # only printed, and never connected to
    try:
        assert site.start().setup_link.startswith("http://192.0.2.7:9000/setup/")
        first = site.web
        first.kill()
        wait_for(lambda: site.web not in (None, first))
        assert requests.get(f"{site.url}/login/", headers={"Host": "192.0.2.7:9000"}).ok
        children = site.process.children(recursive=True)
    finally:
        site.process.kill()
    wait_for(lambda: all(map(has_ended, children)), 20)
